"""Classifies a time series of poses into states and engagement."""

import math
from collections import deque

from perception.attention.calibration import PoseCalibration
from perception.attention.model import EngagementModel
from perception.attention.states import classify_state, is_facing_keyboard, may_be_blinking
from perception.readings import MAX_CORRECTION_SECONDS, Sample, State, Status
from perception.vision.geometry import REFERENCE_POSE, Pose

MAX_BLINK_SECONDS = 0.45
TYPING_TIMEOUT_SECONDS = 4.0
# A click is used for calibration only if the latest pose is at most `MAX_CLICK_POSE_AGE_SECONDS`
# old.
MAX_CLICK_POSE_AGE_SECONDS = 0.5
MAX_POSES_BEFORE_CLICK = 10
MIN_HEAD_TURN_DEGREES = 10.0  # yaw change between two processed frames
HIDDEN_EYES_CONFIDENCE = 0.5
# Engagement is multiplied by `OFF_SCREEN_FACTOR` in any state other than `ON_SCREEN`. The model
# overestimates engagement for gaze slightly off the screen, which is rare in its training set.
OFF_SCREEN_FACTOR = 0.35


class AttentionClassifier:
    """Classifies one learner's poses, which must arrive in time order.

    Eye features are noisy, so a state change needs two consecutive frames, unless yaw changed by
    more than `MIN_HEAD_TURN_DEGREES`.
    """

    def __init__(self, model: EngagementModel) -> None:
        self._model = model
        self._calibration = PoseCalibration()
        self._confirmed_sample: Sample | None = None
        self._is_change_pending = self._is_head_turning = False
        self._yaw = 0.0
        self._poses_since_click: deque[Pose] = deque(maxlen=MAX_POSES_BEFORE_CLICK)
        self._blink_start_time: float | None = None
        self._closure_start_time = math.inf
        self._last_key_time = self._last_pose_time = -math.inf

    @property
    def needs_confirmation(self) -> bool:
        """Whether the head is turning or a state change is unconfirmed."""
        return self._is_change_pending or self._is_head_turning

    def note_input(self, time: float, typing: bool) -> None:
        """Record a key press at `time` if `typing`. Otherwise calibrate on the recent poses."""
        if typing:
            self._last_key_time = time
            return
        # Do not calibrate during typing, because the learner may be looking at the keyboard when
        # submitting a typed answer.
        is_pose_recent = (
            time - self._last_pose_time <= MAX_CLICK_POSE_AGE_SECONDS and not self.is_typing(time)
        )
        if is_pose_recent and self._poses_since_click:
            self._calibration.record_click(self._poses_since_click)
        self._poses_since_click.clear()

    def is_typing(self, time: float) -> bool:
        """Return whether the last key press was within `TYPING_TIMEOUT_SECONDS` of `time`."""
        return time - self._last_key_time <= TYPING_TIMEOUT_SECONDS

    def reset_state(self) -> None:
        """Clear the temporal state after a frame without a face. The calibration is retained."""
        self._confirmed_sample = self._blink_start_time = None
        self._is_change_pending = self._is_head_turning = False
        self._closure_start_time = math.inf

    def classify_pose(self, time: float, raw_pose: Pose, eyes_visible: bool) -> Sample:
        """Return the sample for `raw_pose` at `time`, ignoring blinks and single-frame outliers."""
        if eyes_visible:
            self._calibration.record_eye_opening(raw_pose)
        else:
            raw_pose = self._calibration.impute_eyes(raw_pose)
        self._last_pose_time = time
        self._poses_since_click.append(raw_pose)
        pose = self._calibration.normalize_pose(raw_pose)
        previous = self._confirmed_sample
        self._is_head_turning, self._yaw = (
            abs(raw_pose.yaw - self._yaw) > MIN_HEAD_TURN_DEGREES,
            raw_pose.yaw,
        )
        state = classify_state(pose, eyes_visible, previous.state if previous else State.UNKNOWN)
        self._closure_start_time = (
            min(self._closure_start_time, time) if state is State.EYES_CLOSED else math.inf
        )
        if self.is_typing(time) and is_facing_keyboard(pose):
            return self._handle_keyboard_glance(time)
        if self._is_blink(time, pose) and (previous or state is State.EYES_CLOSED):
            self._is_change_pending = not (previous and previous.state is state)
            return previous._replace(time=time) if previous else Sample(time, Status.FINE)
        if previous and state is not previous.state and not self.needs_confirmation:
            self._is_change_pending = True
            return previous._replace(time=time)
        self._is_change_pending, self._confirmed_sample = (
            False,
            score_pose(self._model, time, state, pose, eyes_visible),
        )
        if state is State.EYES_CLOSED and not (previous and previous.state is state):
            return self._confirmed_sample._replace(
                backdate_seconds=min(time - self._closure_start_time, MAX_CORRECTION_SECONDS)
            )
        return self._confirmed_sample

    def _is_blink(self, time: float, pose: Pose) -> bool:
        if not may_be_blinking(pose):
            self._blink_start_time = None
            return False
        if self._blink_start_time is None:
            self._blink_start_time = time
        return time - self._blink_start_time < MAX_BLINK_SECONDS

    def _handle_keyboard_glance(self, time: float) -> Sample:
        """Return an `ON_SCREEN` sample at `time`, because looking at the keyboard while typing
        counts as attention. Reuse the confirmed sample if its state is `ON_SCREEN`.
        """
        self._is_change_pending, self._blink_start_time, self._closure_start_time = (
            False,
            None,
            math.inf,
        )
        if not (self._confirmed_sample and self._confirmed_sample.state is State.ON_SCREEN):
            self._confirmed_sample = score_pose(
                self._model, time, State.ON_SCREEN, REFERENCE_POSE, eyes_visible=False
            )
        return self._confirmed_sample._replace(time=time)


def score_pose(
    model: EngagementModel, time: float, state: State, pose: Pose, eyes_visible: bool
) -> Sample:
    """Return a sample at `time` with the engagement that `model` predicts for `pose`.

    The engagement is multiplied by `OFF_SCREEN_FACTOR` unless `state` is `ON_SCREEN`.
    """
    engagement = float(model([pose])[0]) * (1.0 if state is State.ON_SCREEN else OFF_SCREEN_FACTOR)
    confidence = 1.0 if eyes_visible else HIDDEN_EYES_CONFIDENCE
    return Sample(time, Status.FINE, state, engagement, confidence)
