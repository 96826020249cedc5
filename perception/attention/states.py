"""Classifies a single pose.

The screen is an ellipse of gaze directions around `REFERENCE_POSE`. Every threshold has hysteresis,
so that a pose near one does not make the state oscillate.
"""

import math

from perception.readings import State
from perception.vision.geometry import REFERENCE_POSE, Pose

# `SCREEN_HALF_WIDTH` and `SCREEN_HALF_HEIGHT` are gaze angles in degrees. A 24-inch screen at arm's
# length extends 22 degrees to either side of its centre.
SCREEN_HALF_WIDTH, SCREEN_HALF_HEIGHT = 24.0, 20.0
MAX_YAW_DEGREES, MAX_PITCH_DEGREES = 26.0, 34.0
RETURN_THRESHOLD = 0.85
# `HYSTERESIS_LIMITS` maps the previous state to a factor on the looking-away thresholds (default
# 1). `UNKNOWN` uses the midpoint of `RETURN_THRESHOLD` and 1, so that noise in the first frame is
# unlikely to select a wrong state that the hysteresis would then preserve.
HYSTERESIS_LIMITS: dict[State | None, float] = {
    State.LOOKING_AWAY: RETURN_THRESHOLD,
    State.UNKNOWN: (RETURN_THRESHOLD + 1) / 2,
}
# Eyes count as closed below 0.3 of the learner's baseline eye opening, as reopened from 0.45, and
# as possibly blinking below 0.6.
CLOSED_RATIO, REOPEN_RATIO, BLINK_RATIO = 0.3, 0.45, 0.6


def classify_state(pose: Pose, eyes_visible: bool, previous: State | None = None) -> State:
    """Return the attention state for `pose`. Unless `eyes_visible`, use only its head angles.

    `previous` selects the hysteresis thresholds. It is the previous frame's state, `UNKNOWN` for
    the first frame of a face, or None for a still image.
    """
    limit = HYSTERESIS_LIMITS.get(previous, 1.0)
    if (
        abs(pose.yaw) > limit * MAX_YAW_DEGREES
        or pose.pitch < REFERENCE_POSE.pitch - limit * MAX_PITCH_DEGREES
    ):
        return State.LOOKING_AWAY
    if not eyes_visible:
        is_head_down = pose.pitch > REFERENCE_POSE.pitch + limit * MAX_PITCH_DEGREES
        return State.LOOKING_AWAY if is_head_down else State.ON_SCREEN
    closed_ratio = REOPEN_RATIO if previous is State.EYES_CLOSED else CLOSED_RATIO
    if pose.eye_opening < closed_ratio * REFERENCE_POSE.eye_opening:
        return State.EYES_CLOSED
    relative_x = pose.gaze_x / SCREEN_HALF_WIDTH
    relative_y = (pose.gaze_y - REFERENCE_POSE.gaze_y) / SCREEN_HALF_HEIGHT
    return State.LOOKING_AWAY if math.hypot(relative_x, relative_y) > limit else State.ON_SCREEN


def may_be_blinking(pose: Pose) -> bool:
    """Return whether `pose` has a yaw below `MAX_YAW_DEGREES` and an eye opening below
    `BLINK_RATIO` times that of `REFERENCE_POSE`.
    """
    return (
        pose.eye_opening < BLINK_RATIO * REFERENCE_POSE.eye_opening
        and abs(pose.yaw) < MAX_YAW_DEGREES
    )


def is_facing_keyboard(pose: Pose) -> bool:
    """Return whether `pose` faces forwards with a lowered gaze or nearly closed eyes.

    Nearly closed eyes count because a camera above the screen sees lowered eyelids as closed.
    """
    return (is_gaze_lowered(pose, REFERENCE_POSE) or may_be_blinking(pose)) and abs(
        pose.yaw
    ) < MAX_YAW_DEGREES


def is_gaze_lowered(pose: Pose, baseline: Pose) -> bool:
    """Return whether the gaze of `pose` is more than `SCREEN_HALF_HEIGHT / 2` degrees below the
    gaze of `baseline`.
    """
    return pose.gaze_y > baseline.gaze_y + SCREEN_HALF_HEIGHT / 2
