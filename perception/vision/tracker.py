"""Tracks one learner's face by position and size, without face recognition."""

import math
from collections import deque
from statistics import median

import cv2

from perception.arrays import Image
from perception.vision.faces import CachedFace, Face, FaceFinder, FaceRegion
from perception.vision.quality import Thumbnail, compute_correlation

# A face smaller than `MIN_RELATIVE_SIZE` times both the learner's median and latest face size is
# treated as a bystander.
MIN_RELATIVE_SIZE = 0.7
# A face smaller than `MIN_FACE_HEIGHT_FRACTION` of the frame's height is too far from the keyboard,
# so the tracker switches to a much larger face if there is one.
MIN_FACE_HEIGHT_FRACTION = 0.2
SCAN_INTERVAL_SECONDS = 2.0
# Each pair holds the seconds between searches for a lost face: with the short-range detector alone,
# and with the full-range detector too. `BACKOFF_SEARCH_INTERVALS` applies once the face has been
# lost for `BACKOFF_AFTER_SECONDS`.
SEARCH_INTERVALS, BACKOFF_SEARCH_INTERVALS = (0.0, 0.9), (0.5, 2.0)
BACKOFF_AFTER_SECONDS = 0.8
# A face measurement is reused for at most `MAX_REUSE_SECONDS`, and only while the image of the eyes
# is unchanged.
MAX_REUSE_SECONDS = 0.7
# A face must be tracked for `MIN_TRACKED_FRAMES` frames before it is trusted, because a shorter
# track could be a false positive or a marginal detection.
MIN_TRACKED_FRAMES = 4
# A detection of a new face must score at least `MIN_NEW_FACE_SCORE`, to exclude false positives on
# text and clothing.
MIN_NEW_FACE_SCORE = 0.68
MAX_SAME_REGION_DISTANCE = 0.4  # The distance is measured in face widths.


