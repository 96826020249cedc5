"""The main window: it builds the `AppContext`, routes navigation and accepts dropped files."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication

from desktop.app.feature_services import FeatureServices
from desktop.app.routes import Router
from desktop.session import Services, Settings
from desktop.ui.context import AppContext, AssetLoader, CurrentLearner, Devices
from desktop.ui.navigation import Screen
from desktop.ui.routes import AddTomlFileRoute, ImportFilesRoute, Route
from desktop.ui.stack_window import StackWindow
from desktop.ui.tasks import TaskRunner

if TYPE_CHECKING:
    from desktop.ui.devices.camera import CameraSource


class MainWindow(StackWindow):
    def __init__(self, services: Services, camera: CameraSource = None) -> None:
        super().__init__()
        self.services = services
        learner = CurrentLearner(self, services.profiles, services.machine_config)
        self.context = AppContext(
            navigator=self,
            tasks=TaskRunner(self),
            learner=learner,
            devices=Devices(self, learner, camera if services.machine_config.camera else "off"),
            assets=AssetLoader(services.courses),
            profiles=services.profiles,
            courses=services.courses,
            sessions=services.sessions,
            clock=services.clock,
            machine_config=services.machine_config,
            directory=services.directory,
        )
        self.features = FeatureServices(self.context, services)
        self.router = Router(self.features)
        self.setAcceptDrops(True)
        self._apply_theme()
        learner.changed.connect(self._apply_theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def open_route(self, route: Route, show: Callable[[Screen], None]) -> None:
        self.router.open_route(route, show)

    def _apply_theme(self) -> None:
        learner = self.context.learner
        settings = learner.profile.settings if learner.is_signed_in else Settings()
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if settings.theme == "system" else settings.theme == "dark"
        self.set_theme(dark=dark, text_zoom=settings.text_scale)

    def _enter_current_page(self) -> None:
        if not self.current_page.shows_camera:
            self.context.devices.stop_camera()
        super()._enter_current_page()

    def _get_drop_route(self, event: QDropEvent) -> Route | None:
        """Return the route that handles the files of `event`, or None to reject them."""
        from desktop.ui.file_dialogs import get_dropped_files

        paths = get_dropped_files(event)
        if not paths or not self.current_page.accepts_dropped_files:
            return None
        if [path.suffix.lower() for path in paths] == [".toml"]:
            return AddTomlFileRoute(paths[0])
        return ImportFilesRoute(paths) if self.context.learner.is_signed_in else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._get_drop_route(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if route := self._get_drop_route(event):
            event.acceptProposedAction()
            self.push_page(route)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.devices.stop_camera()
        super().closeEvent(event)
        self.context.devices.close_voice()
        self.context.learner.signed_out.emit()
