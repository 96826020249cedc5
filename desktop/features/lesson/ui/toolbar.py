"""The lesson page's toolbar: pause, progress, camera, sound, preferences and beliefs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop.features.lesson.ui.host import LessonHost
from desktop.ui.components import CameraIndicator
from desktop.ui.routes import CameraRoute
from desktop.ui.widgets import Button, Column, Label, Meter, Row, announce_text


class Toolbar(QWidget):
    def __init__(self, host: LessonHost, title: str) -> None:
        super().__init__()
        self._context = context = host.context
        self.title = title
        self._status_label = Label(title, "strong")
        self.meter = Meter(self.tr("Progress towards passing"), colour="good")
        self.pause_button = Button(self.tr("Pause"), host.go_back, icon="pause", icon_only=True)
        self._camera_indicator = CameraIndicator(context)
        self._camera_button = Button(
            self.tr("Use the camera…"),
            lambda: context.navigator.push_page(
                CameraRoute(context.navigator.pop_page, host.runner.config)
            ),
            "quiet",
            "camera-off",
            icon_only=True,
        )
        self._mute_button = Button("", host.toggle_sound, icon_only=True)
        self.update_mute_button()
        self.belief_button = Button(
            self.tr("What the tutor thinks"),
            host.update_belief_panel,
            "quiet",
            "bulb",
            icon_only=True,
        )
        self.belief_button.setCheckable(True)
        if not context.machine_config.sound:
            self._mute_button.hide()
        if not host.runner.config.belief_panel:
            self.belief_button.hide()
        preference_buttons = host.create_preference_buttons(icon_only=True)
        buttons = (
            self._camera_indicator,
            self._camera_button,
            self._mute_button,
            *preference_buttons,
            self.belief_button,
        )
        for button in (self.pause_button, *buttons):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Enter still advances after a click.
        progress = Column(self._status_label, self.meter, gap=2, margin=(10, 4))
        self.setLayout(Row(self.pause_button, gap=2).add(progress, stretch=1).add(*buttons))

    def update_mute_button(self) -> None:
        """Set the mute button's label and icon from the learner's settings."""
        if self._context.learner.profile.settings.muted:
            self._mute_button.set_appearance(self.tr("Turn sound on"), "quiet", "mute")
        else:
            self._mute_button.set_appearance(self.tr("Turn sound off"), "quiet", "sound")

    def update_camera_status(self, *, is_allowed: bool) -> None:
        """Update the camera indicator and hint. Show the enable button only if `is_allowed`."""
        camera = self._context.devices.camera
        self._camera_indicator.setVisible(camera.active_camera is not None)
        self._camera_button.setVisible(is_allowed and not camera.active_camera)
        self._status_label.setText(camera.get_hint() or self.title)
        if camera.get_hint():
            announce_text(self, camera.get_hint())
