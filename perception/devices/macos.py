"""Lists AVFoundation's cameras, and obtains the user's permission to open them."""

import time
from collections.abc import Callable, Iterator

from perception.devices.device import CameraDevice

PERMISSION_POLL_SECONDS = 0.2


def enumerate_devices() -> Iterator[CameraDevice]:
    """Yield the cameras, the system's default first. This needs no permission."""
    from AVFoundation import AVCaptureDevice, AVMediaTypeMuxed, AVMediaTypeVideo

    # An OpenCV camera index refers to the video and muxed devices together, sorted by unique ID.
    # `AVCaptureDeviceDiscoverySession`, which Qt uses, returns a different set of devices.
    devices = [
        *AVCaptureDevice.devicesWithMediaType_(AVMediaTypeVideo),
        *AVCaptureDevice.devicesWithMediaType_(AVMediaTypeMuxed),
    ]
    sorted_ids = sorted(str(device.uniqueID()) for device in devices)
    default_device = AVCaptureDevice.defaultDeviceWithMediaType_(AVMediaTypeVideo)
    default_id = default_device.uniqueID() if default_device else None
    for device in sorted(devices, key=lambda device: device.uniqueID() != default_id):
        unique_id, name = str(device.uniqueID()), str(device.localizedName())
        yield CameraDevice(sorted_ids.index(unique_id), name, unique_id, unique_id)


def request_permission(on_wait: Callable[[], None]) -> bool:
    """Request camera access from macOS if necessary, and return whether it is granted.

    `on_wait` is called repeatedly while the permission dialog is open. OpenCV's own request is
    insufficient, because it fails without waiting for the user's answer.
    """
    from AVFoundation import (
        AVAuthorizationStatusAuthorized,
        AVAuthorizationStatusNotDetermined,
        AVCaptureDevice,
        AVMediaTypeVideo,
    )

    def get_status() -> int:
        return int(AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo))

    if get_status() != AVAuthorizationStatusNotDetermined:
        return bool(get_status() == AVAuthorizationStatusAuthorized)
    answers: list[bool] = []
    AVCaptureDevice.requestAccessForMediaType_completionHandler_(
        AVMediaTypeVideo, lambda is_granted: answers.append(bool(is_granted))
    )
    while not answers:
        on_wait()
        process_events()
        time.sleep(PERMISSION_POLL_SECONDS)
    return answers[0]


def process_events() -> None:
    """Run the main run loop for up to 0.1 seconds, so that AVFoundation updates its device list."""
    from Foundation import NSDate, NSRunLoop

    NSRunLoop.currentRunLoop().runUntilDate_(NSDate.dateWithTimeIntervalSinceNow_(0.1))
