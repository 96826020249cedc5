"""Memory of the app and the camera worker: `python -m benchmarks.perception_memory VIDEO`.

A simulated learner takes consecutive lessons in the window, while one worker process reads an hour
of the looped video without pacing. It needs a display, or `xvfb-run -a`.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop.app.bootstrap import open_services
from desktop.app.main_window import MainWindow
from desktop.common.clock import SimulatedClock
from desktop.features.lesson.ui.demo_page import DemoPage
from desktop.session.simulated_player import Demo
from perception import Camera, list_cameras

MINUTES = [5, 10, 20, 30, 40, 50, 60]


class PersistentDemoPage(DemoPage):
    def close_page(self) -> None:
        """Do nothing, so that the window stays open for the next lesson."""


def begin_lesson(window: MainWindow, video: Path, camera: Camera) -> DemoPage:
    demo = Demo(window.services, video)
    window.context.learner.set_profile(demo.profile)
    screen = PersistentDemoPage(window.context, demo)
    # Reuse `camera` for all lessons, because restarting its worker process would hide a memory
    # leak.
    demo.camera = camera
    demo.runner.set_camera(camera)
    return screen


def print_memory(minute: int) -> None:
    app = psutil.Process()
    app_megabytes = app.memory_info().rss / 1e6
    worker_megabytes = sum(child.memory_info().rss for child in app.children(recursive=True)) / 1e6
    print(
        f"  minute {minute}: window {app_megabytes:.0f} + camera {worker_megabytes:.0f} "
        f"= {app_megabytes + worker_megabytes:.0f}"
    )


def main() -> None:
    video, clock = Path(sys.argv[1]), SimulatedClock()
    application = QApplication([])
    list_cameras()  # Include the memory that the camera preview uses to enumerate devices.
    print("Resident megabytes (under 450, and flat):")
    with (
        TemporaryDirectory() as directory,
        open_services(Path(directory), clock=clock) as services,
        Camera(video, clock=clock.get_monotonic_time, stepped=True) as camera,
    ):
        window, start = MainWindow(services, "off"), clock.get_monotonic_time()
        window.push_page(screen := begin_lesson(window, video, camera))
        window.resize(1366, 768)
        window.show()
        for minute in MINUTES:
            while clock.get_monotonic_time() - start < 60 * minute:
                QTest.qWait(1)
                if screen.has_passed:
                    window.replace_page(screen := begin_lesson(window, video, camera))
            print_memory(minute)
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
