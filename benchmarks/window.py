"""The window's latency and resource use: `python -m benchmarks.window [VIDEO]`.

It needs a display, or `xvfb-run -a`. VIDEO, if given, is the camera source while answers are timed.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from threading import Event
from typing import NamedTuple

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop.app.bootstrap import open_services
from desktop.app.main_window import MainWindow
from desktop.features.lesson.ui.lesson_page import LessonPage
from desktop.session.view_states import QuestionState, ResultState
from desktop.storage.repositories.profiles import PICTURES
from desktop.ui.routes import HomeRoute, LessonRoute, SessionRoute

LAUNCH_COUNT = 11
INPUT_COUNT = 600
IDLE_SECONDS = 20
REPORT_CPU = """
import atexit, time
report_cpu = atexit.register(lambda: print(time.process_time(), flush=True))
"""
# `UNTIL_DRAWN` is prepended to `BASELINE_PROGRAM` and `KEENLY_PROGRAM`. It replaces
# `QApplication.exec`, so that the process exits as soon as its window is painted.
UNTIL_DRAWN = """
import os
from PySide6.QtWidgets import QApplication
def until_drawn(_):
    while not any(window.isExposed() for window in QApplication.topLevelWindows()):
        QApplication.processEvents()
    QApplication.processEvents()
    report_cpu()
    os._exit(0)
