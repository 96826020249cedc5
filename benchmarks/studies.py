"""CPU seconds of study commands and the gradebook: `python -m benchmarks.studies`."""

import shutil
import sqlite3
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path

from desktop.app.bootstrap import open_services
from desktop.cli.commands import app
from desktop.common.clock import SimulatedClock
from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.gradebook import list_assigned_lessons, read_gradebook
from desktop.features.classroom.result_sources import SourceCache
from desktop.features.classroom.submission import submit_results
from desktop.features.study.design import read_example, read_study
from desktop.features.study.simulation import simulate_participant
from desktop.session.lesson_selection import LessonSelection
from desktop.session.replay import replay_session
from desktop.storage.repositories.sessions import load_sessions

CLASS_SIZES = (30, 300)


def measure_cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    with redirect_stdout(StringIO()):
        job()
    return time.process_time() - start


def time_study(directory: Path) -> None:
    path = directory / "study.toml"
    path.write_text(read_example(), encoding="utf-8")
    for label, students in (("check", 0), ("check and estimate", 100)):
        arguments = ["study", str(path), "--students", str(students)]
        cost = measure_cpu_seconds(lambda: app(arguments, standalone_mode=False))  # noqa: B023
        print(f"keenly study, {label}: {cost:.2f}")
    with open_services(directory / "study", clock=SimulatedClock()) as services:
        study, store = read_study(path, services.courses.library), services.store
        with store.open_transaction():
            simulation_seconds = measure_cpu_seconds(
                lambda: [simulate_participant(services, study, number) for number in range(1, 21)]
            )
        sessions = load_sessions(store)
        differences: list[float] = []
        replay_seconds = measure_cpu_seconds(
            lambda: differences.extend(
                step.max_difference[0]
                for session in sessions
                for step in replay_session(store, session)
            )
        )
    print(
        f"replay of {len(sessions)} sittings, {len(differences):,} screens: {replay_seconds:.2f} "
        f"(teaching them: {simulation_seconds:.2f}); largest difference {max(differences):.0e}"
    )


def fill_shared_directory(directory: Path, shared: Path, students: int) -> None:
    """Submit `students` copies of one simulated session to `shared`, under distinct ids."""
    with open_services(directory / "study") as services:
        services.store.execute("PRAGMA foreign_keys = OFF")
        learner, session, course = services.store.fetch_rows(
            "SELECT learner, id, course FROM sittings"
        )[0]
        services.store.execute("UPDATE learners SET demo = 0, study = NULL")
        services.store.execute("UPDATE sittings SET purpose = 'learning', study = NULL")
        for number in range(students):
            new = f"{students:016x}{number:016x}"
            ids = {"learner": learner, "sitting": session, "new": new}
            with services.store.open_transaction():
                services.store.execute("UPDATE learners SET id = :new WHERE id = :learner", ids)
                services.store.execute(
                    "UPDATE sittings SET id = :new, learner = :new WHERE id = :sitting", ids
                )
                services.store.execute(
                    "UPDATE events SET sitting = :new WHERE sitting = :sitting", ids
                )
                services.store.execute("DELETE FROM consents")
            submit_results(services.store.path, new, shared, [course])
            learner = session = new


def read_baseline(shared: Path, scratch: Path) -> None:
    for path in shared.iterdir():
        with zipfile.ZipFile(path) as archive:
            copy = archive.extract("keenly.db", scratch)
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("SELECT * FROM events").fetchall()


def time_class(directory: Path, students: int) -> None:
    (shared := directory / "shared").mkdir()
    fill_shared_directory(directory, shared, students)
    with open_services(directory / "instructor") as services:
        assignment = Assignment("Week 1", LessonSelection("ten-words", ("ten-words",)))
        (topic,), sources = (
            list_assigned_lessons(assignment, services.courses.library),
            SourceCache(services.store.path),
        )

        def load_view() -> None:
            rows = read_gradebook(
                sources, services.courses.library, topic, shared, services.clock.now()
            ).rows
            assert sum(row.has_started for row in rows) == students

        baseline_seconds = measure_cpu_seconds(lambda: read_baseline(shared, directory))
        print(
            f"class of {students}: first view {measure_cpu_seconds(load_view):.3f} "
            f"(unzip and select only: {baseline_seconds:.3f}); "
            f"refresh {measure_cpu_seconds(load_view):.3f}"
        )
    shutil.rmtree(shared)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        time_study(Path(scratch))
        for students in CLASS_SIZES:
            time_class(Path(scratch), students)


if __name__ == "__main__":
    main()
