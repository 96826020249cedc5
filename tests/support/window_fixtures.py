import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QLocale, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from desktop.app.bootstrap import create_services
from desktop.app.main import create_main_window
from desktop.common.clock import SystemClock
from desktop.config import data_directory, load_machine_config
from desktop.storage.maintenance.managed_store import ManagedStore
from desktop.ui.devices.sound import Sound
from desktop.ui.devices.voice import Voice
from tests.support.paths import CHECKOUT
from tests.support.window_driver import TIMEOUT_MS, WindowDriver

if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def _isolate_from_host(request, monkeypatch):
    """Make window tests independent of the host by stubbing the audio devices, the system locale
    and the session seed. Speech uses Qt's mock engine, which has only an English voice.
    """
    if "qapp" not in request.fixturenames:
        return
    monkeypatch.setattr(Voice, "ENGINE", "mock")
    # Prevent `Sound` from connecting to the host's sound server. The tests of real playback, in
    # test_sound.py, start a private server.
    monkeypatch.setattr(Sound, "_devices", None)
    monkeypatch.setattr("desktop.ui.devices.sound._has_alsa_output", lambda: True)
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("en_US"))
    monkeypatch.setattr("desktop.session.factory.secrets.randbits", lambda bits: 1)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


def show_window(qtbot, window):
    qtbot.addWidget(window)
    with qtbot.waitExposed(window, timeout=TIMEOUT_MS):
        window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow, timeout=TIMEOUT_MS)
    return window


@pytest.fixture
def set_dialog_path(monkeypatch):
    """Return a function that sets the path that file dialogs return."""

    def set_path(path):
        def type_name(dialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            return True

        monkeypatch.setattr(QFileDialog, "exec", type_name)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))

    return set_path


@pytest.fixture
def launch_app(qtbot):
    """Return a function that closes the previous window, opens a new one and returns its driver."""
    windows = []

    def close_windows():
        for window in windows:
            if window.isVisible():
                window.close()
            window.services.close()
        # Process deferred page deletions now. If Python garbage-collects a window while Qt is
        # deleting its pages, they are freed twice.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        windows.clear()

    def launch_window(camera="off", course=None):
        close_windows()
        services = create_services(
            ManagedStore(
                data_directory.get_data_directory(), load_machine_config(), SystemClock().now
            )
        )
        windows.append(show_window(qtbot, create_main_window(services, camera, course)))
        return WindowDriver(qtbot, windows[0])

    yield launch_window
    close_windows()


@pytest.fixture
def window(launch_app):
    return launch_app().window


@pytest.fixture
def window_driver(launch_app):
    """Return a `WindowDriver` on the home page of a new learner named Ana."""
    student = launch_app()
    student.sign_up()
    return student


@pytest.fixture(scope="session")
def face_video(tmp_path_factory):
    """A test video, created in a subprocess because the UI process must not import OpenCV."""
    video = tmp_path_factory.mktemp("camera") / "portrait.avi"
    command = [sys.executable, "-m", "tests.support.video_fixtures", video]
    subprocess.run(command, check=True, cwd=CHECKOUT)
    return video
