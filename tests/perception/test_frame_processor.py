"""Tests of the camera frame processor, using rendered frames and the real neural networks."""

from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from perception import State, Status
from perception.attention.frame_processor import FrameProcessor
from perception.attention.stills import classify_still
from tests.support.video_fixtures import FPS, generate_frames, render_learner, render_room

NOISE = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
EYES = (289, 180), (354, 178)
STUDENT, CLASSMATE = (215, 440), (530, 240)


class ProcessorDriver:
    def __init__(self, finder, model):
        self.processor, self.time = FrameProcessor(finder, model), 0.0

    def process_frames(self, frames):
        samples = []
        for frame in frames:
            self.time += 1 / FPS
            if self.processor.is_due(self.time):
                samples.append(self.processor.process_frame(self.time, frame))
        return samples

    def process_image(self, picture, seconds=1.5):
        return self.process_frames(generate_frames(picture, seconds))


@pytest.fixture
def driver(finder, model):
    return ProcessorDriver(finder, model)


def collect_states(samples):
    return {sample.state for sample in samples}


def has_no_reading(samples):
    return {(sample.state, sample.engagement) for sample in samples} == {(State.UNKNOWN, None)}


def render_truncated(fill):
    picture = render_learner()
    picture[150:] = np.broadcast_to(fill, picture.shape)[150:]
    return picture


def enlarge_image(picture):
    return cv2.resize(picture, (640, 480), interpolation=cv2.INTER_NEAREST)


def render_sheared(padding):
    """Return a frame whose rows have `padding` extra pixels but are read with the unpadded stride,
    which simulates a camera driver that pads its rows.
    """
    padded = np.pad(render_learner(), [(0, 0), (0, padding), (0, 0)])
    return padded.reshape(-1, 3)[: 480 * 640].reshape(480, 640, 3)


def render_silhouette():
    picture = np.full((480, 640, 3), 250, np.uint8)
    cv2.ellipse(picture, (320, 330), (150, 270), 0, 0, 360, (12, 12, 12), -1)
    return picture


def test_absence_is_detected_within_half_a_second_and_tracking_resumes(driver):
    assert collect_states(driver.process_image(render_learner())) == {State.ON_SCREEN}
    last_sample = driver.process_image(render_room(), 0.5)[-1]
    assert (last_sample.state, last_sample.engagement) == (State.ABSENT, 0.0)
    assert collect_states(driver.process_image(render_room(), 3)) == {State.ABSENT}
    assert collect_states(driver.process_image(render_learner())) == {State.ON_SCREEN}


def test_undetected_face_gives_a_status_and_no_score(driver):
    samples = driver.process_image(render_room(), 4)
    assert has_no_reading(samples)
    assert {sample.status for sample in samples} == {Status.NO_FACE}


def test_short_track_does_not_enable_absence(driver):
    driver.process_image(render_learner(), 0.2)
    assert has_no_reading(driver.process_image(render_room()))


def test_input_without_a_face_rules_out_absence(driver):
    driver.process_image(render_learner())
    driver.process_image(render_room())
    driver.processor.note_input(driver.time, typing=False)
    assert has_no_reading(driver.process_image(render_room()))


