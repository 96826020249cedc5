"""Lists Media Foundation's cameras, in the order in which OpenCV's MSMF backend indexes them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from perception.devices.device import CameraDevice

_CAP_MSMF = 1400


def enumerate_devices() -> Iterator[CameraDevice]:
    """Yield the cameras, without activating any."""
    try:
        with _block_opencv_import():
            from cv2_enumerate_cameras import enumerate_cameras
    except ImportError:  # The N editions of Windows have no Media Foundation.
        return
    for camera in enumerate_cameras(_CAP_MSMF):
        # Convert the device's symbolic link to lower case, because Windows treats it as
        # case-insensitive.
        link = camera.path.lower()
        yield CameraDevice(camera.index, camera.name, link, link)


@contextmanager
def _block_opencv_import() -> Iterator[None]:
    """Make `import cv2` fail inside the `with` block, unless cv2 is already imported.

    `cv2_enumerate_cameras` imports cv2 if it is available, and the UI process must not load cv2.
    """
    sys.modules.setdefault("cv2", None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules.get("cv2") is None:
            sys.modules.pop("cv2", None)
