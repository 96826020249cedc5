"""Compares the app's latency on a store with one year of sessions and on a nearly empty store.

Usage: `python -m benchmarks.faults.year [EVENTS]`. It needs a display, or `xvfb-run -a`. Runs are
interleaved, so that system load affects both stores equally.
"""

import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.window import KEENLY_PROGRAM, UNTIL_DRAWN, measure_program
from desktop.app.bootstrap import create_services, open_services
from desktop.common.clock import SimulatedClock, Span, SystemClock
from desktop.config import MachineConfig
from desktop.config.data_directory import STORE_NAME
from desktop.session import Services
from desktop.session.simulated_player import SimulatedPlayer
from desktop.session.view_states import ResultState
from desktop.storage.backups import list_backups
from desktop.storage.maintenance.managed_store import ManagedStore
from desktop.storage.store import format_timestamp
from perception import Reading, State
from resources import TEN_WORDS
from teacher.simulation import sample_learner

LEARNER_COUNT = 500
ROUND_COUNT = 9


class ConstantCamera:
    def get_reading(self, *spans: Span) -> Reading:
        return Reading(0.8123, 0.97, State.ON_SCREEN)

    def note_input(self, typing: bool = False) -> None:
        pass


def open_app(directory: Path, lab: MachineConfig | None = None) -> Services:
    return create_services(
        ManagedStore(directory, lab or MachineConfig(), SystemClock().now), SimulatedClock()
    )


def take_lesson(services: Services) -> Iterator[float]:
    """Simulate one lesson on `services`, and yield the wall-clock seconds to process each input,
    including the database commit.
    """
    assert isinstance(services.clock, SimulatedClock)
    profile = services.profiles.set_consent(services.profiles.create_profile("Student", "🦊"), True)
    course = services.courses.get_course(TEN_WORDS)
    runner = services.sessions.start_session(profile, course, course.lessons[0].id, seed=0)
    runner.set_camera(ConstantCamera())
    player = SimulatedPlayer(runner, sample_learner(runner.lesson, np.random.default_rng(0)))
    while not isinstance(runner.screen, ResultState):
        runner.record_paint()
        seconds, move = player.choose_input()
        services.clock.advance(seconds)
        start_time = time.perf_counter()
        move.apply_to_runner(runner)
        yield time.perf_counter() - start_time


def populate_store(directory: Path, events: int) -> None:
    """Copy the only session of the store in `directory` across `LEARNER_COUNT` learners and 365
    days, until the copies contain at least `events` events.
    """
    with open_services(directory) as services, services.store.open_transaction():
        store = services.store
        store.execute("PRAGMA cache_size = -400000")
        (session,) = store.fetch_dicts("SELECT * FROM sittings")
        learners = [
            services.profiles.create_profile(f"Learner {n}", "🐼").id for n in range(LEARNER_COUNT)
        ]
        copies = []
        for table in ("events", "readings", "beliefs", "estimates"):
            columns = list(store.fetch_dicts(f"SELECT * FROM {table}")[0])[1:]
            store.execute(f"CREATE TEMP TABLE one_{table} AS SELECT * FROM {table}")
            copies.append(f"INSERT INTO {table} SELECT ?, {', '.join(columns)} FROM one_{table}")
        count = -(-events // store.fetch_value("SELECT count(*) FROM events"))
        for n in range(count):
            key, learner, number = (
                uuid.uuid4().hex,
                learners[n % LEARNER_COUNT],
                n // LEARNER_COUNT + 1,
            )
            start_time = services.clock.now() - timedelta(365 * (1 - n / count))
            started, day = format_timestamp(start_time), start_time.date().isoformat()
            overrides = {
                "id": key,
                "learner": learner,
                "number": number,
                "started": started,
                "day": day,
            }
            store.insert_row("sittings", session | overrides)
            for sql in copies:
                store.execute(sql, (key,))
            store.execute("INSERT INTO activity VALUES (?, ?, ?, 180)", (learner, day, key))
            for word in range(number * 10, number * 10 + 10):
                card, due = (learner, "spanish", word), "2099-01-01"
                store.execute("INSERT INTO cards VALUES (?, ?, ?, 900, ?, ?, 1)", (*card, day, due))
                review = (*card, key, started, day)
                store.execute("INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, 3, 0)", review)


def measure_launch(directory: Path) -> float:
    """Return the CPU seconds from process start to the first paint."""
    os.environ["KEENLY_DATA"] = str(directory)
    return measure_program(UNTIL_DRAWN + KEENLY_PROGRAM).cpu


def measure_login(services: Services) -> float:
    """Return the CPU seconds of the queries from login to the start of a lesson."""
    profile = services.profiles.list_profiles()[0]
    start_time = time.thread_time()
    services.courses.get_home_summary(profile)
    for course in services.courses.list_courses():
        services.courses.get_progress(profile, course)
    course = services.courses.get_course(TEN_WORDS)
    services.sessions.start_session(profile, course, course.lessons[0].id, seed=0)
    return time.thread_time() - start_time


def print_comparison(name: str, pairs: list[tuple[float, float]], tail: bool = False) -> None:
    empty, full = (
        quantiles(side, n=100)[-1] if tail else median(side) for side in zip(*pairs, strict=True)
    )
    print(f"{name}: {empty * 1e3:.1f} ms empty, {full * 1e3:.1f} ms full, {full / empty:.2f}x")


def print_duration(name: str, task: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    task()
    print(f"{name}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU")


def main(events: int = 2_000_000) -> None:
    with TemporaryDirectory() as temporary_directory:
        empty, full = Path(temporary_directory, "empty"), Path(temporary_directory, "full")
        with open_services(empty, clock=SimulatedClock()) as services:
            list(take_lesson(services))
        populate_store(Path(shutil.copytree(empty, full)), events)
        print(f"{events:,} events, {(full / STORE_NAME).stat().st_size / 1e6:.0f} MB")
        print_comparison(
            "launch, CPU",
            [(measure_launch(empty), measure_launch(full)) for _ in range(ROUND_COUNT)],
        )
        with open_app(empty) as small, open_app(full) as large:
            during: list[tuple[float, float]] = []
            after: list[tuple[float, float]] = []
            start_time = time.perf_counter()
            while not list_backups(large.store.path):
                during += zip(take_lesson(small), take_lesson(large), strict=True)
            print(
                f"the day's backup was done {time.perf_counter() - start_time:.0f} s after opening"
            )
            for _ in range(ROUND_COUNT):
                after += zip(take_lesson(small), take_lesson(large), strict=True)
            for name, steps in (("step", after), ("step, until then", during)):
                print_comparison(f"{name}, median", steps)
                print_comparison(f"{name}, 99th percentile", steps, tail=True)
            print_comparison(
                "sitting down, CPU",
                [(measure_login(small), measure_login(large)) for _ in range(ROUND_COUNT)],
            )
            print_duration(
                "deleting a learner",
                lambda: large.profiles.delete_profile(large.profiles.list_profiles()[0]),
            )
        opened_services: list[Services] = []
        lab = MachineConfig(keep_readings_days=364)
        print_duration(
            "opening, with a day's readings to expire",
            lambda: opened_services.append(open_app(full, lab)),
        )
        print_duration("closing after that", opened_services[0].close)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
