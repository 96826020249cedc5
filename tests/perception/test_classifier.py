"""The attention classifier, on synthetic pose sequences."""

import numpy as np
import pytest

from perception import State
from perception.attention.classifier import AttentionClassifier
from perception.attention.states import SCREEN_HALF_WIDTH
from perception.readings import append_sample
from perception.vision.geometry import REFERENCE_POSE, measure

EYES_CLOSED_POSE = REFERENCE_POSE._replace(eye_opening=0.03, lids_y=0.04)
KEYBOARD_POSE = REFERENCE_POSE._replace(pitch=30, eye_opening=0.18, lids_y=0.0)
TURNED_POSE = REFERENCE_POSE._replace(yaw=45)


class ClassifierDriver:
    def __init__(self, model):
        self.classifier, self.time = AttentionClassifier(model), 0.0

    def hold_pose(self, pose, seconds, eyes_visible=True):
        samples = []
        for _ in range(round(seconds * 10)):
            self.time += 0.1
            samples.append(self.classifier.classify_pose(self.time, pose, eyes_visible))
        return samples

    def collect_states(self, pose, seconds):
        return {sample.state for sample in self.hold_pose(pose, seconds)}

    def get_final_state(self, pose):
        return self.hold_pose(pose, 1)[-1].state

    def send_input(self, typing=False):
        self.classifier.note_input(self.time, typing)

    def click_with_pose(self, pose, times):
        for _ in range(times):
            self.hold_pose(pose, 1)
            self.send_input()


@pytest.fixture
def driver(model):
    return ClassifierDriver(model)


def test_blink_is_ignored_and_long_closure_is_eyes_closed(driver):
    before = driver.hold_pose(REFERENCE_POSE, 1)[-1]
    assert {
        sample[1:]
        for sample in driver.hold_pose(EYES_CLOSED_POSE, 0.4) + driver.hold_pose(REFERENCE_POSE, 1)
    } == {before[1:]}
    closed = driver.hold_pose(EYES_CLOSED_POSE, 1)[-1]
    assert closed.state is State.EYES_CLOSED
    assert closed.engagement < 0.1 < 0.9 < before.engagement


def test_eye_closure_is_backdated_to_its_start(driver):
    timeline = []
    for sample in driver.hold_pose(REFERENCE_POSE, 1) + driver.hold_pose(EYES_CLOSED_POSE, 1):
        append_sample(timeline, sample)
    assert [sample.state for sample in timeline] == [State.ON_SCREEN] * 10 + [
        State.EYES_CLOSED
    ] * 10


@pytest.mark.parametrize("eyes", [{"iris_x": 0.2}, {"iris_x": -0.2}, {"lids_y": -0.12}])
def test_gaze_away_with_the_head_frontal_is_looking_away(driver, eyes):
    driver.hold_pose(REFERENCE_POSE, 1)
    away = driver.hold_pose(REFERENCE_POSE._replace(**eyes), 0.3)[-1]
    assert away.state is State.LOOKING_AWAY
    assert away.engagement < 0.4


@pytest.mark.parametrize("gaze_error", [-0.5, 0.0, 0.5])
def test_noise_at_the_screens_edge_does_not_decide_a_tracks_first_state(driver, gaze_error):
    pose = REFERENCE_POSE._replace(yaw=SCREEN_HALF_WIDTH + gaze_error)
    assert driver.collect_states(pose, 1) == {State.LOOKING_AWAY}


def test_single_outlier_does_not_change_state(driver):
    driver.hold_pose(REFERENCE_POSE, 1)
    assert driver.collect_states(REFERENCE_POSE._replace(iris_x=0.2), 0.1) == {State.ON_SCREEN}


def test_keyboard_glance_is_on_screen_only_while_typing(driver):
    driver.hold_pose(REFERENCE_POSE, 1)
    for _ in range(5):
        driver.send_input(typing=True)
        assert all(sample.engagement > 0.9 for sample in driver.hold_pose(KEYBOARD_POSE, 2))
    assert driver.get_final_state(TURNED_POSE) is State.LOOKING_AWAY
    assert driver.hold_pose(KEYBOARD_POSE, 3)[-1].state is State.LOOKING_AWAY


