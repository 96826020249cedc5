"""Resolves a camera selector to a connected camera."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

from perception.devices.device import ID_SEPARATOR, CameraDevice


class PinnedCamera(TypedDict):
    """A selector for the camera in use. `other_ids` lists the other cameras that were connected
    when the camera `id` was selected.
    """

    id: str
    other_ids: list[str]


# A `Selector` is an OpenCV device index, a `CameraDevice.id` from the learner's settings ("" for
# the default camera), or the `PinnedCamera` already in use.
type Selector = int | str | PinnedCamera


def select_camera(devices: Sequence[CameraDevice], selector: Selector) -> CameraDevice | None:
    """Return the device in `devices` that matches `selector`, or None.

    A string `selector` that matches no device falls back to the first device. A `PinnedCamera` has
    no fallback, so that disconnecting it never activates a different camera.
    """
    if isinstance(selector, int):
        return next((device for device in devices if device.index == selector), None)
    if isinstance(selector, str):
        match = _find_by_id(devices, selector) or _find_by_legacy_id(devices, selector)
        return match or next(iter(devices), None)
    candidates = [device for device in devices if device.id not in selector["other_ids"]]
    return _find_by_id(candidates, selector["id"])


def pin_camera(devices: Sequence[CameraDevice], selected: CameraDevice) -> PinnedCamera:
    """Return a selector for `selected` that excludes the other `devices`."""
    other_ids = [device.id for device in devices if device.id != selected.id]
    return PinnedCamera(id=selected.id, other_ids=other_ids)


def _find_by_id(devices: Sequence[CameraDevice], camera_id: str) -> CameraDevice | None:
    """Return the device in `devices` with `camera_id`, or else one of the same model, or None."""
    matches = [device for device in devices if camera_id.startswith(device.model + ID_SEPARATOR)]
    return min(matches, key=lambda device: device.id != camera_id, default=None)


def _find_by_legacy_id(devices: Sequence[CameraDevice], camera_id: str) -> CameraDevice | None:
    """Return the device in `devices` whose hex-encoded `system_id` is `camera_id`, or None.

    Keenly 0.1.0 stored camera ids in this format.
    """
    with suppress(ValueError):
        system_id = bytes.fromhex(camera_id).decode().lower()
        return next((device for device in devices if device.system_id.lower() == system_id), None)
    return None
