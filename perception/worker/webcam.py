"""Opens the selected camera with the platform's OpenCV backend."""

import sys
import time
from collections.abc import Iterator

import cv2

from perception.arrays import Image
from perception.devices import Selector, list_cameras, macos, select_camera
from perception.devices.selection import pin_camera
from perception.readings import Sample, Status
from perception.worker.channel import Channel
from perception.worker.sources import FrameSource, SourceError

# A `FRAME_RATE` of 15 frames per second is the lowest at which the preview is smooth and a blink's
# duration can be measured.
FRAME_WIDTH, FRAME_HEIGHT, FRAME_RATE = 640, 480, 15
_BACKENDS = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_MSMF}


class OnDemandSource(FrameSource):
    """A frame source for macOS that calls `grab` only for the frames that are read.

    With AVFoundation, `grab` is slow, because it waits for a new frame and converts it. With V4L2
    or Media Foundation, `grab` only dequeues a buffer, and must be called for every frame to avoid
    stale frames, so those backends use `FrameSource`.
    """

    def iter_frame_times(self) -> Iterator[float]:
        while True:
            time.sleep(0.5 / FRAME_RATE)
            yield time.monotonic()

    def read_frame(self) -> Image:
        if not self._capture.grab():
            raise SourceError("the camera delivered no frame")
        return super().read_frame()


class Webcam:
    """Resolves `selector` once, and from then on opens that same camera at its current index."""

    def __init__(self, channel: Channel, selector: Selector) -> None:
        self._channel = channel
        self._selector = selector

    def open_source(self) -> FrameSource:
        """Open the camera. Raises `SourceError` if it is absent, busy or not permitted."""
        if sys.platform == "darwin":
            macos.process_events()
            if not macos.request_permission(self._report_permission_wait):
                raise SourceError("camera access is denied")
        capture = self._open_capture()
        if not capture.isOpened():
            raise SourceError("the camera cannot be opened")
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, FRAME_WIDTH)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, FRAME_HEIGHT)
        capture.set(cv2.CAP_PROP_FPS, FRAME_RATE)
        return OnDemandSource(capture) if sys.platform == "darwin" else FrameSource(capture)

    def _open_capture(self) -> cv2.VideoCapture:
        devices = list_cameras()
        if device := select_camera(devices, self._selector):
            self._selector = pin_camera(devices, device)
            self._channel.send_message("opening", selector=self._selector)
            return cv2.VideoCapture(device.index, _BACKENDS.get(sys.platform, cv2.CAP_V4L2))
        if isinstance(self._selector, int):
            self._channel.send_message("opening")
            # An explicit index can denote a camera of another backend, such as DirectShow.
            return cv2.VideoCapture(self._selector)
        raise SourceError("the camera is not connected")

    def _report_permission_wait(self) -> None:
        self._channel.send_sample(Sample(time.monotonic(), Status.AWAITING_PERMISSION))
