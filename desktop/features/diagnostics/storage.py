"""Checks of the machine configuration, the store and its backups."""

import os
import shutil
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from pathlib import Path

from desktop.common.clock_skew import MIN_PLAUSIBLE_TIME, get_max_plausible_time
from desktop.config import MachineConfig
from desktop.config.data_directory import STORE_NAME, is_private
from desktop.features.diagnostics.check_result import CheckResult
from desktop.storage.backups import list_backups, list_quarantined_files
from desktop.storage.checks import check_file
from desktop.storage.erasure import get_purge_marker_path
from desktop.storage.errors import RESTORABLE_ERROR_CODES, StoreError, StoreErrorCode
from desktop.storage.maintenance.managed_store import check_store_before_opening
from desktop.storage.maintenance.restore import find_latest_valid_backup
from desktop.storage.repositories.session_history import find_start_outside
from desktop.storage.store import ReadOnlyStore
from keenly_common.errors import UserError
from resources.library import Library

_MIN_FREE_BYTES = 100_000_000
_MAX_BACKUP_AGE_DAYS = 3
_RELOCATION_HINT = "or set data_folder in the lab's settings, or KEENLY_DATA, to another folder."


def check_machine_config(
    config: MachineConfig, check_roster: Callable[[Path], list[str]]
) -> Iterator[CheckResult]:
    """Yield the results of checking `config` and the files that it refers to.

    `check_roster` returns a message for each invalid row of the roster at a given path.
    """
    if not config.is_managed:
        yield CheckResult(
            "Lab", "ok", "This computer is not managed. `keenly lab settings` shows how."
        )
        return
    yield CheckResult("Lab", "ok", f"The settings are in {config.file}.")
    if not config.instructor_pin:
        text = "There is no PIN, so any student can see results, export, edit and delete."
        yield CheckResult("Lab", "note", text, "Add the line that `keenly lab pin` prints.")
    hint = "Correct the file, or its path in the lab's settings."
    for path in filter(
        None, (*config.course_files, config.class_list, config.assignments, config.study)
    ):
        try:
            for warning in _list_file_warnings(path, config, check_roster):
                yield CheckResult("Lab", "note", f"{path}: {warning}", hint)
        except (OSError, UserError) as error:
            yield CheckResult("Lab", "fault", f"{path}: {getattr(error, 'strerror', error)}", hint)


def _list_file_warnings(
    path: Path, config: MachineConfig, check_roster: Callable[[Path], list[str]]
) -> list[str]:
    from resources.library.importing import prepare_import

    path.stat()
    if path in config.course_files:
        prepare_import([path])
    return check_roster(path) if path == config.class_list else []


def check_data_directory(directory: Path) -> Iterator[CheckResult]:
    """Check the free space, store, backups, timestamps and courses in `directory`."""
    path = directory / STORE_NAME
    nearest = next(
        ancestor
        for ancestor in (directory, *directory.absolute().parents)
        if os.access(ancestor, os.F_OK)
    )
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        hint = (
            f"Connect its drive, or give this account the right to write there, {_RELOCATION_HINT}"
        )
        yield CheckResult("Store", "fault", f"{directory} cannot be written to.", hint)
        return
    if (free := shutil.disk_usage(nearest).free) < _MIN_FREE_BYTES:
        text = f"Only {free / 1e6:.0f} MB are free for {directory}."
        yield CheckResult(
            "Store", "note" if free > 1e6 else "fault", text, f"Free some, {_RELOCATION_HINT}"
        )
    store = _check_store(path)
    yield store
    if store.severity == "ok" and path.exists():
        yield from _check_privacy(path)
        yield _check_backups(path)
        yield from _check_clock(path)
    for course, reason in Library(directory).list_errors():
        yield CheckResult("Courses", "note", f"{course}: {reason}", "Import that course again.")


def _check_store(path: Path) -> CheckResult:
    try:
        check_store_before_opening(path)
        if not (path.exists() and path.stat().st_size):
            return CheckResult("Store", "ok", f"There are no records yet. They will go in {path}.")
        check_file(path)
    except StoreError as error:
        if error.code not in RESTORABLE_ERROR_CODES:
            hint = "Check the drive, and run this again."
        elif backup := find_latest_valid_backup(path):
            hint = f"`keenly lab restore` goes back to the backup of {backup.day}."
        else:
            hint = "There is no good backup. Keenly's window offers to set the file aside."
        update = "Update Keenly, or else: " if error.code is StoreErrorCode.NEWER else ""
        return CheckResult("Store", "fault", str(error), update + hint)
    if not os.access(path, os.W_OK):
        return CheckResult("Store", "fault", f"{path} is read-only.", "Make it writable.")
    return CheckResult("Store", "ok", f"{path} is sound ({path.stat().st_size / 1e6:.1f} MB).")


def _check_privacy(path: Path) -> Iterator[CheckResult]:
    if not is_private(path.parent):
        text = f"Other accounts can look into {path.parent}."
        yield CheckResult(
            "Store", "note", text, "Give Keenly a folder of its own, or chmod it to 700."
        )
    if get_purge_marker_path(path).exists():
        text = "An erasure has not yet reached the backups."
        yield CheckResult("Store", "note", text, "Open Keenly and close it again.")
    for quarantined_path in list_quarantined_files(path):
        text = f"{quarantined_path} was set aside, and holds students' records."
        yield CheckResult("Store", "note", text, "Delete it once nothing more is needed from it.")


def _check_clock(path: Path) -> Iterator[CheckResult]:
    now = datetime.now(UTC)
    if now < MIN_PLAUSIBLE_TIME:
        text = f"The clock says {now:%Y-%m-%d}, so reviews and waits stand still."
        yield CheckResult("Clock", "note", text, "Set the clock, and check its battery.")
        return
    with ReadOnlyStore(path) as store:
        started = find_start_outside(store, MIN_PLAUSIBLE_TIME, get_max_plausible_time(now))
    if started:
        text = f"The clock says {now:%Y-%m-%d}, but a sitting is dated {started[:10]}."
        yield CheckResult(
            "Clock", "note", text, "Check the clock, here and on the other computers."
        )


def _check_backups(path: Path) -> CheckResult:
    hint = "Keenly takes one on each day of use, if the disk has room. Open it and close it again."
    if not (backup := find_latest_valid_backup(path)):
        return CheckResult("Backups", "note", "There is none yet.", hint)
    text = (
        f"{len(list_backups(path))} in {backup.path.parent}. The last good one is of {backup.day}."
    )
    modified_date = date.fromtimestamp(path.stat().st_mtime)
    if (modified_date - date.fromisoformat(backup.day)).days > _MAX_BACKUP_AGE_DAYS:
        return CheckResult("Backups", "note", text, hint)
    return CheckResult("Backups", "ok", text)
