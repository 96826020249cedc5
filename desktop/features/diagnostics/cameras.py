"""Checks the cameras that lessons on this computer open."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from desktop.config import MachineConfig
from desktop.config.data_directory import STORE_NAME, get_data_directory
from desktop.features.diagnostics.check_result import CheckResult
from desktop.storage.errors import StoreError
from desktop.storage.repositories.profiles import list_profiles
from desktop.storage.store import ReadOnlyStore
from perception import Camera, CameraDevice, Status, has_camera, list_cameras, select_camera

_PERMISSION_HINT = {
    "win32": "let desktop apps use it in Settings > Privacy & security > Camera.",
    "darwin": "allow Keenly in System Settings > Privacy & Security > Camera.",
}.get(sys.platform, "see that this account is in the group video.")
_CAMERA_HINT = f"Plug one in, close other programs that use it, and {_PERMISSION_HINT}"


def check_cameras(config: MachineConfig, open_camera: bool) -> Iterator[CheckResult]:
    """Yield the results of the camera checks. Video is captured only if `open_camera` is true."""
    if not config.camera:
        yield CheckResult("Camera", "ok", "Off in this lab. The setting `camera` allows it.")
    elif not (devices := list_cameras()):
        text = "None can be opened." if has_camera() else "None was found."
        yield CheckResult(
            "Camera", "note", f"{text} Lessons are complete without one.", _CAMERA_HINT
        )
    elif open_camera:
        yield from map(_test_camera, _select_used_cameras(config, devices))
    else:
        names = ", ".join(map(_describe_camera, devices))
        yield CheckResult("Camera", "ok", f"{names}. It was not turned on: --open-camera tries it.")


def _select_used_cameras(
    config: MachineConfig, devices: Sequence[CameraDevice]
) -> list[CameraDevice]:
    """Return the `devices` selected by learners who have consented to camera use, or the default
    camera if no learner has consented.
    """
    choices: set[str] = set()
    # Ignore a missing or corrupt store, because `check_data_directory` reports it.
    with (
        suppress(StoreError, OSError),
        ReadOnlyStore(get_data_directory(config) / STORE_NAME) as store,
    ):
        choices = {profile.settings.camera for profile in list_profiles(store) if profile.consent}
    selected = {select_camera(devices, choice) for choice in choices or {""}}
    return [device for device in devices if device in selected]


def _test_camera(device: CameraDevice) -> CheckResult:
    with Camera(device.id) as camera:
        while (status := camera.status) in (Status.STARTING, Status.AWAITING_PERMISSION):
            time.sleep(0.1)
    name = _describe_camera(device)
    if status is Status.BAD_MODEL:
        return CheckResult("Camera", "note", f"{name} was not tried, since a model does not load.")
    if status in (Status.UNAVAILABLE, Status.FROZEN):
        return CheckResult("Camera", "note", f"{name} gives no picture.", _CAMERA_HINT)
    return CheckResult("Camera", "ok", f"{name} gives a picture.")


def _describe_camera(device: CameraDevice) -> str:
    return f"{device.name} (--camera {device.index})"
