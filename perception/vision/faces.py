"""Detects faces in a frame and measures their pose."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from perception.arrays import Floats, Image
from perception.vision.engines import create_engine
from perception.vision.geometry import IRISES, REFERENCE_POSE, Pose, measure
from perception.vision.networks import FAR_ANCHOR_LAYERS, NEAR_ANCHOR_LAYERS, Detection, Detector
from perception.vision.quality import DIM_LEVEL, Thumbnail, compute_correlation

CROP_PIXELS = 192  # The side length of the landmark network's input image.
CROP_MARGIN = 1.5  # The side length of a face crop, as a multiple of the face size.
# The minimum detection score is 0.5 for the short-range face detector, and 0.7 for the full-range
# detector, which has false positives on furniture and text.
MIN_NEAR_SCORE, MIN_FAR_SCORE = 0.5, 0.7
# To reject false positives, a detection that scores below `CONFIDENT_SCORE` is repeated on a crop
# of `CLOSE_UP_MARGIN` face widths, where it must score at least `MIN_CLOSE_UP_SCORE`.
CONFIDENT_SCORE, MIN_CLOSE_UP_SCORE, CLOSE_UP_MARGIN = 0.75, 0.48, 2.2
# A detection whose landmarks cannot be fitted is accepted as a face in profile if its estimated yaw
# is at least `MIN_PROFILE_YAW_DEGREES`. That estimate is 90 degrees times the nose's offset from
# the midpoint of the ears, in face widths.
MIN_PROFILE_YAW_DEGREES = 27.0
# A cached face is reused if the correlation of its eye region with the current frame exceeds
# `MIN_EYE_CORRELATION`. The gaze in the two frames then typically differs by under 3 degrees.
MIN_EYE_CORRELATION = 0.96
UNDER_EYE_LANDMARKS = np.array(
    [[229, 230, 231, 24, 23, 22, 110], [449, 450, 451, 254, 253, 252, 339]]
)
SKIN_LANDMARKS = [205, 425, 4, 5, 195, 151, 206, 426, 50, 280]


class FaceRegion(NamedTuple):
    """A face's centre and size in pixels, and its tilt in radians."""

    x: float
    y: float
    size: float
    tilt: float

    def compute_distance(self, other: FaceRegion) -> float:
        """Return the distance to `other` in (x, y, size) space, in face widths."""
        return math.dist(self[:3], other[:3]) / self.size


class FaceCandidate(NamedTuple):
    """An unverified detection, with an approximate `yaw` in degrees."""

    region: FaceRegion
    yaw: float
    score: float


class Face(NamedTuple):
    """A measured face. Unless `eyes_visible`, only the head angles of `pose` are valid."""

    region: FaceRegion
    pose: Pose
    eyes_visible: bool


class FaceFinder:
    """Runs the detectors and the landmark engine. It has no state between frames."""

    def __init__(self) -> None:
        self._near_detector = Detector("near_detector", NEAR_ANCHOR_LAYERS)
        self._far_detector = Detector("far_detector", FAR_ANCHOR_LAYERS)
        self._engine = create_engine()

    def detect_candidates(
        self, frame: Image, thumbnail: Thumbnail, far: bool
    ) -> list[FaceCandidate]:
        """Detect faces in `frame`, largest first. `far` adds the slower full-range detector."""
        small, scale = _downscale_to_rgb(frame)
        detections = [face for face in self._near_detector(small) if face.score >= MIN_NEAR_SCORE]
        if not detections and thumbnail.center_level < DIM_LEVEL:
            small = cv2.convertScaleAbs(small, alpha=120 / max(thumbnail.center_level, 10))
            detections = [
                face for face in self._near_detector(small) if face.score >= MIN_NEAR_SCORE
            ]
        if far:
            detections += [
                face for face in self._far_detector(small) if face.score >= MIN_FAR_SCORE
            ]
        distinct: list[FaceCandidate] = []
        for face in sorted(detections, key=lambda face: -face.score):
            candidate = _create_candidate(face, scale)
            if all(
                accepted.region.compute_distance(candidate.region) > 0.6 for accepted in distinct
            ):
                distinct.append(candidate)
        return sorted(distinct, key=lambda candidate: -candidate.region.size)

    def measure_candidate(self, frame: Image, candidate: FaceCandidate) -> Face | None:
        """Return the measured face for `candidate` in `frame`, or None if it is a false positive.

        If no landmarks can be fitted to a face in profile, the pose uses `candidate.yaw`.
        """
        if candidate.score < CONFIDENT_SCORE:
            close_up = _crop_face(frame, *_compute_square(candidate.region, CLOSE_UP_MARGIN))
            if self.score_image(close_up) < MIN_CLOSE_UP_SCORE:
                return None
        if face := self.measure_region(frame, candidate.region, tolerance=0.0):
            return face
        if abs(candidate.yaw) >= MIN_PROFILE_YAW_DEGREES:
            return Face(
                candidate.region, REFERENCE_POSE._replace(yaw=candidate.yaw), eyes_visible=False
            )
        return None

    def measure_region(
        self, frame: Image, region: FaceRegion, tolerance: float = 0.12
    ) -> Face | None:
        """Return the face fitted near `region` in `frame`, or None if there is none.

        Fit the landmarks again if the result is more than `tolerance` face widths from `region`.
        """
        face = self._fit_face(frame, region)
        if face and region.compute_distance(face.region) > tolerance:
            return self._fit_face(frame, face.region)
        return face

    def score_image(self, rgb: Image) -> float:
        """Return the short-range face detector's highest score in `rgb`, or 0 if it detects
        nothing.
        """
        return max((detection.score for detection in self._near_detector(rgb)), default=0.0)

    def _fit_face(self, frame: Image, region: FaceRegion) -> Face | None:
        axes, corner = _compute_square(region, CROP_MARGIN)
        crop = _crop_face(frame, axes, corner)
        points = self._engine.fit_landmarks(crop)
        if points is None:
            return None
        depths = points[:, 2] * region.size * CROP_MARGIN
        landmarks = np.column_stack([points[:, :2] @ axes.T + corner, depths])
        low, high = landmarks[:, :2].min(0), landmarks[:, :2].max(0)
        (x, y), pose = (low + high) / 2, measure(landmarks)
        fitted_region = FaceRegion(
            x, y, max(high - low), _compute_tilt(landmarks[263] - landmarks[33])
        )
        return Face(fitted_region, pose, _are_eyes_visible(crop, points))


