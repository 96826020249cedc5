"""Measures the CPU time and peak memory of `keenly export` and `keenly merge`, and compares the CPU
time with that of plain SQLite queries.

Usage: `python -m benchmarks.records [EVENTS]`. The store is filled with copies of simulated
sessions. A smaller run with EVENTS / 10 events also measures every other export format and `keenly
report`.
"""

import csv
import os
import sqlite3
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from desktop.config.data_directory import STORE_NAME
from desktop.export.codebook import EVENTS
from desktop.export.query import ExportFilter, ExportQuery
from desktop.export.registry import EXPORTERS
from desktop.storage.store import Store
from desktop.storage.tables import EVENT_TABLES, MERGED_TABLES
from desktop.sync.bundle import BUNDLE_SUFFIX, save_bundle
from desktop.sync.row_copying import attach_store, copy_rows

MACHINE_COUNT = 30
SESSIONS_PER_LEARNER = 20


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"

    def format_comparison(self, baseline_seconds: float) -> str:
        return f"{self}; plain {baseline_seconds:.2f} s; {self.seconds / baseline_seconds:.2f}x"


def measure_command(directory: Path, *arguments: object) -> Cost:
    """Run `keenly` with `arguments` on the data directory `directory`, and return its CPU seconds
    and peak memory, including interpreter start-up.
    """
    command = [sys.executable, "-m", "desktop.cli", *map(str, arguments)]
    before, peak = sum(os.times()[2:4]), 0
    process = psutil.Popen(
        command, env=os.environ | {"KEENLY_DATA": str(directory)}, stdout=DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.03)
    assert process.returncode == 0, command
    return Cost(sum(os.times()[2:4]) - before, peak / 1e6)


def measure_cpu_seconds(task: Callable[[], object]) -> float:
    start_time = time.process_time()
    task()
    return time.process_time() - start_time


def populate_store(
    directory: Path, sample: Path, events: int, sessions: int = SESSIONS_PER_LEARNER
) -> Path:
    with (
        Store(directory / STORE_NAME) as store,
        attach_store(store, sample),
        store.open_transaction(),
    ):
        store.execute("PRAGMA cache_size = -400000")
        for table in ("documents", "words"):
            copy_rows(store, table, "other", "main")
        originals = store.fetch_rows("SELECT id, learner FROM other.sittings")
        event_count = count = 0
        while event_count < events:
            old, original_learner = originals[count % len(originals)]
            if (number := count % sessions + 1) == 1:
                learner = uuid.uuid4().hex
                changed = {"id": f"'{learner}'", "pseudonym": f"'L{learner[:12]}'", "demo": "0"}
                copy_rows(
                    store, "learners", "other", "main", "id = ?", (original_learner,), changed
                )
            new, count = f"'{uuid.uuid4().hex}'", count + 1
            overrides = {"learner": f"'{learner}'", "number": str(number), "purpose": "'learning'"}
            copy_rows(store, "sittings", "other", "main", "id = ?", (old,), overrides | {"id": new})
            for table in (*EVENT_TABLES, "estimates", "activity"):
                changed = overrides | {"sitting": new}
                rows = copy_rows(store, table, "other", "main", "sitting = ?", (old,), changed)
                event_count += rows * (table == "events")
    return store.path


def measure_baseline_export(path: Path) -> float:
    """Copy the exported event rows of the store at `path` into one denormalized table, and return
    the CPU seconds to write that table as CSV.
    """
    with Store(path) as store, closing(sqlite3.connect(path.with_name("flat.db"))) as flat:
        flat.execute(f"CREATE TABLE flat ({', '.join(EVENTS.column_names)})")
        for rows in ExportQuery(store, ExportFilter()).iterate_batches(EVENTS):
            flat.executemany(
                f"INSERT INTO flat VALUES ({', '.join('?' * len(EVENTS.column_names))})", rows
            )
        flat.commit()
        with path.with_name("flat.csv").open("w", encoding="utf-8", newline="") as file:
            cursor = flat.execute("SELECT * FROM flat")
            return measure_cpu_seconds(partial(csv.writer(file).writerows, cursor))


def measure_baseline_merge(target: Path, sources: list[Path]) -> float:
    Store(target).close()

    def merge_sources() -> None:
        with closing(sqlite3.connect(target)) as connection:
            for source in sources:
                connection.execute("ATTACH ? AS other", (str(source),))
                with connection:
                    for table in MERGED_TABLES:
                        connection.execute(
                            f"INSERT OR IGNORE INTO {table} SELECT * FROM other.{table}"
                        )
                connection.execute("DETACH other")

    return measure_cpu_seconds(merge_sources)


def compare_merges(work_directory: Path, sources: list[Path]) -> None:
    for number, source in enumerate(sources):
        with Store(source) as store:
            save_bundle(store, work_directory / "stick" / f"{number}{BUNDLE_SUFFIX}")
    cost = measure_command(work_directory / "merged", "merge", work_directory / "stick")
    baseline_seconds = measure_baseline_merge(work_directory / "baseline.db", sources)
    print(f"  merge, files {len(sources)}: {cost.format_comparison(baseline_seconds)}")


def run_measurements(work_directory: Path, sample: Path, events: int, other_formats: bool) -> None:
    store_path = populate_store(work_directory / "whole", sample, events)
    print(f"{events:,} events, {store_path.stat().st_size / 1e6:.0f} MB")
    cost = measure_command(store_path.parent, "export", work_directory / "csv")
    print(f"  export: {cost.format_comparison(measure_baseline_export(store_path))}")
    compare_merges(work_directory / "one", [store_path])
    machine_stores = [
        populate_store(work_directory / str(number), sample, events // MACHINE_COUNT)
        for number in range(MACHINE_COUNT)
    ]
    compare_merges(work_directory / "many", machine_stores)
    if other_formats:
        for layout in list(EXPORTERS)[1:]:
            arguments = ("export", work_directory / layout, "--format", layout)
            print(f"  {layout}: {measure_command(store_path.parent, *arguments)}")
        cost = measure_command(store_path.parent, "report", "-o", work_directory / "report.html")
        print(f"  report: {cost}")


def main() -> None:
    events = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with TemporaryDirectory() as temporary_directory:
        study, sample = Path(temporary_directory, "study.toml"), Path(temporary_directory, "sample")
        measure_command(sample, "study", "--example", study)
        measure_command(sample, "study", study, "--simulate", "1-6")
        for size in (events // 10, events):
            with TemporaryDirectory(dir=temporary_directory) as work_directory:
                run_measurements(Path(work_directory), sample / STORE_NAME, size, size < events)


if __name__ == "__main__":
    main()