class FaceTracker:
    """Tracks the nearest face, and does not switch to a bystander when that face is lost."""

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._region: FaceRegion | None = None
        self._sizes: deque[float] = deque(maxlen=300)
        self._bystanders: list[FaceRegion] = []
        self._last_scan_time = self._near_search_time = self._far_search_time = -math.inf
        # `_update_time` is the time of the last face measurement or, while the face is lost, the
        # time at which the search for it began.
        self._update_time = math.inf
        self._last_face_thumbnail: Thumbnail | None = None
        self._tracked_frame_count = 0
        self._is_tracking = False
        self._cached_face: CachedFace | None = None
        self._failed_search_thumbnail: Thumbnail | None = None

    def find_face(
        self, time: float, frame: Image, thumbnail: Thumbnail, bypass_cache: bool
    ) -> Face | None:
        """Return the learner's face in `frame`, or None. `bypass_cache` forces a measurement."""
        self._update_time = min(self._update_time, time)
        may_reuse = not bypass_cache and time - self._update_time < MAX_REUSE_SECONDS
        if self._cached_face and may_reuse and self._cached_face.is_valid_for(frame):
            return self._cached_face.face
        self._cached_face = None
        face = (
            self._finder.measure_region(frame, self._region)
            if self._region and self._is_tracking
            else None
        )
        if not (face and self._could_be_learner(face.region)):
            if self._is_tracking:
                self._update_time = time
            face = self._search_frame(time, frame, thumbnail)
        if face and time - self._last_scan_time >= SCAN_INTERVAL_SECONDS:
            self._last_scan_time = time
            face = self._scan_bystanders(frame, thumbnail, face)
        self._is_tracking = face is not None
        if face:
            self._cached_face = CachedFace(frame, face) if self._is_established else None
            self._region, self._last_face_thumbnail = face.region, thumbnail
            self._sizes.append(face.region.size)
            self._tracked_frame_count += 1
            self._update_time = time
        return face

    def has_left(self, frame: Image, thumbnail: Thumbnail) -> bool:
        """Return whether the learner, whose face is no longer detected, has left the camera's view.

        This requires that the face was tracked for `MIN_TRACKED_FRAMES`, and that its last region
        has changed in `thumbnail` other than by blurring.
        """
        if (
            not (self._region and self._last_face_thumbnail)
            or self._tracked_frame_count < MIN_TRACKED_FRAMES
        ):
            return False
        x, y, size, _ = self._region
        x_scale = thumbnail.fine.shape[1] / frame.shape[1]
        y_scale = thumbnail.fine.shape[0] / frame.shape[0]
        box = max(4, round(size * x_scale)), max(4, round(size * y_scale))
        current_patch, earlier_patch = (
            cv2.getRectSubPix(source.fine, box, (x * x_scale, y * y_scale))
            for source in (thumbnail, self._last_face_thumbnail)
        )
        return compute_correlation(current_patch, earlier_patch) < 0.7 and not thumbnail.is_blur_of(
            self._last_face_thumbnail
        )

    def is_frame_corrupted(self, thumbnail: Thumbnail) -> bool:
        """Return whether `thumbnail` is a corrupted version of the last frame with a face."""
        return self._last_face_thumbnail is not None and thumbnail.is_corrupted(
            self._last_face_thumbnail
        )

    def invalidate_track(self) -> None:
        """Disable absence detection until the face is tracked again."""
        self._tracked_frame_count = 0

    @property
    def _is_established(self) -> bool:
        return len(self._sizes) >= MIN_TRACKED_FRAMES

    def _search_frame(self, time: float, frame: Image, thumbnail: Thumbnail) -> Face | None:
        is_backing_off = time - self._update_time > BACKOFF_AFTER_SECONDS
        near_interval, far_interval = (
            BACKOFF_SEARCH_INTERVALS if is_backing_off else SEARCH_INTERVALS
        )
        far = self._is_tracking or time - self._far_search_time >= far_interval
        if far:
            self._far_search_time = time
        elif time - self._near_search_time < near_interval or (
            self._failed_search_thumbnail and thumbnail.is_same_view(self._failed_search_thumbnail)
        ):
            return None
        self._near_search_time, self._failed_search_thumbnail = time, None
        candidates = self._finder.detect_candidates(frame, thumbnail, far)
        if last := self._region:
            candidates.sort(key=lambda candidate: last.compute_distance(candidate.region))
        for candidate in candidates:
            is_confident = candidate.score >= MIN_NEW_FACE_SCORE or self._is_expected(
                candidate.region
            )
            if is_confident and self._could_be_learner(candidate.region):
                face = self._finder.measure_candidate(frame, candidate)
                if face and self._could_be_learner(face.region):
                    return face
        self._failed_search_thumbnail = thumbnail
        return None

    def _is_expected(self, region: FaceRegion) -> bool:
        """Return whether the face is being tracked, or was last detected near `region`."""
        if not (self._region and self._is_established):
            return False
        return self._is_tracking or self._region.compute_distance(region) < MAX_SAME_REGION_DISTANCE

    def _could_be_learner(self, region: FaceRegion) -> bool:
        if not (self._region and self._is_established):
            return True
        if region.size < MIN_RELATIVE_SIZE * min(self._region.size, median(self._sizes)):
            return False
        distance = region.compute_distance(self._region)
        return all(distance < region.compute_distance(bystander) for bystander in self._bystanders)

    def _scan_bystanders(self, frame: Image, thumbnail: Thumbnail, face: Face) -> Face:
        """Record the bystanders' regions, and switch from a distant `face` to a much nearer one."""
        others = [
            candidate
            for candidate in self._finder.detect_candidates(frame, thumbnail, far=False)
            if math.dist(candidate.region[:2], face.region[:2]) > 0.6 * face.region.size
        ]
        self._bystanders = [other.region for other in others]
        if others and face.region.size < MIN_FACE_HEIGHT_FRACTION * frame.shape[0]:
            nearer = others[0].region.size * MIN_RELATIVE_SIZE > face.region.size
            if nearer and (nearer_face := self._finder.measure_candidate(frame, others[0])):
                self._bystanders[0] = face.region
                self._sizes.clear()
                return nearer_face
        return face
