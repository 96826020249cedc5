"""Tests with video from an infrared camera whose emitter illuminates only alternate frames."""

from contextlib import closing

import cv2
import pytest

from perception import State
from perception.worker.batch import classify_video
from perception.worker.sources import Video
from tests.support import video_fixtures


def write_monochrome_video(path, gains):
    frames = (
        cv2.convertScaleAbs(frame[..., [1, 1, 1]], alpha=gains[index % 2])
        for index, frame in enumerate(
            video_fixtures.generate_frames(video_fixtures.render_learner(), 2)
        )
    )
    return video_fixtures.write_video(path, frames)


@pytest.mark.parametrize("gains", [(0, 1), (1, 0.05), (0.4, 1)])
def test_the_lit_frames_are_read(finder, model, tmp_path, gains):
    with closing(Video(write_monochrome_video(tmp_path / "infrared.avi", gains))) as video:
        assert {sample.state for sample in classify_video(finder, model, video)} == {
            State.ON_SCREEN
        }


def test_a_steadily_lit_monochrome_video_loses_no_frame(tmp_path):
    with closing(Video(write_monochrome_video(tmp_path / "monochrome.avi", (1, 1)))) as video:
        times = [now for now in video.iter_frame_times() if video.read_frame().any()]
    assert times == pytest.approx(
        [index / video_fixtures.FPS for index in range(2 * video_fixtures.FPS)]
    )
