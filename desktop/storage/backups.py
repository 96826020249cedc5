"""Creates and rotates the store's daily and pre-migration backups with SQLite's backup API.

Backups are ordered by a sequence number, so clock skew cannot reorder them. A new backup replaces
an older one only after it passes SQLite's integrity check.
"""

import os
import re
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from desktop.storage.checks import check_pages
from desktop.storage.connection import open_connection
from desktop.storage.errors import StoreError, StoreErrorCode, translate_file_errors
from keenly_common.files import write_atomically
from keenly_common.temporary import remove_abandoned_files

BACKUP_DIRECTORY_NAME = "backups"
QUARANTINE_NAME_FORMAT = "keenly-set-aside-{}.db"
MAX_BACKUP_COUNT, MIN_BACKUP_COUNT = 7, 2
# Rotation retains as many daily backups as fit in `MAX_TOTAL_BYTES`, but at least
# `MIN_BACKUP_COUNT` and at most `MAX_BACKUP_COUNT`.
MAX_TOTAL_BYTES = 1_000_000_000
# `create_backup` raises `StoreError` if a backup would leave less than `_MIN_FREE_BYTES` free.
_MIN_FREE_BYTES = 20_000_000
_PAGES_PER_STEP = 64
_STEPS_PER_FSYNC = 4
_TRUNCATE_STEP_BYTES = 4_000_000
_BACKUP_NAME_PATTERN = re.compile(r"(\d+)_(\d{4}-\d\d-\d\d)(?:_version-(\d+))?\.db")


class Backup(NamedTuple):
    """A backup file. `version` is 0 for a daily backup. For a pre-migration backup, which rotation
    never deletes, it is the store's format version before the migration.
    """

    number: int
    day: str
    version: int
    path: Path


def list_backups(store_path: Path) -> list[Backup]:
    """Return the backups of the store at `store_path`, newest first."""
    backups = [
        Backup(int(match[1]), match[2], int(match[3] or 0), path)
        for path in store_path.with_name(BACKUP_DIRECTORY_NAME).glob("*.db")
        if (match := _BACKUP_NAME_PATTERN.fullmatch(path.name))
    ]
    return sorted(backups, reverse=True)


def list_quarantined_files(store_path: Path) -> list[Path]:
    """Return the unusable store files that a restore quarantined next to `store_path`."""
    return sorted(store_path.parent.glob(QUARANTINE_NAME_FORMAT.format("*")))


def get_journal_path(path: Path) -> Path:
    """Return the path of the SQLite rollback journal for the database at `path`."""
    return path.with_name(f"{path.name}-journal")


def delete_partial_backups(
    store_path: Path, is_cancelled: Callable[[], bool] = lambda: False, pause_seconds: float = 0.0
) -> None:
    """Delete the partial backups and temporary copies of the store at `store_path`.

    Deleting a large file at once delays concurrent commits. If `pause_seconds` is nonzero, each
    partial backup is therefore first truncated in steps, `pause_seconds` apart, until it is empty
    or `is_cancelled()` is true.
    """
    for path in store_path.with_name(BACKUP_DIRECTORY_NAME).glob("*.partial"):
        if pause_seconds:
            with suppress(OSError):
                _truncate_gradually(path, is_cancelled, pause_seconds)
        path.unlink(missing_ok=True)
    remove_temporary_copies(store_path)


def remove_temporary_copies(store_path: Path) -> None:
    """Remove the temporary files that an interrupted merge, backup or purge left in the directory
    of `store_path` and in its backup directory.
    """
    remove_abandoned_files(store_path.parent)
    remove_abandoned_files(store_path.with_name(BACKUP_DIRECTORY_NAME))


