"""Frame sources: streams, videos and stills. Only the frames that are used are retrieved."""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from perception.arrays import Image
from perception.worker.infrared import is_lit, may_be_unlit

# Frames are downscaled to `MAX_SIDE_PIXELS`. The landmark network's input is only 192 pixels wide,
# so a larger frame takes more time and causes aliasing in the face crop.
MAX_SIDE_PIXELS = 960
MIN_SIDE_PIXELS = 8


class SourceError(Exception):
    """No frame can be read. The message gives the cause."""


class FrameSource:
    """A frame stream: `iter_frame_times` advances it, and `read_frame` decodes a frame."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        # `_has_pending_frame` is true if `read_frame` grabbed the next frame without returning it.
        # `Video.iter_frame_times` then yields that frame instead of grabbing another.
        self._has_pending_frame = False

    def iter_frame_times(self) -> Iterator[float]:
        """Advance frame by frame, yielding each frame's time in seconds."""
        while self._capture.grab():
            yield time.monotonic()

    def read_frame(self) -> Image:
        """Return the current frame, or the next if the current one is unlit infrared."""
        frame = self._retrieve_frame()
        if may_be_unlit(frame) and self._capture.grab():
            if is_lit(next_frame := self._retrieve_frame(), frame):
                return next_frame
            self._has_pending_frame = True
        return frame

    def _retrieve_frame(self) -> Image:
        decoded, frame = self._capture.retrieve()
        return _validate_frame(frame if decoded else None)

    def close(self) -> None:
        """Release the capture device or file."""
        self._capture.release()


class Video(FrameSource):
    """A video file. Times are seconds from its start."""

    def __init__(self, path: Path) -> None:
        self._path = path
        super().__init__(self._open_capture())
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.frame_seconds = 1 / rate if rate > 0 else 1 / 30
        self.duration_seconds = (
            max(0.0, self._capture.get(cv2.CAP_PROP_FRAME_COUNT)) * self.frame_seconds
        )

    def _open_capture(self) -> cv2.VideoCapture:
        # Require an existing file, because OpenCV would interpret any other path as a URL or a file
        # name pattern.
        if not self._path.is_file():
            raise SourceError("it is not a file")
        capture = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        # Phones store a rotation in metadata, which OpenCV 4.11 applies only on request.
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return capture

    def iter_frame_times(self) -> Iterator[float]:
        now = -self.frame_seconds
        while self._has_pending_frame or self._capture.grab():
            self._has_pending_frame = False
            timestamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            now = timestamp if timestamp > now else now + self.frame_seconds
            yield now
        if now < 0:
            raise SourceError("it is not a video, or is damaged")


class LoopedVideo(Video):
    """A video that repeats indefinitely, without pacing."""

    def iter_frame_times(self) -> Iterator[float]:
        elapsed = 0.0
        while True:
            start = elapsed
            for now in super().iter_frame_times():
                elapsed = start + now + self.frame_seconds
                yield start + now
            self._capture = self._open_capture()


class PacedVideo(LoopedVideo):
    """A looped video that is paced in real time, to simulate a camera."""

    def iter_frame_times(self) -> Iterator[float]:
        start = time.monotonic()
        for now in super().iter_frame_times():
            lead_seconds = start + now - time.monotonic()
            time.sleep(max(0.0, lead_seconds))
            if lead_seconds < -1:  # After a stall or system sleep, resynchronize without a burst.
                start -= lead_seconds
            yield time.monotonic()


def read_still(path: Path) -> Image:
    """Decode the image at `path` as BGR, downscaled if large. Raises `SourceError`."""
    try:
        # Use `cv2.imdecode`, because `cv2.imread` cannot open a path with non-ASCII characters on
        # Windows.
        return _validate_frame(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR))
    except OSError as error:
        raise SourceError(error.strerror) from error
    except cv2.error as error:
        raise SourceError("it is empty, damaged or too large") from error


def downscale_frame(frame: Image, max_side: int) -> Image:
    """Downscale `frame` so that neither side exceeds `max_side` pixels."""
    scale = max_side / max(frame.shape)
    if scale >= 1:
        return frame
    size = [max(1, round(side * scale)) for side in frame.shape[1::-1]]
    return cv2.resize(frame, size, interpolation=cv2.INTER_AREA)


def _validate_frame(frame: Image | None) -> Image:
    if frame is None:
        raise SourceError("it is not a picture, or is damaged")
    frame = downscale_frame(frame, MAX_SIDE_PIXELS)
    if min(frame.shape[:2]) < MIN_SIDE_PIXELS:
        raise SourceError("the picture is too small or too thin")
    return frame