QApplication.exec = until_drawn
"""
BASELINE_PROGRAM = """
from PySide6.QtWidgets import QLabel
application = QApplication([])
label = QLabel("Hello")
label.resize(1024, 600)
label.show()
application.exec()
"""
KEENLY_PROGRAM = """
from desktop.cli import main
main()
"""


class Cost(NamedTuple):
    wall: float
    cpu: float


def measure_program(program: str, *arguments: str) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, "-c", REPORT_CPU + program, *arguments]
    run = subprocess.run(command, check=True, capture_output=True, text=True)
    return Cost(time.perf_counter() - start, float(run.stdout.split()[-1]))


def print_comparison(
    label: str,
    measure_keenly: Callable[[], Cost],
    baseline_name: str,
    measure_baseline: Callable[[], Cost],
) -> None:
    """Print the ratio of the median times of `measure_keenly` and `measure_baseline` over
    `LAUNCH_COUNT` interleaved runs. An initial run, which compiles bytecode, is discarded.
    """
    timings = [(*measure_keenly(), *measure_baseline()) for _ in range(LAUNCH_COUNT + 1)][1:]
    wall, cpu, other_wall, other_cpu = map(statistics.median, zip(*timings, strict=True))
    print(
        f"{label}: {wall / other_wall:.2f} times {baseline_name} ({1000 * wall:.0f} ms); "
        f"in CPU time {cpu / other_cpu:.2f} times ({1000 * cpu:.0f} ms)"
    )


def report_launch(label: str, directory: Path, *options: str, first: bool = False) -> None:
    def measure_launch() -> Cost:
        if first:
            shutil.rmtree(directory, ignore_errors=True)
        return measure_program(UNTIL_DRAWN + KEENLY_PROGRAM, *options)

    print_comparison(
        f"launch, {label}",
        measure_launch,
        "a bare window",
        partial(measure_program, UNTIL_DRAWN + BASELINE_PROGRAM),
    )


def run_event_loop(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def open_lesson(window: MainWindow, number: int) -> LessonPage:
    course = window.services.courses.get_course("spanish")
    runner = window.services.sessions.start_session(
        window.context.learner.profile, course, course.lessons[number].id
    )
    window.push_page(SessionRoute(runner))
    lesson = window.current_page
    assert isinstance(lesson, LessonPage)
    run_event_loop(0.2)
    return lesson


def get_correct_key(lesson: LessonPage) -> Qt.Key:
    """Return the number key of the correct choice, or Enter outside a question."""
    runner = lesson.runner
    is_question = isinstance(runner.screen, QuestionState)
    return (
        Qt.Key(Qt.Key.Key_1 + runner.question.correct_index) if is_question else Qt.Key.Key_Return
    )


def measure_answer(window: MainWindow, lesson: LessonPage) -> Cost:
    """Return the wall-clock and CPU seconds from a key press on `lesson` to the next paint of
    `window`, including the database commit and the selection of the next step.
    """
    runner, key, drawn = lesson.runner, get_correct_key(lesson), Event()
    before, runner.on_paint = runner.screen, drawn.set
    start, cpu = time.perf_counter(), time.thread_time()
    QTest.keyClick(window.windowHandle(), key)
    assert runner.screen is not before, f"{key} did nothing on {before}"
    while not drawn.is_set():
        QApplication.processEvents()
    return Cost(time.perf_counter() - start, time.thread_time() - cpu)


def report_answers(window: MainWindow) -> None:
    costs: list[Cost] = []
    lessons = 0
    while len(costs) < INPUT_COUNT:
        lesson = open_lesson(window, lessons := lessons + 1)
        run_event_loop(3 if window.context.devices.camera.active_camera else 0)
        while not isinstance(lesson.runner.screen, ResultState):
            costs.append(measure_answer(window, lesson))
            run_event_loop(0.05)
        window.pop_page()
    wall, cpu = (statistics.quantiles(values, n=100) for values in zip(*costs, strict=True))
    camera_state = "on" if window.context.learner.profile.consent else "off"
    print(
        f"answer to next screen, camera {camera_state}: "
        f"median {1000 * wall[49]:.0f} ms, 99th percentile {1000 * wall[98]:.0f} ms; "
        f"in CPU time {1000 * cpu[49]:.0f} and {1000 * cpu[98]:.0f} ms"
    )


def report_voice(window: MainWindow) -> None:
    """Print the time to open a lesson in `window` in the worst case, in which the text-to-speech
    voices have not been enumerated yet.
    """
    course = window.services.courses.get_course("spanish")
    window.services.sessions.preload_modules()
    timings = [Cost(time.perf_counter(), time.thread_time())]
    window.push_page(LessonRoute(course, course.lessons[-1].id))
    while len(timings) == 1 or not isinstance(window.current_page, LessonPage):
        run_event_loop(0.005)
        timings.append(Cost(time.perf_counter(), time.thread_time()))
    max_blocked_seconds = max(later.wall - earlier.wall for earlier, later in pairwise(timings))
    print(
        f"first spoken lesson: {timings[-1].wall - timings[0].wall:.2f} s, "
        f"with the event loop blocked for at most {max_blocked_seconds:.2f} s; "
        f"{timings[-1].cpu - timings[0].cpu:.2f} s of CPU on its thread"
    )
    window.pop_page()


def report_idle(window: MainWindow) -> None:
    open_lesson(window, 0)
    run_event_loop(1)
    start = time.process_time()
    run_event_loop(IDLE_SECONDS)
    cpu_fraction = (time.process_time() - start) / IDLE_SECONDS
    megabytes = psutil.Process().memory_info().rss / 1e6
    print(f"idle lesson, camera off: {cpu_fraction:.2%} of a core, {megabytes:.0f} MB")
    window.pop_page()


def add_profiles(count: int) -> None:
    with open_services() as services, services.store.open_transaction():
        for number in range(count):
            services.profiles.create_profile(f"Pupil {number}", PICTURES[number % len(PICTURES)])


def report_starts(directory: Path) -> None:
    # Enable the bytecode cache, as in an installed copy, regardless of the shell's setting.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(directory.with_name("compiled"))
    os.environ["KEENLY_DATA"] = str(directory)
    numpy = partial(measure_program, "import numpy")
    print_comparison(
        "keenly --help",
        partial(measure_program, KEENLY_PROGRAM, "--help"),
        "importing numpy",
        numpy,
    )
    report_launch("the very first", directory, first=True)
    add_profiles(1)
    report_launch("one profile", directory)
    add_profiles(29)
    report_launch("30 profiles", directory)
    add_profiles(270)
    report_launch("300 profiles", directory)
    report_launch("300 profiles and an option", directory, "--camera", "off")
    (lab := directory.with_name("lab.toml")).write_text("courses = ['spanish']\nsound = false\n")
    os.environ["KEENLY_LAB"] = str(lab)
    report_launch("300 profiles in a managed lab", directory)
    del os.environ["KEENLY_LAB"]


def report_lessons(directory: Path, video: Path | None) -> None:
    application = QApplication([])
    with open_services(directory) as services:
        window = MainWindow(services, video or "off")
        window.context.learner.set_profile(services.profiles.create_profile("Ben", "🐼"))
        window.push_page(HomeRoute())
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        window.context.learner.set_consent(False)
        report_voice(window)
        report_idle(window)
        window.context.learner.set_consent(video is not None)
        report_answers(window)
        window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        report_starts(Path(scratch) / "starts")
        report_lessons(Path(scratch) / "lessons", Path(sys.argv[1]) if sys.argv[1:] else None)
