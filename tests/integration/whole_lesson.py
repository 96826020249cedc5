"""Runs `keenly` with a scripted student who consents to the camera and passes a lesson.

The first argument is the minimum number of seconds that the camera runs. The remaining arguments
are passed to `keenly`.
"""

import sys
import time

from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from desktop.app.main_window import MainWindow
from desktop.cli import main
from desktop.features.profiles.ui.camera_page import CameraPreview
from desktop.session.view_states import ResultState
from tests.support.window_driver import WindowDriver


def take_lesson(application, camera_seconds):
    [window] = [
        widget for widget in application.topLevelWidgets() if isinstance(widget, MainWindow)
    ]
    student = WindowDriver(QtBot(None), window)
    student.wait_until(window.isActiveWindow)
    student.sign_up()
    student.start_lesson()
    student.click_button("Yes, use the camera")
    [preview] = student.find_visible(CameraPreview)
    student.wait_until(lambda: not preview.image.isNull())
    deadline = time.monotonic() + camera_seconds
    student.click_button("Continue")
    while not window.services.profiles.has_readings(window.context.learner.profile):
        student.qtbot.wait(600)
        student.advance_step()
    student.qtbot.wait(max(1, round(1000 * (deadline - time.monotonic()))))
    student.advance_until(ResultState)
    window.close()
    return 0


if __name__ == "__main__":
    qt_api.set_qt_api("pyside6")
    seconds = float(sys.argv.pop(1))
    QApplication.exec = lambda application: take_lesson(application, seconds)
    main()
