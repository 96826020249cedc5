"""Starts, stops and polls the camera, which runs in a worker process."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QTimer, Signal

from perception import Camera, Status, has_camera

type CameraSource = int | Path | Literal["off"] | None
_POLL_INTERVAL_MS = 400


class CameraControl(QObject):
    """Starts, stops and polls the camera.

    `source` is a device index, a video file or "off". If it is None, the camera is the device
    passed to `start_capture`.
    """

    changed = Signal()

    def __init__(self, parent: QObject, source: CameraSource) -> None:
        super().__init__(parent)
        self.source = source
        self.active_camera: Camera | None = None
        self.status = Status.OFF
        self._timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_status)

    @property
    def is_allowed(self) -> bool:
        return self.source != "off"

    @property
    def is_available(self) -> bool:
        """Whether a camera is allowed and present, so that consent can be requested."""
        return has_camera() if self.source is None else self.is_allowed

    def start_capture(self, device: str) -> None:
        """Start capturing from `self.source`, or from the camera with id `device` if it is None.

        Do nothing if a camera is already running or `self.source` is "off".
        """
        if self.active_camera or self.source == "off":
            return
        camera = Camera(device if self.source is None else self.source)
        camera.start()
        self.attach_camera(camera)

    def attach_camera(self, camera: Camera) -> None:
        """Make the running `camera` active, and poll its status."""
        self.active_camera = camera
        self._timer.start()
        self._poll_status()

    def stop_capture(self) -> None:
        """Stop the active camera, if any."""
        if self.active_camera:
            self.active_camera.stop()
            self.active_camera = None
            self._timer.stop()
            self._poll_status()

    def record_input(self, typing: bool = False) -> None:
        """Report a click or, with `typing`, a keystroke, to calibrate the gaze direction."""
        if self.active_camera:
            self.active_camera.note_input(typing)

    def _poll_status(self) -> None:
        status = self.active_camera.status if self.active_camera else Status.OFF
        if status != self.status:
            self.status = status
            self.changed.emit()

    def get_hint(self) -> str:
        """Return translated advice for the current camera status, or "" if none applies."""
        return {
            Status.AWAITING_PERMISSION: self.tr(
                "Your computer is asking whether Keenly may use the camera."
            ),
            Status.TOO_DARK: self.tr("It's a bit dark for the camera. Is there a light nearby?"),
            Status.BACKLIT: self.tr("The light is behind you. Try turning towards it."),
            Status.FROZEN: self.tr("The camera's picture is stuck. You can learn without it."),
            Status.NO_FACE: self.tr("The camera can't find you. You can learn without it."),
            Status.UNAVAILABLE: self.tr("Camera unavailable. You can learn without it."),
            Status.BAD_MODEL: self.tr("The attention model won't load. You can learn without it."),
        }.get(self.status, "")
