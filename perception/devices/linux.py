"""Lists Video4Linux2 cameras. The constants and layouts are those of linux/videodev2.h."""

import os
import struct
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from perception.devices.device import CameraDevice

DEVICE_DIRECTORY = Path("/dev")

_VIDIOC_QUERYCAP, _VIDIOC_ENUM_FMT = 0x80685600, 0xC0405602
# `_CAPABILITY` unpacks `card`, `bus_info` and `device_caps` from `struct v4l2_capability`.
# `_FORMAT` unpacks `index`, `type` and `pixelformat` from `struct v4l2_fmtdesc`.
_CAPABILITY, _FORMAT = struct.Struct("16x 32s 32s 8x I 12x"), struct.Struct("I I 36x 4s 16x")
_CAP_VIDEO_CAPTURE = _BUFFER_TYPE_VIDEO_CAPTURE = 1
_MONOCHROME_FORMATS = {b"GREY", b"Y8I ", b"Y10 ", b"Y10B", b"Y12 ", b"Y12I", b"Y16 ", b"Z16 "}


def list_device_indexes() -> list[int]:
    """Return N for each /dev/videoN, without opening it."""
    suffixes = (path.name.removeprefix("video") for path in DEVICE_DIRECTORY.glob("video*"))
    return sorted(int(suffix) for suffix in suffixes if suffix.isdecimal())


def enumerate_devices() -> Iterator[CameraDevice]:
    """Yield the accessible capture devices. Querying one does not start its sensor."""
    device_counts: Counter[str] = Counter()
    for index in list_device_indexes():
        path = f"{DEVICE_DIRECTORY}/video{index}"
        try:
            name, bus, formats = _query_device(path)
        except OSError:
            continue
        if formats:
            address = f"{bus}#{device_counts[bus]}"
            device_counts[bus] += 1
            yield CameraDevice(index, name, address, path, formats <= _MONOCHROME_FORMATS)


def _query_device(path: str) -> tuple[str, str, set[bytes]]:
    """Return the name, bus and pixel formats of the V4L2 device at `path`.

    The set of formats is empty for a metadata or codec device.
    """
    assert sys.platform == "linux"
    from fcntl import ioctl

    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        capability = ioctl(descriptor, _VIDIOC_QUERYCAP, bytes(_CAPABILITY.size))
        name, bus, capabilities = _CAPABILITY.unpack(capability)
        formats = set()
        if capabilities & _CAP_VIDEO_CAPTURE:
            with suppress(OSError):  # EINVAL ends the enumeration.
                for format_index in count():
                    request = _FORMAT.pack(format_index, _BUFFER_TYPE_VIDEO_CAPTURE, b"")
                    formats.add(_FORMAT.unpack(ioctl(descriptor, _VIDIOC_ENUM_FMT, request))[2])
        return _decode_string(name), _decode_string(bus), formats
    finally:
        os.close(descriptor)


def _decode_string(field: bytes) -> str:
    """Decode the NUL-terminated UTF-8 `field`. Invalid bytes are ignored, because the driver may
    truncate a long name in the middle of a character.
    """
    return field.partition(b"\0")[0].decode(errors="ignore").strip()
