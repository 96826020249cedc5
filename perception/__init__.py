"""Converts camera frames into readings of visible attention.

The exported classes run in the app's process and import no image library. Frames are processed in a
worker process, `python -m perception`, and are never written to disk.
"""

from perception.camera import Camera
from perception.devices import CameraDevice, has_camera, list_cameras, select_camera
from perception.ipc.protocol import PreviewFrame
from perception.readings import Reading, State, Status

__all__ = [
    "Camera",
    "CameraDevice",
    "PreviewFrame",
    "Reading",
    "State",
    "Status",
    "has_camera",
    "list_cameras",
    "select_camera",
]
