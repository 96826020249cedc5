"""Camera consent: the request, the preview and withdrawal."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Thread

from PySide6.QtCore import QCoreApplication, QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.session.config import SessionConfig
from desktop.ui.components import CameraIndicator
from desktop.ui.context import AppContext, AppPage
from desktop.ui.devices.camera import CameraControl
from desktop.ui.erasure_task import run_erasure
from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Dropdown,
    Icon,
    Label,
    Panel,
    Row,
    announce_text,
)
from desktop.ui.widgets.surfaces import create_antialiased_painter, fill_rounded
from perception import CameraDevice, Status, list_cameras, select_camera

_FRAME_INTERVAL_MS = 66


class CameraDropdown(Dropdown):
    """A camera selector that is hidden until a background thread has enumerated the cameras,
    because a camera driver can block for minutes.
    """

    def __init__(self, camera_id: str, on_change: Callable[[str], object]) -> None:
        super().__init__("", {}, "", on_change)
        self.setAccessibleName(self.tr("Camera"))
        self.setMinimumContentsLength(24)
        self.hide()
        self._camera_id = camera_id
        self._results: SimpleQueue[list[CameraDevice]] = SimpleQueue()
        Thread(target=_put_camera_list, args=[self._results], daemon=True).start()
        self._timer = QTimer(self, interval=_FRAME_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_results)
        self._timer.start()

    def _poll_results(self) -> None:
        if self._results.empty():
            return
        self._timer.stop()
        devices, name_counts = self._results.get(), Counter[str]()
        for device in devices:
            name_counts[device.name] += 1
            count = name_counts[device.name]
            self.addItem(device.name if count == 1 else f"{device.name} ({count})", device.id)
        if selected := select_camera(devices, self._camera_id):
            self.setCurrentIndex(devices.index(selected))
            self.show()


def _put_camera_list(results: SimpleQueue[list[CameraDevice]]) -> None:
    results.put(list_cameras())


def withdraw_consent(context: AppContext) -> None:
    """Stop the camera, record the withdrawal, and offer to erase any stored readings."""
    context.devices.camera.stop_capture()
    context.learner.set_consent(False)
    if context.profiles.has_readings(context.learner.profile):
        offer_to_erase_readings(context)
    else:
        context.navigator.current_page.on_enter()


def offer_to_erase_readings(context: AppContext) -> None:
    """Ask whether to erase the current learner's camera readings, and erase them if so."""
    navigator = context.navigator

    def erase_readings() -> None:
        job = partial(context.profiles.erase_readings, context.learner.profile)
        run_erasure(context, job, confirm_erasure)

    def confirm_erasure() -> None:
        navigator.current_page.on_enter()
        navigator.show_toast(
            QCoreApplication.translate("Window", "Your camera readings are erased.")
        )

    navigator.ask_question(
        QCoreApplication.translate("Window", "The camera is off"),
        QCoreApplication.translate(
            "Window",
            "Would you like to erase the numbers that it has measured so far? "
            "Your words and your progress stay either way.",
        ),
        [
            (QCoreApplication.translate("Window", "Erase them"), erase_readings),
            (QCoreApplication.translate("Window", "Keep them"), None),
        ],
    )


