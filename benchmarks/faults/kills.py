"""Kills the app at random times: `python -m benchmarks.faults.kills [KILLS]`.

Each child process repeatedly opens the window, takes some steps and closes with a backup, until it
is killed. It reports each answer after the window has acknowledged it.
"""

import multiprocessing
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.faults.scripted_student import Answer, ScriptedLearner, load_answers
from desktop.config.data_directory import STORE_NAME
from desktop.storage.backups import get_journal_path, list_backups
from desktop.storage.checks import check_file
from desktop.storage.store import Store

STEPS_PER_LAUNCH = 25


def run_launches(directory: Path, seed: int, report: Connection, launches: int = 1000) -> None:
    for launch in range(launches):
        report.send(("starting", None))
        learner = ScriptedLearner(directory, seed * 1000 + launch)
        report.send(("in a lesson", learner.lesson.runner.session.id))
        for _ in range(STEPS_PER_LAUNCH):
            if answer := learner.take_step():
                report.send(("answer", answer))
        report.send(("closing", None))
        learner.close()


def run_until_killed(directory: Path, seed: int, seconds: float | None) -> list[tuple[str, object]]:
    """Run the app on `directory` in a child process, kill it after `seconds`, and return the
    messages that it sent. If `seconds` is None, the child completes one launch and exits.
    """
    inbox, outbox = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.Process(
        target=run_launches, args=(directory, seed, outbox, 1000 if seconds else 1)
    )
    child.start()
    outbox.close()
    messages = [inbox.recv()]
    child.join(seconds)
    assert child.exitcode == (None if seconds else 0), "the app exited before it was killed"
    child.kill()
    child.join()
    with suppress(EOFError):
        while True:
            messages.append(inbox.recv())
    return messages


def main(kills: int = 200) -> None:
    import desktop.session.factory  # noqa: F401  (imported once, before the fork)

    rng, stage_counts, counts = random.Random(0), Counter[str](), Counter[str]()
    with TemporaryDirectory() as temporary_directory:
        start_time = time.monotonic()
        run_until_killed(Path(temporary_directory, "trial"), 0, None)
        max_seconds = 1.3 * (time.monotonic() - start_time)
        path, unfinished = Path(temporary_directory, "data", STORE_NAME), None
        before: list[Answer] = []
        for seed in range(kills):
            messages = run_until_killed(path.parent, seed, rng.uniform(0.001, max_seconds))
            stage = next(kind for kind, _ in reversed(messages) if kind != "answer")
            stage_counts[stage] += 1
            counts["in mid-commit"] += get_journal_path(path).exists()
            if not path.exists():
                continue
            check_file(path, allow_empty=True)
            for backup in list_backups(path):
                check_file(backup.path)
            acknowledged = [*before, *(value for kind, value in messages if kind == "answer")]
            opened = [value for kind, value in messages if kind == "in a lesson"]
            with Store(path) as store:
                saved = load_answers(store)
                if unfinished and opened:
                    # A session that was killed after its last answer is finalized rather than
                    # resumed.
                    sql = "SELECT outcome FROM sittings WHERE id = ?"
                    passed = store.fetch_value(sql, (unfinished,)) == "passed"
                    counts["resumed" if opened[0] == unfinished or passed else "not resumed"] += 1
                unfinished = store.fetch_value("SELECT id FROM sittings WHERE outcome IS NULL")
            # `saved` may have one more answer than `acknowledged`, because the process can be
            # killed between committing an answer and reporting it.
            intact = saved[: len(acknowledged)] == acknowledged
            counts["lives that lost an answer"] += not intact or len(saved) > len(acknowledged) + 1
            counts["answers acknowledged"] += len(acknowledged) - len(before)
            before = saved
    print(f"{kills} kills: {dict(stage_counts)}\n{dict(counts)}")
    sys.exit(bool(counts["lives that lost an answer"] or counts["not resumed"]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
