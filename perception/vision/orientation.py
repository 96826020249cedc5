"""Corrects for a camera that is mounted on its side or upside down.

The networks also accept an inverted face, but then classify closed eyes as open.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from perception.arrays import Image
from perception.vision.faces import CONFIDENT_SCORE, Face, FaceFinder, crop_for_detection
from perception.vision.quality import Thumbnail, compute_correlation

# A rotation is selected only if its face detection score exceeds the unrotated score by
# `CONFIDENT_MARGIN`, or by `UNCERTAIN_MARGIN` if no score reaches `CONFIDENT_SCORE`. Uncertain
# detections, such as a profile with sunglasses, score nearly the same at every rotation.
CONFIDENT_MARGIN, UNCERTAIN_MARGIN = 0.05, 0.16
# Other rotations are not tried if the face detection score reaches `CERTAINLY_UPRIGHT_SCORE`. Most
# upright faces reach it, and no rotated face has been observed to.
CERTAINLY_UPRIGHT_SCORE = 0.92
MAX_UPRIGHT_ROLL_DEGREES = 60.0
# If a thumbnail's correlation with the reference thumbnail is below `MIN_VIEW_CORRELATION`, the
# camera may have moved, so its rotation is estimated again.
MIN_VIEW_CORRELATION = 0.5
RETRY_SECONDS = 2.0
ROTATION_CODES = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Rotation(NamedTuple):
    """The anticlockwise quarter turns that make an image upright."""

    quarter_turns: int
    is_confident: bool


def rotate_image(image: Image, quarter_turns: int) -> Image:
    """Rotate `image` anticlockwise by `quarter_turns`, from 0 to 3."""
    return cv2.rotate(image, ROTATION_CODES[quarter_turns]) if quarter_turns else image


def estimate_rotation(finder: FaceFinder, frame: Image, face: Face | None) -> Rotation:
    """Return the rotation of `frame` that gives the highest face detection score in `finder`.

    The score is computed on a crop around `face`, or on the whole frame if `face` is None.
    """
    image = crop_for_detection(frame, face)
    scores = [finder.score_image(image)]
    if scores[0] < CERTAINLY_UPRIGHT_SCORE:
        scores += [finder.score_image(rotate_image(image, turns)) for turns in (1, 2, 3)]
    margin = CONFIDENT_MARGIN if max(scores) >= CONFIDENT_SCORE else UNCERTAIN_MARGIN
    quarter_turns = int(np.argmax([scores[0] + margin, *scores[1:]]))
    return Rotation(quarter_turns, scores[quarter_turns] >= CONFIDENT_SCORE)


def is_sideways(face: Face) -> bool:
    """Return whether the tilt of `face` exceeds `MAX_UPRIGHT_ROLL_DEGREES`."""
    return abs(math.degrees(face.region.tilt)) > MAX_UPRIGHT_ROLL_DEGREES


class OrientationTracker:
    """Estimates the camera's rotation at the first frame and whenever the whole image changes.

    A learner who lays their head on the desk does not change the background, so this is not
    mistaken for a camera rotation.
    """

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._quarter_turns = 0
        self._reference: Thumbnail | None = None
        self._retry_time = -math.inf

    def correct_frame(self, frame: Image) -> Image:
        """Rotate `frame` by the estimated camera rotation."""
        return rotate_image(frame, self._quarter_turns)

    def verify_upright(
        self, time: float, frame: Image, thumbnail: Thumbnail, face: Face | None
    ) -> bool:
        """Return False if `frame`, the result of `correct_frame`, may still be rotated.

        The caller must then not classify `face`. If the remaining rotation is estimated with
        confidence, `correct_frame` applies it to later frames.
        """
        if not self._is_check_due(time, thumbnail, face):
            return True
        quarter_turns, is_confident = estimate_rotation(self._finder, frame, face)
        self._reference, self._retry_time = thumbnail, -math.inf
        if quarter_turns and is_confident:
            self._quarter_turns = (self._quarter_turns + quarter_turns) % 4
            return False
        if face and not quarter_turns and not is_sideways(face):
            self._retry_time = math.inf if is_confident else time + RETRY_SECONDS
            return True
        return face is None

    def _is_check_due(self, time: float, thumbnail: Thumbnail, face: Face | None) -> bool:
        if face and (time >= self._retry_time or (self._quarter_turns and is_sideways(face))):
            return True
        reference = self._reference
        return (
            not reference
            or compute_correlation(thumbnail.coarse, reference.coarse) < MIN_VIEW_CORRELATION
        )
