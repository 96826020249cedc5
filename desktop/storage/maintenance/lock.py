"""The lock that allows one application instance per data directory."""

import sqlite3
from pathlib import Path
from typing import Self

from desktop.config.data_directory import STORE_NAME
from desktop.storage.connection import open_connection
from desktop.storage.errors import StoreError, StoreErrorCode, translate_file_errors

LOCK_NAME = "keenly.lock"


class AppLock:
    """A lock held as an open write transaction on an empty database next to the store.

    SQLite uses the operating system's file lock, which works on network drives and is released when
    the process exits, so a crash leaves no stale lock.
    """

    def __init__(self, directory: Path) -> None:
        """Lock `directory`. Raise `StoreError` with `IN_USE` if another process holds the lock."""
        path, store_path = directory / LOCK_NAME, directory / STORE_NAME
        try:
            with translate_file_errors(store_path):
                # Keenly never writes to the lock file, so any content is invalid and can be
                # truncated.
                if path.exists() and path.stat().st_size:
                    path.write_bytes(b"")
                self._connection = _acquire_lock(path)
        except StoreError as error:
            if error.code is StoreErrorCode.BUSY:
                raise StoreError(StoreErrorCode.IN_USE, store_path) from None
            raise

    def release_lock(self) -> None:
        """Release the lock by closing its connection."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release_lock()


def _acquire_lock(path: Path) -> sqlite3.Connection:
    connection = open_connection(path, timeout=0.2)
    try:
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
