"""Compares the CPU time of each job in `JOBS` at a typical input size and at ten times that size.

Usage: `python -m benchmarks.scaling [PREFIX ...]`, where PREFIX selects jobs by name. Jobs run
in-process after a warm-up, because interpreter start-up would lower the ratio of the two times.
Each time is the minimum of `RUN_COUNT` runs, and includes child processes.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from io import StringIO
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil
from matplotlib import cbook

from benchmarks.importing import generate_words, write_list
from benchmarks.records import populate_store
from benchmarks.studies import fill_shared_directory
from desktop.app.bootstrap import open_services
from desktop.cli.commands import app
from desktop.config.data_directory import STORE_NAME
from desktop.export.registry import EXPORTERS
from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.gradebook import list_assigned_lessons, read_gradebook
from desktop.features.classroom.result_sources import SourceCache
from desktop.session.lesson_selection import LessonSelection
from desktop.storage.erasure import erase_readings
from desktop.storage.store import Store
from desktop.sync.bundle import BUNDLE_SUFFIX, save_bundle
from resources.library.draft import Draft, DraftItem, DraftLesson, make_entry
from tests.support import import_samples

MAX_RATIO = 12
RUN_COUNT = 3
# A `Run` executes one job. Its `Path` argument is an empty output directory.
Run = Callable[[Path], object]


class Job(NamedTuple):
    name: str
    unit: str
    size: int
    prepare: Callable[[Path, int], Run]


def run_command(data: Path, *words: object) -> None:
    os.environ["KEENLY_DATA"] = str(data)
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as stderr:
        failed = app(list(map(str, words)), standalone_mode=False)
    assert not failed, stderr.getvalue()


@cache
def _create_sample_store(scratch: Path) -> Path:
    run_command(directory := scratch / "sample", "study", "--example", scratch / "study.toml")
    run_command(directory, "study", scratch / "study.toml", "--simulate", "1-6")
    return directory / STORE_NAME


def _create_store(directory: Path, events: int, name: str = "log") -> Path:
    return populate_store(directory / name, _create_sample_store(directory.parent), events)


def prepare_import(suffix: str, directory: Path, words: int) -> Run:
    path, rows = directory / f"words.{suffix}", generate_words(words)
    if suffix == "xlsx":
        import_samples.write_xlsx(path, {"Words": rows})
    elif suffix == "apkg":
        import_samples.write_apkg(path, rows)
    else:
        path = write_list(directory, words)
    return lambda out: run_command(out, "import", path)


def prepare_export(layout: str, directory: Path, events: int) -> Run:
    data = _create_store(directory, events).parent
    return lambda out: run_command(data, "export", out / "export", "--format", layout)


def prepare_report(directory: Path, events: int) -> Run:
    data = _create_store(directory, events).parent
    return lambda out: run_command(data, "report", "-o", out / "report.html")


def prepare_single_learner(command: str, directory: Path, events: int) -> Run:
    data = populate_store(
        directory, _create_sample_store(directory.parent), events, sessions=events
    ).parent
    words = {"export": ("export",), "report": ("report", "-o")}[command]
    return lambda out: run_command(data, *words, out / "out.html")


def prepare_replay(directory: Path, events: int) -> Run:
    data = _create_store(directory, events).parent
    return lambda _: run_command(data, "replay")


def prepare_merge(directory: Path, files: int, events: int) -> Run:
    """Create `files` bundle files of `events` events each in `directory`, and return a `Run` that
    merges them. In every fifth bundle, one learner's camera readings are erased.
    """
    for number in range(files):
        with Store(_create_store(directory, events, str(number))) as store:
            if number % 5 == 4:
                learner = store.fetch_value("SELECT id FROM learners")
                erase_readings(store, learner, datetime.now(UTC) + timedelta(400))
            save_bundle(store, directory / "stick" / f"{number}{BUNDLE_SUFFIX}")
    return lambda out: run_command(out, "merge", directory / "stick")


def prepare_prediction(directory: Path, learners: int, trials: int) -> Run:
    """Write a CSV file with `trials` trials for each of `learners` learners, and return a `Run`
    that calls `keenly predict` on it.
    """
    rng, lines = Random(0), ["learner,session,time,word,action,correct,choices"]
    for learner in range(learners):
        for trial in range(trials):
            session, index = divmod(trial, 100)
            action = "teach,," if index < 10 else f"ask,{int(rng.random() < 0.8)},4"
            lines.append(f"p{learner},s{session},{5 * index},w{session}x{index % 10},{action}")
    (path := directory / "trials.csv").write_text("\n".join(lines))
    return lambda out: run_command(out, "predict", path, "-o", out / "out.csv")


def prepare_enrolment(directory: Path, students: int) -> Run:
    rows = (
        f"{first} {last},{n // 30}B\n" for n, (first, last) in enumerate(generate_words(students))
    )
    (path := directory / "class.csv").write_text("Name,Class\n" + "".join(rows), "utf-8")
    return lambda out: run_command(out, "lab", "class-list", path)


def prepare_gradebook(directory: Path, students: int) -> Run:
    shutil.copytree(_create_sample_store(directory.parent).parent, directory / "study")
    (shared := directory / "shared").mkdir()
    fill_shared_directory(directory, shared, students)
    assignment = Assignment("Week 1", LessonSelection("ten-words", ("ten-words",)))

    def load_view(out: Path) -> None:
        with open_services(out) as services:
            (topic,), sources = (
                list_assigned_lessons(assignment, services.courses.library),
                SourceCache(services.store.path),
            )
            gradebook = read_gradebook(
                sources, services.courses.library, topic, shared, services.clock.now()
            )
        assert len(gradebook.rows) == students

    return load_view


def prepare_home_page(days: int, directory: Path, words: int) -> Run:
    """Create a store in `directory` with `words` review cards whose last review is dated `days`
    days from now, and return a `Run` that executes the home page's queries.
    """
    lessons = [DraftLesson(f"l{n}", f"Part {n}") for n in range(words // 10)]
    items = [
        DraftItem(make_entry(f"w{n}", word, meaning, ""), lessons[n // 10])
        for n, (word, meaning) in enumerate(generate_words(words))
    ]
    with open_services(directory) as services:
        course = services.courses.library.save_course(
            Draft("list-0123abcd", "List", "es", items=items)
        )
        profile = services.profiles.create_profile("Ana", "🦊")
        answers = [
            ((services.clock.now() + timedelta(offset_days)).timestamp(), 3)
            for offset_days in (-400, days)
        ]
        services.courses.import_history(
            profile, course.id, {f"w{n}": answers for n in range(words)}
        )

    def load_home_page(_: Path) -> None:
        with open_services(directory) as services:
            assert services.courses.get_home_summary(profile).due_count
            for listed_course in services.courses.list_courses():
                services.courses.get_progress(profile, listed_course)

    return load_home_page


def prepare_sensing(directory: Path, stills: int) -> Run:
    portrait = str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    for number in range(stills):
        shutil.copy(portrait, directory / f"{number}.jpg")
    return lambda out: run_command(out, "sense", directory, "-o", out / "out.csv")


JOBS = [
    *(
        Job(f"import, {s}", "words", 2000, partial(prepare_import, s))
        for s in ("csv", "xlsx", "apkg")
    ),
    *(
        Job(f"export, {format_id}", "events", 2000, partial(prepare_export, format_id))
        for format_id in EXPORTERS
    ),
    Job(
        "merge, one file",
        "events",
        10_000,
        lambda directory, size: prepare_merge(directory, 1, size),
    ),
    Job(
        "merge, many files",
        "files",
        30,
        lambda directory, size: prepare_merge(directory, size, 1000),
    ),
    Job("report", "events", 10_000, prepare_report),
    *(
        Job(f"{command}, one learner", "events", 3000, partial(prepare_single_learner, command))
        for command in ("export", "report")
    ),
    Job("replay", "events", 400, prepare_replay),
    Job("predict", "learners", 5, lambda directory, size: prepare_prediction(directory, size, 100)),
    Job(
        "predict, one learner",
        "trials",
        300,
        lambda directory, size: prepare_prediction(directory, 1, size),
    ),
    Job("class list", "students", 300, prepare_enrolment),
    Job("class view", "students", 30, prepare_gradebook),
    Job("home", "words in review", 2000, partial(prepare_home_page, -390)),
    Job("home, after a wrong clock", "words", 2000, partial(prepare_home_page, 3650)),
    Job("sense", "stills", 30, prepare_sensing),
]


def get_cpu_seconds() -> float:
    """Return the CPU seconds of this process and its children, including running workers."""
    alive = sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))
    return time.process_time() + sum(os.times()[2:4]) + float(alive)


def measure_cost(run: Run, scratch: Path) -> float:
    with tempfile.TemporaryDirectory(dir=scratch) as out:
        start = get_cpu_seconds()
        run(Path(out))
        return get_cpu_seconds() - start


def measure_ratio(job: Job, scratch: Path) -> float:
    with (
        tempfile.TemporaryDirectory(dir=scratch) as small_directory,
        tempfile.TemporaryDirectory(dir=scratch) as large_directory,
    ):
        runs = (
            job.prepare(Path(small_directory), job.size),
            job.prepare(Path(large_directory), 10 * job.size),
        )
        measure_cost(runs[0], scratch)
        # Interleave the runs, so that system load affects both sizes equally.
        timings = [[measure_cost(run, scratch) for run in runs] for _ in range(RUN_COUNT)]
    small, large = map(min, zip(*timings, strict=True))
    print(
        f"{job.name}, {job.size:,} and {10 * job.size:,} {job.unit}: "
        f"{small:.3f} and {large:.3f} s, {large / small:.1f} times",
        flush=True,
    )
    return float(large / small)


def main() -> None:
    selected = [job for job in JOBS if job.name.startswith(tuple(sys.argv[1:] or [""]))]
    with tempfile.TemporaryDirectory() as scratch:
        failed_jobs = [
            job.name for job in selected if measure_ratio(job, Path(scratch)) > MAX_RATIO
        ]
    if failed_jobs:
        sys.exit(f"Over {MAX_RATIO} times: {'; '.join(failed_jobs)}.")


if __name__ == "__main__":
    main()
