"""Recovery from an unusable store: quarantine the file unmodified, and restore a backup."""

import shutil
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from desktop.config.data_directory import PROVISIONED_NAME
from desktop.storage.backups import (
    BACKUP_DIRECTORY_NAME,
    QUARANTINE_NAME_FORMAT,
    Backup,
    delete_partial_backups,
    get_journal_path,
    list_backups,
)
from desktop.storage.checks import check_file
from desktop.storage.connection import open_connection
from desktop.storage.errors import RESTORABLE_ERROR_CODES, StoreError, translate_file_errors
from desktop.storage.maintenance.lock import AppLock
from desktop.storage.store import Store
from keenly_common.files import write_atomically


def find_latest_valid_backup(store_path: Path) -> Backup | None:
    """Return the newest valid, readable backup of `store_path`, or None if there is none."""
    for backup in list_backups(store_path):
        try:
            check_file(backup.path)
        except StoreError as error:
            if error.code not in RESTORABLE_ERROR_CODES:
                raise
        else:
            return backup
    return None


def restore_backup(store_path: Path, backup: Backup | None) -> Path | None:
    """Replace the store at `store_path` with `backup`, or with an empty store if that is None.

    Return the quarantined file's path, or None if the store was missing. Raise `StoreError` if the
    data directory is locked or unwritable.
    """
    backup_directory = store_path.with_name(BACKUP_DIRECTORY_NAME)
    with AppLock(store_path.parent), translate_file_errors(store_path):
        backup_directory.mkdir(mode=0o700, exist_ok=True)
        delete_partial_backups(store_path)
        with write_atomically(store_path, staging_directory=backup_directory) as partial_path:
            if backup:
                shutil.copy(backup.path, partial_path)
                _reset_camera_consents(partial_path)
            else:
                Store(partial_path).close()
            store_path.with_name(PROVISIONED_NAME).unlink(missing_ok=True)
            return _quarantine_store(store_path)


def _reset_camera_consents(path: Path) -> None:
    """Mark the granted camera consents in the database at `path` as superseded, because a learner
    may have withdrawn consent after the backup was made.
    """
    with closing(open_connection(path)) as copy:
        copy.execute("UPDATE consents SET superseded = 1 WHERE subject = 'camera' AND granted")


def _quarantine_store(store_path: Path) -> Path | None:
    candidate_paths = (
        store_path.with_name(QUARANTINE_NAME_FORMAT.format(number)) for number in count(1)
    )
    quarantine_path = next(path for path in candidate_paths if not path.exists())
    # Move the rollback journal with the store file. Otherwise SQLite would apply it to the restored
    # backup.
    with suppress(FileNotFoundError):
        get_journal_path(store_path).replace(get_journal_path(quarantine_path))
    return store_path.replace(quarantine_path) if store_path.exists() else None
