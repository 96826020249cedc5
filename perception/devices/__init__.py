"""Camera enumeration for both the application and the worker process. It never imports cv2."""

import sys

from perception.devices import linux, macos, windows
from perception.devices.device import CameraDevice
from perception.devices.selection import Selector, select_camera

__all__ = ["CameraDevice", "Selector", "has_camera", "list_cameras", "select_camera"]


def list_cameras() -> list[CameraDevice]:
    """Return the cameras that OpenCV can open, colour ones first. The first is the default."""
    enumerate_devices = {
        "darwin": macos.enumerate_devices,
        "win32": windows.enumerate_devices,
    }.get(sys.platform, linux.enumerate_devices)
    return sorted(enumerate_devices(), key=lambda device: device.is_infrared)


def has_camera() -> bool:
    """Return whether a camera is connected. It opens no device, so it needs no consent."""
    return bool(linux.list_device_indexes() if sys.platform == "linux" else list_cameras())
