"""Mock webcams for the subprocesses of a test. They are controlled through files, whose format is
described in `v4l2.c`.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import cv2
import pytest

from tests.support import video_fixtures


def compile_library(output_directory):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("the mock webcam needs Linux and a C compiler named cc")
    source, library = Path(__file__).with_name("v4l2.c"), output_directory / "mock_v4l2.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library


@cache
def encode_frames(pixel_format):
    """Return raw frames, in `pixel_format`, of a student facing the camera. For "GREY", every
    second frame is dark, as from an infrared camera with an alternating emitter.
    """
    # Generate 17 frames. With a prime count, a reader that skips frames of the looping video does
    # not get the same frame repeatedly, which would be reported as a frozen camera.
    frames = list(
        video_fixtures.generate_frames(video_fixtures.render_learner(), 17 / video_fixtures.FPS)
    )
    if pixel_format == "YUYV":
        return b"".join(cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_YUYV).tobytes() for frame in frames)
    frames = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames]
    return b"".join((frame // 16).tobytes() + frame.tobytes() for frame in frames)


class MockWebcams:
    def __init__(self, directory):
        self.directory = directory
        (directory / "dev").mkdir()
        (directory / "streams.log").touch()

    def connect_device(self, index, name="Webcam", pixel_format="YUYV", bus="usb-1"):
        (self.directory / f"video{index}.config").write_text(f"{pixel_format}\n{bus}\n{name}\n")
        if pixel_format != "META":
            (self.directory / f"video{index}.frames").write_bytes(encode_frames(pixel_format))
        os.mkfifo(self.directory / "dev" / f"video{index}")

    def disconnect_device(self, index):
        (self.directory / "dev" / f"video{index}").unlink()

    def set_fault(self, index, fault):
        (self.directory / f"video{index}.{fault}").touch()

    def clear_fault(self, index, fault):
        (self.directory / f"video{index}.{fault}").unlink()

    def read_streams(self):
        """Return the device index and the frame rate of each stream that was started."""
        lines = (self.directory / "streams.log").read_text().splitlines()
        return [tuple(map(int, line.split())) for line in lines]

    def read_streamed_indexes(self):
        return [index for index, _ in self.read_streams()]