@pytest.mark.parametrize(
    ("picture", "status"),
    [
        pytest.param(lambda: render_learner() // 12, Status.TOO_DARK, id="dark"),
        pytest.param(lambda: render_room() // 3, Status.TOO_DARK, id="dim"),
        pytest.param(render_silhouette, Status.BACKLIT, id="back-lit"),
        pytest.param(
            lambda: cv2.blur(render_learner(), (85, 85)), Status.NO_FACE, id="out of focus"
        ),
        pytest.param(lambda: NOISE, Status.UNAVAILABLE, id="noise"),
        pytest.param(lambda: NOISE * 0 + 255, Status.UNAVAILABLE, id="white"),
        pytest.param(lambda: render_truncated((0, 135, 0)), Status.UNAVAILABLE, id="green fill"),
        pytest.param(lambda: render_truncated((128, 128, 128)), Status.UNAVAILABLE, id="grey fill"),
        pytest.param(lambda: render_truncated(NOISE), Status.UNAVAILABLE, id="half noise"),
        pytest.param(lambda: enlarge_image(NOISE[:12, :16]), Status.UNAVAILABLE, id="blocks"),
        pytest.param(lambda: enlarge_image(NOISE[:1, :8]), Status.UNAVAILABLE, id="bars"),
        pytest.param(lambda: render_sheared(2), Status.UNAVAILABLE, id="sheared"),
        pytest.param(lambda: render_sheared(4), Status.UNAVAILABLE, id="sheared far"),
        pytest.param(lambda: np.roll(render_sheared(3), 200, 0), Status.UNAVAILABLE, id="rolled"),
        pytest.param(
            lambda: np.random.default_rng(0).permutation(render_learner()),
            Status.UNAVAILABLE,
            id="rows",
        ),
    ],
)
def test_defective_frame_gives_a_status_and_no_reading(driver, picture, status):
    driver.process_image(render_learner())
    samples = driver.process_image(picture(), 1)
    assert has_no_reading(samples)
    assert samples[-1].status is status
    assert driver.process_image(render_learner(), 1)[-1].state is State.ON_SCREEN


def test_frozen_frames_give_no_reading(driver):
    driver.process_image(render_learner())
    frozen = driver.process_frames([render_learner()] * 3 * FPS)[2:]
    assert has_no_reading(frozen)
    assert {sample.status for sample in frozen} == {Status.FROZEN}
    assert driver.process_image(render_learner(), 3)[-1].state is State.ON_SCREEN


@pytest.mark.parametrize("lens", [(10, 10, 10), (255, 255, 255)], ids=["dark lenses", "glare"])
def test_hidden_eyes_lower_confidence_and_not_engagement(driver, lens):
    clear = driver.process_image(render_learner())[-1]
    picture = render_learner()
    for eye in EYES:
        cv2.ellipse(picture, eye, (27, 21), 0, 0, 360, lens, -1)
    hidden = driver.process_image(picture)[-1]
    assert hidden.state is State.ON_SCREEN
    assert hidden.engagement > clear.engagement - 0.05
    assert hidden.confidence < clear.confidence


@pytest.mark.parametrize("is_bystander_first", [True, False])
def test_tracker_ignores_a_distant_bystander(driver, finder, model, is_bystander_first):
    assert classify_still(finder, model, render_room(CLASSMATE)).state is State.ON_SCREEN
    if is_bystander_first:
        driver.process_image(render_room(CLASSMATE))
    assert collect_states(driver.process_image(render_room(CLASSMATE, STUDENT), 4)) == {
        State.ON_SCREEN
    }
    alone = driver.process_image(render_room(CLASSMATE), 5)
    assert State.ON_SCREEN not in collect_states(alone)
    assert alone[-1].state is State.ABSENT
    assert driver.process_image(render_room(CLASSMATE, STUDENT))[-1].state is State.ON_SCREEN


def test_tracker_ignores_an_equally_near_bystander(driver):
    neighbour, learner = (480, 370), (160, 370)
    driver.process_image(render_room(learner))
    driver.process_image(render_room(neighbour, learner), 3)
    assert State.ON_SCREEN not in collect_states(driver.process_image(render_room(neighbour), 3))


def test_static_face_is_measured_every_third_frame(driver, finder, monkeypatch):
    driver.process_image(render_learner())
    follow = Mock(wraps=finder.measure_region)
    monkeypatch.setattr(finder, "measure_region", follow)
    assert collect_states(driver.process_image(render_learner(), 4)) == {State.ON_SCREEN}
    assert follow.call_count == 5


def test_face_that_fills_a_small_greyscale_image_is_detected(finder, model):
    crop = cv2.resize(render_learner()[115:285, 236:406], (100, 100), interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert classify_still(finder, model, grey).state is State.ON_SCREEN
