"""The SQLite store: connection management, migration, transactions and queries."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Self

from desktop.storage.backups import create_backup
from desktop.storage.checks import (
    APPLICATION_ID,
    SCHEMA_VERSION,
    check_pages,
    read_format_version,
)
from desktop.storage.connection import open_connection
from desktop.storage.errors import (
    StoreError,
    StoreErrorCode,
    translate_file_errors,
    translate_sqlite_errors,
)
from keenly_common.temporary import temporary_directory

__all__ = ["Parameters", "ReadOnlyStore", "Store", "StoreError", "format_timestamp"]

Parameters = Sequence[object] | Mapping[str, object]

# After an error in `_DISCONNECT_ERROR_CODES`, the connection must be reopened, because its file
# descriptor may be stale even if the drive is remounted.
_DISCONNECT_ERROR_CODES = (
    StoreErrorCode.MISSING,
    StoreErrorCode.UNREACHABLE,
    StoreErrorCode.READ_ONLY,
)


def format_timestamp(moment: datetime) -> str:
    """Format `moment` as UTC ISO 8601 with milliseconds, so that timestamps sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Store:
    """A thread-safe connection to a store file.

    It uses the rollback journal, because WAL is unsafe on a network drive. A call that raised
    `StoreError` changed nothing and may be retried.
    """

    def __init__(self, path: Path, *, create: bool = True) -> None:
        """Open the store at `path` and migrate it if needed. Raise `StoreError` on failure.

        If `create` is false, a missing file reads as an empty in-memory store, and an unwritable
        file of an older format version is migrated in memory.
        """
        self.path = path
        self._connection_lock = threading.RLock()
        self._is_disconnected = False
        with translate_file_errors(path):
            if create and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            try:
                self._connection = self._open_database(path if path.exists() else ":memory:")
            except StoreError as error:
                if create or error.code not in (StoreErrorCode.READ_ONLY, StoreErrorCode.FULL):
                    raise
                self._connection = self._load_upgraded_copy()

    @classmethod
    def open_existing(cls, path: Path) -> Self:
        """Open another connection to `path`. Raise `StoreError` if the file is missing."""
        with translate_file_errors(path):
            path.stat()
        return cls(path)

    def _open_database(self, file: Path | str) -> sqlite3.Connection:
        connection = open_connection(file)
        try:
            version = read_format_version(connection, self.path)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            # With `synchronous = FULL`, the journal's deletion is not synced to disk, so a power
            # failure could roll back the last commit. EXTRA also syncs the directory.
            connection.execute("PRAGMA synchronous = EXTRA")
            if version < SCHEMA_VERSION:
                with translate_file_errors(self.path):
                    self._migrate_file(connection, version)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate_file(self, connection: sqlite3.Connection, version: int) -> None:
        if version:
            create_backup(connection, self.path, date.today(), version=version)
            # Delete the obsolete files in which Keenly 0.1 stored reading timestamps.
            for path in self.path.parent.glob("keenly*.doubts"):
                with suppress(OSError):
                    path.unlink()
        self._apply_migrations(connection)

    def _load_upgraded_copy(self) -> sqlite3.Connection:
        copy = open_connection(":memory:")
        if self.path.exists():
            with closing(open_connection(self.path)) as source:
                source.backup(copy)
        self._apply_migrations(copy)
        copy.execute("PRAGMA query_only = ON")
        return copy

    def _apply_migrations(self, connection: sqlite3.Connection) -> None:
        # sqlite-utils is slow to import, so it loads only to create or migrate a store.
        from desktop.storage.migrations import apply_migrations

        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Read the version under the write lock, because another process may have migrated.
            if not read_format_version(connection, self.path):
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            if read_format_version(connection, self.path) < SCHEMA_VERSION:
                apply_migrations(connection)

    def close(self) -> None:
        """Close the connection, after any call running on another thread returns."""
        with self._connection_lock:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        """Run the `with` block in a transaction. A nested call reuses the enclosing transaction."""
        with self._acquire_connection() as connection:
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield

    @contextmanager
    def pause_backups(self) -> Iterator[None]:
        """Suspend background backups during the `with` block.

        This implementation does nothing. `ManagedStore`, which runs the backups, overrides it.
        """
        yield

    def check_integrity(self) -> None:
        """Run SQLite's integrity check on the file. Raise `StoreError` if it is corrupt."""
        with self._acquire_connection() as connection:
            check_pages(connection, self.path)

    def vacuum_file(self) -> None:
        """Rewrite the file without free pages, through a temporary copy in the same directory.

        VACUUM without INTO would put that copy in memory or in the system's temporary directory.
        """
        with (
            self._acquire_connection() as connection,
            translate_file_errors(self.path),
            temporary_directory(self.path.parent) as directory,
        ):
            # Hold an exclusive lock from VACUUM INTO until the copy is written back, so that no
            # other connection can commit in between.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            try:
                connection.executescript("BEGIN EXCLUSIVE; COMMIT")
                connection.execute("VACUUM INTO ?", (str(directory / "copy"),))
                with closing(open_connection(directory / "copy")) as copy:
                    copy.backup(connection)
            finally:
                connection.execute("PRAGMA locking_mode = NORMAL")
                # After `locking_mode = NORMAL`, SQLite releases the exclusive lock on the next
                # read.
                (version,) = connection.execute("PRAGMA user_version").fetchall()[0]
            # In exclusive locking mode, SQLite keeps the journal file, which contains the old
            # pages. Rewriting `user_version` forces a commit, which deletes the journal.
            connection.execute(f"PRAGMA user_version = {version}")

    def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Execute `sql` with `parameters` and return the number of rows changed."""
        with self._acquire_connection() as connection:
            return connection.execute(sql, parameters).rowcount

    def insert_row(
        self, table: str, row: Mapping[str, object], *, on_conflict: str = "ABORT"
    ) -> int:
        """Insert `row` into `table` and return the number of rows changed.

        `on_conflict` is SQLite's conflict resolution algorithm: ABORT, IGNORE or REPLACE.
        """
        columns, placeholders = ", ".join(row), ", ".join("?" * len(row))
        sql = f"INSERT OR {on_conflict} INTO {table} ({columns}) VALUES ({placeholders})"
        return self.execute(sql, tuple(row.values()))

    def fetch_rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """Return all rows of `sql` as tuples. No cursor stays open to block other writers."""
        with self._acquire_connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    def fetch_dicts(self, sql: str, parameters: Parameters = ()) -> list[dict[str, Any]]:
        """Return all rows of `sql` as dictionaries keyed by column name."""
        with self._acquire_connection() as connection:
            cursor = connection.execute(sql, parameters)
            column_names = [column[0] for column in cursor.description]
            return [dict(zip(column_names, row, strict=True)) for row in cursor]

    def fetch_value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Return the first column of the first row of `sql`, or None if it has no rows."""
        rows = self.fetch_rows(sql, parameters)
        return rows[0][0] if rows else None

    def get_revision(self) -> tuple[int, int]:
        """Return a change token that differs after any write, by any connection."""
        with self._acquire_connection() as connection:
            return connection.total_changes, connection.execute("PRAGMA data_version").fetchone()[0]

    @contextmanager
    def _acquire_connection(self) -> Iterator[sqlite3.Connection]:
        with self._connection_lock:
            try:
                with translate_sqlite_errors(self.path):
                    self._ensure_connected()
                    yield self._connection
            except StoreError as error:
                if error.path == self.path:
                    self._record_error(error.code)
                raise

    def _record_error(self, code: StoreErrorCode) -> None:
        self._is_disconnected |= code in _DISCONNECT_ERROR_CODES

    def _ensure_connected(self) -> None:
        """Reopen the connection if it was lost, no transaction is open and `self.path` exists."""
        if self._is_disconnected and not self._connection.in_transaction:
            with translate_file_errors(self.path):
                if self.path.exists():
                    self._reopen_connection()

    def _reopen_connection(self) -> None:
        # The old connection is garbage-collected once no running backup refers to it.
        self._connection = self._open_database(self.path)
        self._is_disconnected = False


class ReadOnlyStore(Store):
    """A store for reading. An older format version is migrated in memory, never on disk."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, create=False)

    def _migrate_file(self, connection: sqlite3.Connection, version: int) -> None:
        raise StoreError(StoreErrorCode.READ_ONLY, self.path)
