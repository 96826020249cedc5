"""Estimates the screen's direction from the learner's pose at clicks and answers."""

import math
from collections import deque
from collections.abc import Sequence
from statistics import median

import numpy as np

from perception.attention.states import CLOSED_RATIO, is_gaze_lowered
from perception.vision.geometry import REFERENCE_POSE, Pose

MAX_CLICK_POSES = 21
# A click with a head yaw of `MAX_CLICK_YAW_DEGREES` or more is not used for calibration, because
# the learner is unlikely to be looking at the screen.
MAX_CLICK_YAW_DEGREES = 55.0
MIN_EYE_OPENING = 0.14
# The eye opening is the median of `EYE_OPENING_WINDOW_SIZE` frames, which is robust to a blink or a
# brief occlusion.
EYE_OPENING_WINDOW_SIZE = 5


class PoseCalibration:
    """Estimates the learner's baseline pose when looking at the screen, as the median pose of the
    last `MAX_CLICK_POSES` clicks.
    """

    def __init__(self) -> None:
        self._poses = deque([REFERENCE_POSE], maxlen=MAX_CLICK_POSES)
        self._baseline = REFERENCE_POSE
        self._openings: deque[float] = deque(maxlen=EYE_OPENING_WINDOW_SIZE)
        self._max_opening = 0.0

    def record_click(self, recent_poses: Sequence[Pose]) -> None:
        """Update the baseline pose with the last of `recent_poses`, which is the pose at a click.

        If its gaze is well below the median of `recent_poses`, use that median instead. Ignore a
        pose with closed eyes or a yaw of `MAX_CLICK_YAW_DEGREES` or more.
        """
        pose, median_pose = recent_poses[-1], _compute_median_pose(recent_poses)
        if is_gaze_lowered(pose, median_pose):
            pose = median_pose
        if (
            abs(pose.yaw) < MAX_CLICK_YAW_DEGREES
            and pose.eye_opening > CLOSED_RATIO * REFERENCE_POSE.eye_opening
        ):
            self._poses.append(pose)
            self._baseline = _compute_median_pose(self._poses)

    def record_eye_opening(self, pose: Pose) -> None:
        """Update the learner's maximum sustained eye opening with `pose`.

        This maximum caps the baseline eye opening, so that narrow eyes are not classified as closed
        when no clicks are available. It never decreases, so closing eyes are still detected.
        """
        if (
            not is_gaze_lowered(pose, self._baseline)
            and pose.eye_opening > CLOSED_RATIO * REFERENCE_POSE.eye_opening
        ):
            self._openings.append(pose.eye_opening)
        if len(self._openings) == EYE_OPENING_WINDOW_SIZE:
            self._max_opening = max(self._max_opening, median(self._openings), MIN_EYE_OPENING)

    def impute_eyes(self, pose: Pose) -> Pose:
        """Return the head angles of `pose` with the baseline's eye features, for occluded eyes."""
        return self._baseline._replace(yaw=pose.yaw, pitch=pose.pitch, roll=pose.roll)

    def normalize_pose(self, pose: Pose) -> Pose:
        """Map `pose` so that the learner's baseline corresponds to `REFERENCE_POSE`."""
        shifted = Pose(*(np.subtract(pose, self._baseline) + REFERENCE_POSE).tolist())
        openness = pose.eye_opening / min(self._baseline.eye_opening, self._max_opening or math.inf)
        return shifted._replace(eye_opening=openness * REFERENCE_POSE.eye_opening)


def _compute_median_pose(poses: Sequence[Pose]) -> Pose:
    return Pose(*np.median(poses, axis=0).tolist())