class CachedFace:
    """A measured `face` and the image patch of its eyes in `frame`.

    Comparing the patch with a later frame is a fast test of whether the measurement is still valid.
    """

    def __init__(self, frame: Image, face: Face) -> None:
        self.face = face
        self._eye_patch = self._crop_upper_face(frame)[10:28, 8:76]

    def is_valid_for(self, frame: Image) -> bool:
        """Return whether the eye region of `frame` matches the cached eye patch, allowing for a
        small translation.
        """
        return (
            compute_correlation(self._crop_upper_face(frame), self._eye_patch) > MIN_EYE_CORRELATION
        )

    def _crop_upper_face(self, frame: Image) -> Image:
        axes, corner = _compute_square(self.face.region, 1.0)
        band = _warp_frame(frame, axes / 96, corner + axes @ (6 / 96, 12 / 96), (84, 38))
        return cv2.blur(cv2.cvtColor(band, cv2.COLOR_BGR2GRAY), (2, 2))


def crop_for_detection(frame: Image, face: Face | None) -> Image:
    """Return an unrotated RGB crop of `frame` around `face`, or the whole downscaled `frame` if
    `face` is None.
    """
    if face:
        return _crop_face(frame, *_compute_square(face.region._replace(tilt=0.0), CLOSE_UP_MARGIN))
    return _downscale_to_rgb(frame)[0]


def _downscale_to_rgb(frame: Image) -> tuple[Image, float]:
    scale = min(1.0, 320 / max(frame.shape))
    small = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(small, cv2.COLOR_BGR2RGB), scale


def _compute_tilt(between_eyes: Floats) -> float:
    return math.atan2(between_eyes[1], between_eyes[0])


def _create_candidate(detection: Detection, scale: float) -> FaceCandidate:
    left_eye, right_eye, nose, _, left_ear, right_ear = detection.points
    tilt = _compute_tilt(right_eye - left_eye)
    nose_offset = (nose - (left_ear + right_ear) / 2) @ (math.cos(tilt), math.sin(tilt))
    x, y = detection.centre / scale
    region = FaceRegion(x, y, detection.size / scale, tilt)
    return FaceCandidate(region, 90 * nose_offset / detection.size, detection.score)


def _compute_square(region: FaceRegion, margin: float) -> tuple[Floats, Floats]:
    """Return the edge vectors (as columns) and the origin of a square centred on `region`.

    The square is rotated by `region.tilt`, and its side is `margin` times `region.size`.
    """
    cos, sin = math.cos(region.tilt), math.sin(region.tilt)
    axes = region.size * margin * np.array([[cos, -sin], [sin, cos]])
    return axes, np.array([region.x, region.y]) - axes.sum(1) / 2


def _warp_frame(frame: Image, steps: Floats, corner: Floats, size: tuple[int, int]) -> Image:
    to_frame, flags = np.column_stack([steps, corner]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(frame, to_frame, size, None, flags, cv2.BORDER_REPLICATE)


def _crop_face(frame: Image, axes: Floats, corner: Floats) -> Image:
    """Return the square of `frame` with edge vectors `axes` and origin `corner`, as an RGB image of
    side `CROP_PIXELS`. Its brightness is normalized for lighting and skin tone.
    """
    crop = _warp_frame(frame, axes / CROP_PIXELS, corner, (CROP_PIXELS, CROP_PIXELS))
    inner = np.sort(crop[56:136:4, 56:136:4], axis=None)
    gain = 210 / max(int(inner[-len(inner) // 50]), 10)
    return cv2.convertScaleAbs(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB), alpha=max(gain, 1.0))


def _are_eyes_visible(crop: Image, points: Floats) -> bool:
    """Return False if dark lenses or glare hide the eyes in the face image `crop`.

    The brightness at the eye landmarks in `points` is compared with that at the skin landmarks.
    """
    columns, rows = (points[:, :2] * CROP_PIXELS).clip(0, CROP_PIXELS - 1).astype(int).T
    grey = cv2.blur(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (5, 5))[rows, columns]
    skin = np.median(grey[SKIN_LANDMARKS])
    dark_lenses = np.median(grey[UNDER_EYE_LANDMARKS], axis=1).max() < 0.33 * skin
    glare = grey[IRISES].max() > max(1.15 * skin, 200)
    return not (dark_lenses or glare)
