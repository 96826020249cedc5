"""Creates the application and its main window, and runs the event loop."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import (
    QLoggingCategory,
    QMessageLogContext,
    Qt,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from desktop.app.main_window import MainWindow
from desktop.app.startup import open_store, provision_from_config
from desktop.common.clock import SystemClock
from desktop.features.profiles.ui.profiles_page import ProfilesPage
from desktop.session import Services
from desktop.storage.store import Store
from desktop.ui.theme.theme import MIN_WINDOW_SIZE
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from desktop.session.simulated_player import Demo
    from desktop.ui.devices.camera import CameraSource


def create_main_window(
    services: Services, camera: CameraSource = None, course: str | None = None
) -> MainWindow:
    """Return a window on the login page. The course with id `course` opens after sign-in.

    Raises UserError if `course` is not offered.
    """
    window = MainWindow(services, camera)
    provision_from_config(window)
    if course is not None:
        course_ids = [offered.id for offered in services.courses.list_courses()]
        if course not in course_ids:
            raise UserError(f"There is no course {course!r}. There are: {', '.join(course_ids)}.")
    window.push_page(
        ProfilesPage(window.context, window.features.login, window.router.slots, course)
    )
    return window


def create_study_window(
    services: Services, camera: CameraSource, study: Path, pilot: bool
) -> MainWindow:
    """Return a window that only signs in participants of the study file `study`."""
    from desktop.features.study.design import read_study
    from desktop.features.study.ui.participant_login import ParticipantLoginPage

    window = MainWindow(services, camera)
    provision_from_config(window)
    design = read_study(study, services.courses.library)
    window.push_page(ParticipantLoginPage(window.context, window.features.studies, design, pilot))
    return window


def install_exception_hook(window: MainWindow) -> None:
    """Set `sys.excepthook` to show an error page in `window`. PySide also passes exceptions raised
    in Qt slots to `sys.excepthook`.
    """

    def handle_exception(
        error_type: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        from desktop.app.error_page import show_error_page

        show_error_page(window.context, error)

    sys.excepthook = handle_exception


def run_application(
    create_services: Callable[[Store], Services], create_window: Callable[[Services], MainWindow]
) -> int:
    """Open the store, call `create_services` and `create_window`, and return the exit status."""
    application = _create_application()
    if (store := open_store(SystemClock().now)) is None:
        return 1
    with store:
        window = create_window(create_services(store))
        install_exception_hook(window)
        _show_window(window)
        # `gc.freeze` excludes the objects created at start-up from garbage collection, because
        # scanning them would increase input latency.
        gc.freeze()
        gc.enable()
        QTimer.singleShot(250, window.services.sessions.preload_modules)
        return application.exec()


def run_demo(demo: Demo) -> int:
    """Play `demo` in a window. Return 0 if the simulated learner passes, otherwise 1."""
    from desktop.features.lesson.ui.demo_page import DemoPage

    application = _create_application()
    window = MainWindow(demo.services, "off")
    window.context.learner.set_profile(demo.profile)
    screen = DemoPage(window.context, demo)
    window.push_page(screen)

    def abort_demo(
        error_type: type[BaseException], error: BaseException, traceback: TracebackType | None
    ) -> None:
        sys.__excepthook__(error_type, error, traceback)
        window.close()

    sys.excepthook = abort_demo
    _show_window(window)
    application.exec()
    return 0 if screen.has_passed else 1


def _create_application() -> QApplication:
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    default_handler = qInstallMessageHandler(_handle_startup_message)
    application = QApplication(["keenly", "-style", "Fusion"])
    qInstallMessageHandler(default_handler)
    application.setApplicationName("Keenly")
    application.setDesktopFileName("keenly")
    # Python signal handlers do not run in Qt's event loop. Every response is already stored, so
    # SIGINT may terminate the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application


def _handle_startup_message(message_type: QtMsgType, _: QMessageLogContext, message: str) -> None:
    """Print the Qt log `message` to stderr. If `message_type` is fatal, print troubleshooting
    advice instead and exit with status 1 before Qt aborts the process.
    """
    if message_type != QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr)
        return
    print(
        "keenly: The window cannot open: the display does not answer, or a library is missing.\n"
        "`keenly doctor` says which. Every command but `demo` works without a display.",
        file=sys.stderr,
        flush=True,
    )
    os._exit(1)


def _show_window(window: MainWindow) -> None:
    available_size = window.screen().availableSize()
    window.resize((available_size * 0.8).expandedTo(MIN_WINDOW_SIZE).boundedTo(available_size))
    if window.services.machine_config.full_screen:
        window.setWindowState(Qt.WindowState.WindowFullScreen)
    elif available_size.height() < MIN_WINDOW_SIZE.height() * 1.3:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
