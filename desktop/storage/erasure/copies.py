"""Purging of erased data from the store file, its backups and quarantined files.

The erased rows are first deleted from each backup, so that a restore cannot reintroduce them. Each
file is then vacuumed, because SQLite's `secure_delete` does not overwrite the stale row data left
by B-tree page splits. Vacuuming is slow for a large store, and can be deferred.
"""

import mmap
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from desktop.storage.backups import (
    BACKUP_DIRECTORY_NAME,
    delete_partial_backups,
    get_journal_path,
    list_backups,
    list_quarantined_files,
)
from desktop.storage.connection import open_connection
from desktop.storage.erasure.markers import IS_EFFECTIVE_MARKER
from desktop.storage.errors import StoreError, StoreErrorCode, translate_file_errors
from desktop.storage.store import Store
from desktop.storage.tables import CAMERA_TABLES, DROP_UNUSED_DOCUMENTS
from keenly_common.files import write_atomically

# `purge_progress_callback` holds a function that receives the purge's progress from 0 to 1. If it
# returns False, the remaining vacuuming is deferred.
purge_progress_callback = ContextVar[Callable[[float], bool]](
    "scrub_watcher", default=lambda _: True
)


def get_purge_marker_path(store_path: Path) -> Path:
    """Return the path of the file that exists while a purge of `store_path` is pending."""
    return store_path.with_suffix(".scrub")


def mark_purge_pending(store: Store) -> None:
    """Mark a purge of `store` as pending, so that the next launch completes an interrupted one.

    Call this before the erasure's transaction commits.
    """
    with translate_file_errors(store.path):
        get_purge_marker_path(store.path).touch()


def purge_deleted_data(store: Store) -> None:
    """Purge erased data from `store` and all its copies. Raise `StoreError` on an I/O error."""
    mark_purge_pending(store)
    report_progress = purge_progress_callback.get()
    with store.pause_backups(), translate_file_errors(store.path):
        delete_partial_backups(store.path)
        removals = store.fetch_rows("SELECT learner FROM removals")
        for backup in list_backups(store.path):
            _apply_erasures_to_copy(backup.path, store)
        quarantined_paths = [
            path
            for path in list_quarantined_files(store.path)
            if _contains_erased_learner(path, store)
        ]
        copy_paths = [*(backup.path for backup in list_backups(store.path)), *quarantined_paths]
        for index, path in enumerate(copy_paths):
            if not report_progress((index + 0.5) / (len(copy_paths) + 1)):
                return
            if path in quarantined_paths:
                _apply_erasures_to_copy(path, store)
            if path.exists():
                _vacuum_copy(path, store)
        if report_progress((len(copy_paths) + 0.5) / (len(copy_paths) + 1)):
            for removal in removals:
                store.execute("DELETE FROM removals WHERE learner = ?", removal)
            store.vacuum_file()
            get_purge_marker_path(store.path).unlink(missing_ok=True)


def _contains_erased_learner(path: Path, store: Store) -> bool:
    """Return whether the file at `path` still needs an erasure or removal from `store` applied.

    This is true if it contains the id of a removed learner, or the id of a learner with an erasure
    marker but not that marker. The raw bytes are searched, because SQLite may be unable to open a
    quarantined file.
    """
    if not path.stat().st_size:
        return False
    erased_rows = store.fetch_rows(
        f"SELECT learner, learner || erased || time FROM tombstones WHERE {IS_EFFECTIVE_MARKER} "
        "UNION ALL SELECT learner, NULL FROM removals"
    )
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(
            content.find(learner_id.encode()) >= 0
            and (not marker or content.find(marker.encode()) < 0)
            for learner_id, marker in erased_rows
        )


@contextmanager
def _delete_if_corrupt(path: Path, store: Store) -> Iterator[None]:
    try:
        with translate_file_errors(path):
            yield
    except (StoreError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if isinstance(error, StoreError) and error.code is not StoreErrorCode.DAMAGED:
            raise
        # SQLite does not report which attached database is corrupt. If `store` is the corrupt one,
        # `check_integrity` raises and the file at `path` is not deleted.
        store.check_integrity()
        path.unlink()
        get_journal_path(path).unlink(missing_ok=True)


def _apply_erasures_to_copy(path: Path, store: Store) -> None:
    with (
        _delete_if_corrupt(path, store),
        closing(open_connection(path)) as copy,
    ):
        copy.execute("PRAGMA foreign_keys = ON")
        copy.execute("PRAGMA secure_delete = ON")
        copy.execute("ATTACH ? AS live", (str(store.path),))
        copy.execute("BEGIN")
        # Copy the `tombstones` rows, so that merges still apply the erasures if this backup is
        # restored. The backup may have format version 1, which has no `scope` column.
        (version,) = copy.execute("PRAGMA main.user_version").fetchone()
        columns = "learner, erased, time" if version == 1 else "learner, erased, time, scope"
        copy.execute(
            f"INSERT OR REPLACE INTO main.tombstones ({columns}) "
            f"SELECT {columns} FROM live.tombstones WHERE {IS_EFFECTIVE_MARKER}"
        )
        copy.execute(
            f"""DELETE FROM main.learners WHERE id IN (SELECT learner FROM live.removals
            UNION SELECT learner FROM live.tombstones
            WHERE erased = 'learner' AND {IS_EFFECTIVE_MARKER})"""
        )
        copy.execute(
            "INSERT OR REPLACE INTO main.erasures SELECT * FROM live.erasures "
            "WHERE sitting IN (SELECT id FROM main.sittings)"
        )
        for table in CAMERA_TABLES:
            sql = "SELECT name FROM pragma_table_info(?, 'live') WHERE pk"
            key = [name for (name,) in copy.execute(sql, (table,))]
            is_same_row = " AND ".join(f"{column} = old.{column}" for column in key)
            copy.execute(
                f"""DELETE FROM main.{table} AS old WHERE sitting IN (
                    SELECT sitting FROM live.erasures UNION SELECT id FROM main.sittings
                    WHERE learner IN (
                        SELECT learner FROM live.tombstones WHERE erased = 'readings'))
                AND NOT EXISTS (SELECT 1 FROM live.{table} WHERE {is_same_row})"""
            )
        for statement in DROP_UNUSED_DOCUMENTS:
            copy.execute(statement)
        copy.execute("COMMIT")


def _vacuum_copy(path: Path, store: Store) -> None:
    """Replace the database at `path` with a vacuumed copy.

    VACUUM INTO writes about a third as many bytes as an in-place VACUUM.
    """
    # Write in the backup directory, where the next purge deletes partial files after a crash.
    backup_directory = store.path.with_name(BACKUP_DIRECTORY_NAME)
    backup_directory.mkdir(mode=0o700, exist_ok=True)
    with (
        _delete_if_corrupt(path, store),
        write_atomically(path, staging_directory=backup_directory) as partial_path,
    ):
        partial_path.touch(mode=0o600)
        with closing(open_connection(path)) as copy:
            copy.execute("VACUUM INTO ?", (str(partial_path),))
