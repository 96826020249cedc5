"""Read-only checks of a store file's format version, schema and integrity."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from desktop.storage.connection import open_connection
from desktop.storage.errors import StoreError, StoreErrorCode, translate_sqlite_errors

SCHEMA_VERSION = 2
APPLICATION_ID = int.from_bytes(b"Keen")
_SELECT_COLUMNS = "SELECT name, pk FROM pragma_table_info(?)"


def read_format_version(connection: sqlite3.Connection, path: Path) -> int:
    """Return the format version of `connection`, or 0 for an empty database.

    Raise `StoreError` for `path` if the file is corrupt, newer or from another application.
    """
    with _translate_read_errors(path):
        table_count, application_id, version = connection.execute(
            "SELECT (SELECT count(*) FROM sqlite_master), application_id, user_version "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchall()[0]
    if not table_count:
        return 0
    if application_id != APPLICATION_ID or version < 1:
        raise StoreError(StoreErrorCode.FOREIGN, path)
    if version > SCHEMA_VERSION:
        raise StoreError(StoreErrorCode.NEWER, path)
    return int(version)


def check_pages(connection: sqlite3.Connection, path: Path) -> None:
    """Run the full integrity check on `connection`. Raise `StoreError` for `path` on failure."""
    with _translate_read_errors(path):
        if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise StoreError(StoreErrorCode.DAMAGED, path)


def check_copy(connection: sqlite3.Connection, path: Path) -> None:
    """Check the pages and foreign keys of `connection`. Raise `StoreError` for `path` on failure.

    Indexes are not checked, because a merge does not copy them.
    """
    with _translate_read_errors(path):
        is_intact = connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        if not is_intact or connection.execute("PRAGMA foreign_key_check").fetchone():
            raise StoreError(StoreErrorCode.DAMAGED, path)


def check_schema(connection: sqlite3.Connection, path: Path, version: int) -> None:
    """Raise `StoreError` for `path` unless `connection` has the tables of format `version`."""
    expected_layout = _get_reference_layout(version)
    with _translate_read_errors(path):
        for table, columns in expected_layout.items():
            if connection.execute(_SELECT_COLUMNS, (table,)).fetchall() != columns:
                raise StoreError(StoreErrorCode.DAMAGED, path)


@cache
def _get_reference_layout(version: int) -> dict[str, list[tuple[str, int]]]:
    from desktop.storage.migrations import create_reference_schema

    with closing(open_connection(":memory:")) as reference:
        create_reference_schema(reference, version)
        table_rows = reference.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: reference.execute(_SELECT_COLUMNS, (name,)).fetchall() for (name,) in table_rows
        }


def check_file(path: Path, *, allow_empty: bool = False) -> None:
    """Raise `StoreError` unless `path` is a valid store, or is empty and `allow_empty` is true."""
    if not path.is_file():
        raise StoreError(StoreErrorCode.MISSING, path)
    with translate_sqlite_errors(path), closing(open_connection(path)) as connection:
        if not read_format_version(connection, path) and not allow_empty:
            raise StoreError(StoreErrorCode.DAMAGED, path)
        check_pages(connection, path)


@contextmanager
def _translate_read_errors(path: Path) -> Iterator[None]:
    """Re-raise `sqlite3.DatabaseError` and `UnicodeDecodeError` as `StoreError` for `path`.

    A corrupt database file can cause either exception.
    """
    try:
        with translate_sqlite_errors(path):
            yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise StoreError(StoreErrorCode.DAMAGED, path) from error
