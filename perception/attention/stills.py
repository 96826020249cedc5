"""Classifies a single image, without blink detection, calibration or absence detection."""

from collections.abc import Iterator

import numpy as np

from perception.arrays import Image
from perception.attention.calibration import PoseCalibration
from perception.attention.classifier import score_pose
from perception.attention.model import EngagementModel
from perception.attention.states import classify_state
from perception.readings import Sample, Status
from perception.vision.faces import Face, FaceFinder
from perception.vision.orientation import estimate_rotation, is_sideways, rotate_image
from perception.vision.quality import Thumbnail


def classify_still(finder: FaceFinder, model: EngagementModel, image: Image) -> Sample:
    """Return the sample, at time 0, for the largest upright face in the BGR `image`."""
    thumbnail = Thumbnail(image)
    if defect := thumbnail.detect_defect():
        return Sample(0.0, defect)
    face = _find_upright_face(finder, image)
    if not face:
        return Sample(0.0, thumbnail.detect_poor_light() or Status.NO_FACE)
    pose = face.pose if face.eyes_visible else PoseCalibration().impute_eyes(face.pose)
    return score_pose(model, 0.0, classify_state(pose, face.eyes_visible), pose, face.eyes_visible)


def _find_upright_face(finder: FaceFinder, image: Image, may_rotate: bool = True) -> Face | None:
    for padded_image in _generate_padded_images(image):
        if face := _find_nearest_face(finder, padded_image):
            break
    quarter_turns, is_confident = estimate_rotation(finder, padded_image if face else image, face)
    if quarter_turns and is_confident and may_rotate:
        return _find_upright_face(finder, rotate_image(image, quarter_turns), may_rotate=False)
    return None if quarter_turns or (face and is_sideways(face)) else face


def _find_nearest_face(finder: FaceFinder, image: Image) -> Face | None:
    candidates = finder.detect_candidates(image, Thumbnail(image), far=True)
    return next(
        filter(None, (finder.measure_candidate(image, candidate) for candidate in candidates)), None
    )


def _generate_padded_images(image: Image) -> Iterator[Image]:
    """Yield `image`, then padded copies, because the detectors miss tightly cropped faces."""
    yield image
    for border_fraction, border_level in ((1 / 3, 0), (0.6, 128)):
        width = int(max(image.shape) * border_fraction)
        yield np.pad(image, [(width, width), (width, width), (0, 0)], constant_values=border_level)