@pytest.mark.parametrize("offset", [{"yaw": 40}, {"yaw": -40}, {"pitch": -25}, {"pitch": 40}])
def test_clicks_calibrate_the_screen_direction(driver, offset):
    at_the_screen = REFERENCE_POSE._replace(**offset)
    assert driver.get_final_state(at_the_screen) is State.LOOKING_AWAY
    driver.click_with_pose(at_the_screen, times=2)
    reading = driver.hold_pose(at_the_screen, 1)[-1]
    assert reading.state is State.ON_SCREEN
    assert reading.engagement > 0.9
    assert driver.get_final_state(REFERENCE_POSE) is State.LOOKING_AWAY


def test_calibration_is_robust_to_outlier_clicks(driver):
    driver.click_with_pose(REFERENCE_POSE, times=4)
    driver.click_with_pose(TURNED_POSE, times=3)
    driver.click_with_pose(EYES_CLOSED_POSE, times=10)
    assert driver.get_final_state(TURNED_POSE) is State.LOOKING_AWAY
    assert driver.get_final_state(EYES_CLOSED_POSE) is State.EYES_CLOSED
    assert driver.get_final_state(REFERENCE_POSE) is State.ON_SCREEN


@pytest.mark.parametrize("typing", [False, True])
def test_keyboard_glance_does_not_change_calibration(driver, typing):
    for _ in range(6):
        driver.hold_pose(REFERENCE_POSE, 2)
        if typing:
            driver.send_input(typing=True)
        driver.hold_pose(KEYBOARD_POSE, 2 if typing else 0.3)
        driver.send_input()
    assert driver.get_final_state(REFERENCE_POSE) is State.ON_SCREEN


def test_narrow_eyes_score_as_well_as_wide_ones_and_can_still_close(model):
    narrow, wide = ClassifierDriver(model), ClassifierDriver(model)
    scores = [
        driver.hold_pose(REFERENCE_POSE._replace(eye_opening=opening), 2)[-1].engagement
        for driver, opening in ((narrow, 0.16), (wide, 0.36))
    ]
    assert scores[0] == pytest.approx(scores[1], abs=0.02)
    assert narrow.get_final_state(EYES_CLOSED_POSE) is State.EYES_CLOSED


def test_single_occluded_frame_does_not_lower_the_eye_baseline(driver):
    driver.hold_pose(EYES_CLOSED_POSE, 1)
    driver.hold_pose(REFERENCE_POSE._replace(eye_opening=0.15), 0.1)
    assert driver.collect_states(EYES_CLOSED_POSE._replace(eye_opening=0.08), 2) == {
        State.EYES_CLOSED
    }


def test_drooping_eyes_lower_engagement(driver):
    driver.click_with_pose(REFERENCE_POSE, times=3)
    assert driver.hold_pose(REFERENCE_POSE._replace(eye_opening=0.13), 20)[-1].engagement < 0.5


def test_hidden_eyes_lower_confidence_and_not_engagement(driver):
    clear = driver.hold_pose(REFERENCE_POSE, 1)[-1]
    hidden = driver.hold_pose(EYES_CLOSED_POSE._replace(iris_x=0.3), 1, eyes_visible=False)[-1]
    assert (hidden.state, hidden.engagement) == (clear.state, clear.engagement)
    assert hidden.confidence < clear.confidence


def test_pose_is_invariant_to_position_and_scale_and_eyes_to_rotation(faces):
    with np.load(faces / "engagement_landmarks.npz") as stills:
        landmark_sets = stills["landmarks"][::300].astype(float)
    cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
    for face in landmark_sets:
        pose = measure(face)
        assert measure(face * 7 + [3, -2, 1]) == pytest.approx(pose)
        turned = measure(face @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]))
        assert turned.yaw == pytest.approx(pose.yaw + 20)
        assert turned[3:] == pytest.approx(pose[3:])