def _truncate_gradually(path: Path, is_cancelled: Callable[[], bool], pause_seconds: float) -> None:
    # Truncating a linked file would destroy an external backup that shares its contents.
    if path.is_symlink() or path.stat().st_nlink > 1:
        return
    with path.open("r+b") as file:
        for size in reversed(range(0, path.stat().st_size, _TRUNCATE_STEP_BYTES)):
            if is_cancelled():
                return
            file.truncate(size)
            os.fsync(file.fileno())
            time.sleep(pause_seconds)


def create_backup(
    source: sqlite3.Connection,
    store_path: Path,
    day: date,
    *,
    version: int = 0,
    is_cancelled: Callable[[], bool] = lambda: False,
    pause_seconds: float = 0.0,
) -> None:
    """Back up `source`, the store at `store_path`, replacing any earlier backup of `day`.

    A nonzero `version` marks a pre-migration backup. The copy sleeps for `pause_seconds` between
    steps, so that other threads can acquire SQLite's mutex and write through `source`. Raise
    `StoreError` if the disk is full, the copy is corrupt or `is_cancelled()` is true.
    """
    directory, existing_backups = (
        store_path.with_name(BACKUP_DIRECTORY_NAME),
        list_backups(store_path),
    )
    number = existing_backups[0].number + 1 if existing_backups else 1
    path = directory / f"{number:04}_{day}{f'_version-{version}' if version else ''}.db"
    with translate_file_errors(store_path):
        directory.mkdir(mode=0o700, exist_ok=True)
        delete_partial_backups(store_path, is_cancelled, pause_seconds)
        if shutil.disk_usage(directory).free < store_path.stat().st_size + _MIN_FREE_BYTES:
            raise StoreError(StoreErrorCode.FULL, store_path)
        with write_atomically(path) as partial_path:
            _copy_database(source, partial_path, store_path, is_cancelled, pause_seconds)
        if version:
            outdated = [backup for backup in existing_backups if backup.version == version]
        else:
            outdated = _select_outdated_backups(existing_backups, day, path.stat().st_size)
        for backup in outdated:
            # Rename before truncating, so that a crash cannot leave a truncated backup.
            with suppress(FileNotFoundError):
                backup.path.replace(directory / f".{backup.number}.partial")
        delete_partial_backups(store_path, is_cancelled, pause_seconds)


def _copy_database(
    source: sqlite3.Connection,
    partial_path: Path,
    store_path: Path,
    is_cancelled: Callable[[], bool],
    pause_seconds: float,
) -> None:
    step_counter = count(1)

    def raise_if_cancelled() -> None:
        if is_cancelled():
            raise InterruptedError

    def throttle_copy(*_: int) -> None:
        raise_if_cancelled()
        # Call fsync every `_STEPS_PER_FSYNC` steps, so that buffered backup writes do not
        # accumulate and delay commits to the live store.
        if pause_seconds and not next(step_counter) % _STEPS_PER_FSYNC:
            os.fsync(file.fileno())
        time.sleep(pause_seconds)

    partial_path.touch(mode=0o600)
    with partial_path.open("r+b") as file, closing(open_connection(partial_path)) as copy:
        # Each backup step locks `source`. To shorten the steps, disable the journal and synchronous
        # writes of `copy`.
        copy.execute("PRAGMA journal_mode = OFF")
        copy.execute("PRAGMA synchronous = OFF")
        source.backup(copy, pages=_PAGES_PER_STEP, progress=throttle_copy, sleep=0.02)
        copy.set_progress_handler(is_cancelled, 200_000)
        try:
            check_pages(copy, store_path)
        finally:
            raise_if_cancelled()


def _select_outdated_backups(
    existing_backups: list[Backup], day: date, size_bytes: int
) -> list[Backup]:
    daily_backups = [backup for backup in existing_backups if not backup.version]
    same_day_backups = [backup for backup in daily_backups[:1] if backup.day == day.isoformat()]
    retained_count = max(MIN_BACKUP_COUNT, min(MAX_BACKUP_COUNT, MAX_TOTAL_BYTES // size_bytes))
    return same_day_backups + daily_backups[len(same_day_backups) + retained_count - 1 :]