class CameraPreview(QWidget):
    """Displays the mirrored live camera image. Frames are never written to disk."""

    def __init__(self, camera: CameraControl) -> None:
        super().__init__()
        self._camera = camera
        self.image = QImage()
        self.setAccessibleName(self.tr("What the camera sees"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        timer = QTimer(self, interval=_FRAME_INTERVAL_MS)
        timer.timeout.connect(self._fetch_frame)
        timer.start()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.scale_length(240), theme.scale_length(180))

    def _fetch_frame(self) -> None:
        frame = self._camera.active_camera.get_preview() if self._camera.active_camera else None
        self.image = QImage()
        if frame:
            stride, colours = 3 * frame.width, QImage.Format.Format_RGB888
            image = QImage(frame.rgb, frame.width, frame.height, stride, colours)
            self.image = image.flipped(Qt.Orientation.Horizontal)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        shape = QSize(4, 3) if self.image.isNull() else self.image.size()
        rect = QRectF(QPoint(), shape.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        rect.moveCenter(QRectF(self.rect()).center())
        with create_antialiased_painter(self) as painter:
            fill_rounded(painter, rect, theme.scale_length(20), theme.colours.sunken)
            if self.image.isNull():
                icon = QRectF(0, 0, theme.scale_length(72), theme.scale_length(72))
                icon.moveCenter(rect.center())
                paint_icon(painter, "camera", icon, theme.colours.edge)
                return
            outline = QPainterPath()
            outline.addRoundedRect(rect, theme.scale_length(20), theme.scale_length(20))
            painter.setClipPath(outline)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(rect, self.image)


class CameraPage(AppPage):
    """Requests camera consent, and shows a preview if it is granted. `on_done` is called when the
    learner declines or confirms the preview.
    """

    MAX_CONTENT_WIDTH = 880
    shows_camera = True

    def __init__(
        self,
        context: AppContext,
        on_done: Callable[[], object],
        config: SessionConfig | None = None,
    ) -> None:
        super().__init__(context)
        self._on_done = on_done
        self._config = config or SessionConfig()
        self._is_previewing = False
        context.devices.camera.changed.connect(self._show_status)

    def on_enter(self) -> None:
        if self._is_previewing and not self.context.learner.profile.consent:
            self._on_done()  # Consent was withdrawn during the preview.
        else:
            self.rebuild_content()

    def build_content(self) -> None:
        if self.context.learner.profile.consent:
            self._build_preview()
        else:
            self._build_consent_request()

    def _build_consent_request(self) -> None:
        self.set_title(self.tr("May Keenly use the camera?"))
        facts = {
            "eye": (self.tr("What it measures"), self._describe_measurement()),
            "lock": (self.tr("Who sees it"), self._describe_storage()),
            "check": (
                self.tr("You decide"),
                self.tr("Every lesson works without the camera, and one click turns it off."),
            ),
        }
        rows = Column(gap=16, margin=(24, 20))
        for icon, (heading, fact) in facts.items():
            lines = Column(Label(heading, "strong"), Label(fact), gap=0)
            rows.add(Row(Icon(icon, 48), gap=16).add(lines, stretch=1))
        guardian_text = self.tr("If you are a child, ask an adult before you say yes.")
        note = Row(Icon("people", 48), gap=16, margin=(24, 10)).add(
            Label(guardian_text, "strong"), stretch=1
        )
        self.body.add(Panel(rows), Panel(note, "sun_soft"), STRETCH)
        # The accept and decline buttons have the same style, so that the page does not bias the
        # consent decision.
        self.default_focus = deny_button = Button(
            self.tr("No, thanks"), self._deny_consent, icon="camera-off"
        )
        deny_button.setAccessibleDescription(
            " ".join([*(fact for _, fact in facts.values()), guardian_text])
        )
        self.footer.add(
            deny_button, Button(self.tr("Yes, use the camera"), self._grant_consent, icon="camera")
        )

    def _describe_measurement(self) -> str:
        if self._config.camera == "record":
            return self.tr(
                "Whether you are looking at the screen and your eyes are open. "
                "That is only noted for the study. It does not change what you are shown."
            )
        return self.tr(
            "Whether you are looking at the screen and your eyes are open. "
            "That helps Keenly choose what to show you next."
        )

    def _describe_storage(self) -> str:
        if self._config.study:
            return self.tr(
                "No picture is saved or sent. Only numbers are kept, and the researchers collect "
                "them with your answers. They never count towards a grade."
            )
        return self.tr(
            "No picture is saved or sent. Only numbers are kept, on this computer, where "
            "whoever looks after it can export them. They never count towards a grade."
        )

    def _deny_consent(self) -> None:
        self.context.learner.set_consent(False)
        self._on_done()

    def _grant_consent(self) -> None:
        self.context.learner.set_consent(True)
        self.rebuild_content()

    def _build_preview(self) -> None:
        context = self.context
        self.set_title(self.tr("Can you see yourself?"))
        self.header.add(CameraIndicator(context))
        self._status = Label(style="strong", centred=True)
        self.body.add(CameraPreview(context.devices.camera), stretch=1).add(self._status)
        if context.devices.camera.source is None:
            self.footer.add(
                CameraDropdown(context.learner.profile.settings.camera, self._switch_camera)
            )
        self.default_focus = Button(self.tr("Continue"), self._confirm_preview, "primary", "next")
        self.footer.add(self.default_focus)
        self._is_previewing = True
        context.devices.start_camera()
        self._show_status()

    def _confirm_preview(self) -> None:
        self.context.devices.camera.record_input()
        self._on_done()

    def _switch_camera(self, device: str) -> None:
        self.context.devices.camera.stop_capture()
        self.context.learner.change_settings(camera=device)
        self.context.devices.start_camera()

    def _show_status(self) -> None:
        camera = self.context.devices.camera
        if self._is_previewing and camera.active_camera:
            is_status_ok = camera.status == Status.FINE
            default_text = (
                self.tr("That looks good.") if is_status_ok else self.tr("The camera is starting…")
            )
            self._status.setText(camera.get_hint() or default_text)
            announce_text(self, self._status.text())
