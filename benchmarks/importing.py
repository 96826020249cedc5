"""Time the import of word lists: `python -m benchmarks.importing [PYTHON]`.

PYTHON is an interpreter with the `anki` package installed, which is timed for comparison.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import psutil
from PySide6.QtWidgets import QAbstractButton, QApplication

from desktop.app.bootstrap import open_services
from desktop.app.main_window import MainWindow
from desktop.ui.routes import CourseRoute, HomeRoute, ImportFilesRoute
from desktop.ui.tasks import TaskPage
from resources.importers.wordlist import MAX_WORDS
from tests.support import import_samples

SMALL_WORD_COUNT, LARGE_WORD_COUNT = 400, 20_000
REVIEWS_PER_WORD = 5
ANKI_SCRIPT = """
import sys, tempfile
from anki.collection import Collection, ImportCsvRequest
with tempfile.TemporaryDirectory() as folder:
    collection = Collection(folder + "/collection.anki2")
    metadata = collection.get_csv_metadata(sys.argv[1], None)
    collection.import_csv(ImportCsvRequest(path=sys.argv[1], metadata=metadata))
    assert collection.note_count() > 19_000
    collection.close()
"""


def generate_words(count: int) -> list[tuple[str, str]]:
    rng = Random(count)

    def generate_word() -> str:
        return "".join(rng.choices("bdfgklmnñprstvzaeiouáé", k=rng.randint(4, 11)))

    return [
        (generate_word(), " ".join(generate_word() for _ in range(rng.randint(1, 3))))
        for _ in range(count)
    ]


def write_list(directory: Path, count: int) -> Path:
    path = directory / f"{count}.csv"
    path.write_text(
        "".join(f"{word},{meaning}\n" for word, meaning in generate_words(count)), "utf-8"
    )
    return path


def write_other_formats(directory: Path) -> list[Path]:
    rows = generate_words(LARGE_WORD_COUNT)
    reviews = [
        (note, 1_700_000_000_000 + review_index**2 * 86_400_000 + note, 3, 1, 2500)
        for note in range(1, LARGE_WORD_COUNT + 1)
        for review_index in range(REVIEWS_PER_WORD)
    ]
    return [
        import_samples.write_xlsx(directory / f"{LARGE_WORD_COUNT}.xlsx", {"Words": rows}),
        import_samples.write_ods(directory / f"{LARGE_WORD_COUNT}.ods", rows),
        import_samples.write_apkg(directory / f"{LARGE_WORD_COUNT}.apkg", rows, reviews=reviews),
    ]


def measure_seconds(task: Callable[[], object]) -> tuple[float, float]:
    """Run `task`, and return its CPU seconds (including child processes) and wall-clock seconds."""
    cpu, start = sum(psutil.Process().cpu_times()[:4]), time.perf_counter()
    task()
    return sum(psutil.Process().cpu_times()[:4]) - cpu, time.perf_counter() - start


def report_timing(label: str, task: Callable[[], object], run_count: int = 1) -> None:
    cpu, wall = map(
        statistics.median, zip(*(measure_seconds(task) for _ in range(run_count)), strict=True)
    )
    print(f"{label}: {cpu:.2f} s CPU, {wall:.2f} s by the clock")


def run_import(path: Path, should_succeed: bool = True) -> None:
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "desktop.cli", "import", str(path)]
        run = subprocess.run(command, capture_output=True, env=os.environ | {"KEENLY_DATA": data})
    assert (run.returncode == 0) == should_succeed, run.stderr


def wait_until_idle(window: MainWindow) -> None:
    while isinstance(window.current_page, TaskPage):
        time.sleep(0.005)
        QApplication.processEvents()
    QApplication.processEvents()
    window.repaint()


def click_button(window: MainWindow, name: str) -> None:
    buttons = window.current_page.findChildren(QAbstractButton)
    next(b for b in buttons if b.accessibleName() == name and b.isVisible()).click()
    wait_until_idle(window)


def report_window(paths: list[Path]) -> None:
    with open_services() as services:
        window = MainWindow(services, "off")
        window.context.learner.set_profile(services.profiles.create_profile("Ana", "🦊"))
        window.context.learner.set_language("en")
        window.push_page(HomeRoute())
        window.show()

        def open_preview(path: Path) -> None:
            window.push_page(ImportFilesRoute([path]))
            wait_until_idle(window)

        def measure_opening_seconds(course_id: str) -> float:
            window.pop_to_root()
            wait_until_idle(window)
            start = time.process_time()
            window.push_page(CourseRoute(course_id))
            wait_until_idle(window)
            course, profile = services.courses.get_course(course_id), window.context.learner.profile
            services.sessions.start_session(profile, course, course.lessons[0].id)
            return time.process_time() - start

        for path in paths:
            report_timing(f"window, {path.name}, to the preview", partial(open_preview, path))
            report_timing(
                f"window, {path.name}, adding", partial(click_button, window, "Add this course")
            )
        ids = {course.get_title(): course.id for course in services.courses.list_courses()}
        pairs = [
            [
                measure_opening_seconds(ids[str(size)])
                for size in (SMALL_WORD_COUNT, LARGE_WORD_COUNT)
            ]
            for _ in range(9)
        ]
        small, large = (
            1000 * statistics.median(durations) for durations in zip(*pairs, strict=True)
        )
        print(
            f"course page and first lesson: {SMALL_WORD_COUNT} words {small:.0f} ms, "
            f"{LARGE_WORD_COUNT} {large:.0f} ms"
        )
        report_timing(f"editor, {LARGE_WORD_COUNT} words", partial(click_button, window, "Edit"))
        window.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary_name:
        directory = Path(temporary_name)
        os.environ["KEENLY_DATA"] = str(directory / "data")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        small, large = (
            write_list(directory, SMALL_WORD_COUNT),
            write_list(directory, LARGE_WORD_COUNT),
        )
        others = write_other_formats(directory)
        for path in (small, large, *others):
            report_timing(f"keenly import {path.name}", partial(run_import, path), run_count=3)
        for python in sys.argv[1:]:
            anki = partial(subprocess.run, [python, "-c", ANKI_SCRIPT, large], check=True)
            report_timing(f"Anki's library, {large.name}", anki, run_count=3)
        report_timing(
            f"keenly import, {MAX_WORDS} words",
            partial(run_import, write_list(directory, MAX_WORDS)),
        )
        too_many = write_list(directory, 3 * MAX_WORDS)
        report_timing(
            f"refusing {too_many.name}", partial(run_import, too_many, should_succeed=False)
        )
        application = QApplication([])
        application.setStyle("Fusion")
        report_window([small, large, others[-1]])


if __name__ == "__main__":
    main()
