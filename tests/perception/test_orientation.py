"""A rotated camera produces either the same engagement reading as an upright camera, or none."""

from itertools import islice

import cv2
import numpy as np
import pytest

from perception import State
from perception.attention.frame_processor import FrameProcessor
from perception.attention.stills import classify_still
from perception.vision.orientation import rotate_image
from perception.worker.sources import Video
from tests.support.video_fixtures import generate_frames, render_learner

FRAME_INTERVAL = 0.3


def process_frames(processor, image, start_time=0.0, frame_count=6):
    frames = islice(generate_frames(cv2.resize(image, (640, 480)), 2), frame_count)
    return [
        processor.process_frame(
            start_time + index * FRAME_INTERVAL, cv2.resize(frame, image.shape[1::-1])
        )
        for index, frame in enumerate(frames)
    ]


@pytest.fixture(scope="module")
def closed_eyes_frame(faces):
    video = Video(faces / "videos" / "WolfgangLanger_Pexels.mp4")
    return next(video.read_frame() for time in video.iter_frame_times() if time >= 1.8)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_rotated_attentive_student_scores_as_upright(finder, model, quarter_turns):
    expected = classify_still(finder, model, render_learner()).engagement
    image = rotate_image(render_learner(), quarter_turns)
    first, *samples = process_frames(FrameProcessor(finder, model), image)
    assert first.state is State.UNKNOWN
    for sample in [*samples, classify_still(finder, model, image)]:
        assert sample.state is State.ON_SCREEN
        assert sample.engagement == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_rotated_closed_eyes_are_closed(finder, model, closed_eyes_frame, quarter_turns):
    image = rotate_image(closed_eyes_frame, quarter_turns)
    assert classify_still(finder, model, image).state is State.EYES_CLOSED
    processor = FrameProcessor(finder, model)
    # The camera starts upright, is rotated during the lesson, and is rotated back.
    for index, frame in enumerate([closed_eyes_frame, image, closed_eyes_frame]):
        states = [sample.state for sample in process_frames(processor, frame, start_time=2 * index)]
        assert set(states) <= {State.UNKNOWN, State.EYES_CLOSED}
        assert states[-1] is State.EYES_CLOSED


def test_head_tilted_in_an_unchanged_view_does_not_rotate_the_camera(finder, model):
    processor, background = FrameProcessor(finder, model), render_learner()
    mask = cv2.circle(np.zeros((480, 640, 1), np.uint8), (320, 200), 115, 1, cv2.FILLED)
    for index, degrees in enumerate([0, 5, 15, 30, 45, 60, 75, 80]):
        matrix = cv2.getRotationMatrix2D((320, 200), degrees, 1)
        image = np.where(mask, cv2.warpAffine(background, matrix, (640, 480)), background)
        samples = process_frames(processor, image, index * 2 * FRAME_INTERVAL, frame_count=2)
        assert not any(sample.state is State.UNKNOWN for sample in samples)
    assert samples[-1].engagement < 0.5
