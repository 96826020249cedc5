"""Makes a mounted drive full, read-only or disconnected while a question is shown.

Linux only, in a private mount namespace: `unshare -rm python -m benchmarks.faults.drives`.
"""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from benchmarks.faults.scripted_student import ScriptedLearner, load_answers
from desktop.session.view_states import QuestionState
from desktop.storage.checks import check_file

ROUND_COUNT = 10


def run_command(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def mount_drive(drive: Path) -> None:
    run_command("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", drive)


@contextmanager
def fill_drive(drive: Path) -> Iterator[None]:
    with suppress(OSError):
        (drive / "ballast").write_bytes(bytes(9_000_000))
    yield
    (drive / "ballast").unlink()


@contextmanager
def make_read_only(drive: Path) -> Iterator[None]:
    """Bind-mount `drive` read-only, because a drive with open files cannot be remounted."""
    run_command("mount", "--bind", "-o", "ro", drive, drive)
    yield
    run_command("umount", "--lazy", drive)


@contextmanager
def unplug_drive(drive: Path) -> Iterator[None]:
    """Unmount `drive`, then remount the same contents under new inodes, as for a USB drive."""
    copy_directory = drive.with_name("pocket")
    run_command("cp", "-a", drive, copy_directory)
    run_command("umount", "--lazy", drive)
    yield
    mount_drive(drive)
    run_command("cp", "-a", f"{copy_directory}/.", drive)
    shutil.rmtree(copy_directory)


def run_trial(drive: Path, inject_fault: Callable[[Path], AbstractContextManager[None]]) -> bool:
    """Return whether every fault from `inject_fault` was reported and every answer was saved."""
    mount_drive(drive)
    learner, answers, error_count = ScriptedLearner(drive / "Keenly", seed=0), [], 0
    for _ in range(ROUND_COUNT):
        while not isinstance(question := learner.lesson.runner.screen, QuestionState):
            learner.take_step()
        with inject_fault(drive):
            is_blocked = learner.take_step() is None
            learner.press_key(Qt.Key.Key_Return)  # A retry during the fault must have no effect.
            labels = [
                label.text() for label in learner.lesson.findChildren(QLabel) if label.isVisible()
            ]
            message = next((text for text in labels if "The records in" in text), "")
            error_count += is_blocked and bool(message) and learner.lesson.runner.screen is question
        learner.press_key(Qt.Key.Key_Return)
        answers.append(learner.last_answer)
    saved = load_answers(learner.services.store)
    learner.close()
    check_file(learner.services.store.path)
    run_command("umount", "--lazy", drive)
    print(
        f"{inject_fault.__name__}: reported {error_count} of {ROUND_COUNT} times, "
        f"{len(saved)} saved. {message}"
    )
    return error_count == ROUND_COUNT and saved == answers


def main() -> None:
    with TemporaryDirectory() as temporary_directory:
        (drive := Path(temporary_directory, "drive")).mkdir()
        results = [
            run_trial(drive, inject_fault)
            for inject_fault in (fill_drive, make_read_only, unplug_drive)
        ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
