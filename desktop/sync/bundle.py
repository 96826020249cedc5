"""Reads and writes bundles, the transfer format for learner records.

A bundle is an SQLite store inside an uncompressed ZIP archive, which provides a checksum.
"""

import hashlib
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import IO

from desktop.common.progress import Progress, ignore_progress, scale_progress
from desktop.config.data_directory import STORE_NAME, get_data_directory
from desktop.storage.checks import SCHEMA_VERSION, check_copy, check_schema
from desktop.storage.connection import open_connection
from desktop.storage.erasure.retention import Retention
from desktop.storage.errors import (
    StoreError,
    StoreErrorCode,
    translate_file_errors,
    translate_sqlite_errors,
)
from desktop.storage.repositories.profile_fields import merge_fields
from desktop.storage.repositories.profiles import list_profiles
from desktop.storage.store import Store
from desktop.storage.tables import (
    CAMERA_TABLES,
    DOCUMENT_COLUMNS,
    EVENT_TABLES,
    MERGED_TABLES,
    TABLES,
    Owner,
)
from desktop.sync.profile_merging import get_merged_profile_groups
from desktop.sync.row_copying import (
    attach_store,
    copy_rows,
    iterate_session_batches,
)
from keenly_common.errors import UserError
from keenly_common.files import flush_on_progress, write_atomically
from keenly_common.temporary import temporary_directory

BUNDLE_SUFFIX = ".keenly-records"

_LEARNER_IDS = "(SELECT value FROM json_each(:learners))"
_CHUNK_BYTES = 1 << 20
# When a database is copied, `_SOURCE_ERRORS` are attributed to the source file, and all other
# SQLite errors to the destination.
_SOURCE_ERRORS = ("SQLITE_IOERR_READ", "SQLITE_IOERR_SHORT_READ", "SQLITE_READONLY", "SQLITE_PERM")


class BundleErrorCode(StrEnum):
    """The cause of an `UnusableFileError`. Each value is the message after the path."""

    DAMAGED = "is damaged, or is not a file of Keenly's records."
    NEWER = "was written by a newer Keenly. Update Keenly to read it."
    BUSY = "is in use by another program. Try again in a moment."
    UNREADABLE = "could not be read."


class UnusableFileError(UserError):
    """The file at `path` cannot be merged, for the reason given by `code`."""

    def __init__(
        self, path: Path, code: BundleErrorCode = BundleErrorCode.DAMAGED, cause: str = ""
    ) -> None:
        super().__init__(f"{path} {code} {cause}".rstrip())
        self.path, self.code = path, code


class _ScratchStore(Store):
    """A temporary store, which is migrated without a backup or synchronous writes."""

    def _migrate_file(self, connection: sqlite3.Connection, version: int) -> None:
        connection.execute("PRAGMA synchronous = OFF")
        check_schema(connection, self.path, version)
        self._apply_migrations(connection)


@contextmanager
def _reserve_scratch_path(store_path: Path) -> Iterator[Path]:
    """Yield a store path in a temporary directory next to `store_path`.

    A `StoreError` for the temporary path is re-raised as a `StoreError` for `store_path`.
    """
    with ExitStack() as stack:
        with translate_file_errors(store_path):
            store_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path = stack.enter_context(temporary_directory(store_path.parent)) / STORE_NAME
        try:
            yield path
        except StoreError as error:
            if error.path == path:
                raise StoreError(error.code, store_path) from error
            raise


@contextmanager
def create_scratch_store(store_path: Path) -> Iterator[Store]:
    """Yield an empty temporary store in the directory of `store_path`."""
    with _reserve_scratch_path(store_path) as path, _ScratchStore(path) as scratch:
        yield scratch


@contextmanager
def create_bundle(store: Store, path: Path, progress: Progress = ignore_progress) -> Iterator[None]:
    """Attach an empty database to `store` as `other`, and on exit write it to `path` as a bundle.

    The `with` block runs in one transaction.
    """
    with create_scratch_store(store.path) as scratch:
        with attach_store(store, scratch.path), store.open_transaction():
            yield
        with (
            write_atomically(path) as partial_path,
            partial_path.open("wb") as file,
            zipfile.ZipFile(file, "w") as archive,
            archive.open(STORE_NAME, "w", force_zip64=True) as member_file,
            scratch.path.open("rb") as source,
        ):
            size_bytes = scratch.path.stat().st_size
            _copy_stream(source, member_file.write, size_bytes, flush_on_progress(file, progress))


def save_bundle(
    store: Store,
    path: Path,
    learner_id: str | None = None,
    *,
    retention: Retention | None = None,
    progress: Progress = ignore_progress,
) -> None:
    """Write the records of `learner_id`, or of all learners if None, to a bundle at `path`.

    Readings that have expired under `retention` are omitted.
    """
    is_expired = retention.build_expired_condition() if retention else "0"
    with create_bundle(store, path, scale_progress(progress, 0.6, 1)):
        _copy_tables(store, learner_id, is_expired, scale_progress(progress, 0, 0.6))


def _copy_tables(store: Store, learner_id: str | None, is_expired: str, progress: Progress) -> None:
    batched_tables = [
        table for table in MERGED_TABLES if table in EVENT_TABLES or table in CAMERA_TABLES
    ]
    parameters = {
        "learners": json.dumps(
            list(get_merged_profile_groups(store).get(learner_id or "", [learner_id]))
        )
    }
    for table in MERGED_TABLES:
        if table not in batched_tables:
            where = _build_learner_condition(table) if learner_id else "true"
            copy_rows(store, table, "main", "other", where, parameters)
    batch_condition = (
        "sitting IN (SELECT id FROM other.sittings WHERE id BETWEEN ? AND ? AND NOT {})"
    )
    for first_id, last_id, fraction in iterate_session_batches(store, "other"):
        for table in batched_tables:
            where = batch_condition.format(is_expired if table in CAMERA_TABLES else "0")
            copy_rows(store, table, "main", "other", where, (first_id, last_id))
        progress(fraction)


def _build_learner_condition(table: str) -> str:
    match TABLES[table].owner:
        case Owner.LEARNER | Owner.LEARNER_ID:
            return f"{'id' if table == 'learners' else 'learner'} IN {_LEARNER_IDS}"
        case Owner.SESSION | Owner.EVENT:
            return "sitting IN (SELECT id FROM other.sittings)"
        case Owner.DOCUMENT if table == "documents":
            return " OR ".join(
                f"id IN (SELECT {column} FROM main.sittings WHERE learner IN {_LEARNER_IDS})"
                for column in DOCUMENT_COLUMNS
            )
        case Owner.DOCUMENT:
            return "snapshot IN (SELECT id FROM other.documents)"


@contextmanager
def open_bundle(
    path: Path, progress: Progress = ignore_progress, *, store_path: Path | None = None
) -> Iterator[Store]:
    """Yield a validated temporary copy of the bundle or store at `path`. `path` is not modified.

    The copy is created next to `store_path`, by default this machine's store. Raise
    `UnusableFileError` if `path` is invalid, or `StoreError` if the copy cannot be written.
    """
    with (
        _reserve_scratch_path(store_path or get_data_directory() / STORE_NAME) as copy_path,
        ExitStack() as stack,
    ):
        try:
            with path.open("rb") as file:
                copy_source = {b"PK": _extract_store, b"SQ": _copy_store}.get(file.read(2))
            if copy_source is None:
                raise UnusableFileError(path)
            copy_source(path, copy_path, progress)
            store = stack.enter_context(_ScratchStore(copy_path))
            _check_contents(store, path)
        except StoreError as error:
            if error.code is StoreErrorCode.NEWER:
                raise UnusableFileError(path, BundleErrorCode.NEWER) from error
            if error.code in (StoreErrorCode.DAMAGED, StoreErrorCode.FOREIGN):
                raise UnusableFileError(path) from error
            raise
        except OSError as error:
            raise UnusableFileError(
                path, BundleErrorCode.UNREADABLE, f"{error.strerror}."
            ) from error
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, UnicodeError) as error:
            raise UnusableFileError(path) from error
        except sqlite3.Error as error:
            if not is_undecodable(error):
                raise
            raise UnusableFileError(path) from error
        yield store


def is_undecodable(error: sqlite3.Error) -> bool:
    """Return whether `error` reports invalid UTF-8 text, which has no SQLite error code."""
    return isinstance(error, sqlite3.OperationalError) and not hasattr(error, "sqlite_errorname")


def _check_contents(store: Store, path: Path) -> None:
    """Raise `UnusableFileError` for `path` if `store` has an invalid schema, profile or document.

    Merging a corrupt profile would make `list_profiles` fail. Merging a document that does not
    match its hash would prevent a valid document with that id from being stored.
    """
    with closing(open_connection(store.path)) as connection:
        check_schema(connection, store.path, SCHEMA_VERSION)
    try:
        list_profiles(store)
        for row in store.fetch_dicts("SELECT * FROM learners"):
            merge_fields(row, row | {"field_versions": "{}"})
        for (known_erasures,) in store.fetch_rows(
            "SELECT coalesce(known_erasures, '[]') FROM joins"
        ):
            set(json.loads(known_erasures))
    except (ValueError, TypeError, AttributeError) as error:
        raise UnusableFileError(path) from error
    sql = "SELECT CAST(content AS BLOB) FROM documents WHERE id = ?"
    for (document_id,) in store.fetch_rows("SELECT id FROM documents"):
        if (
            not hashlib.sha256(store.fetch_value(sql, (document_id,)) or b"")
            .hexdigest()
            .startswith(document_id)
        ):
            raise UnusableFileError(path)


def _extract_store(path: Path, copy_path: Path, progress: Progress) -> None:
    def append_chunk(chunk: bytes) -> None:
        with translate_file_errors(copy_path), copy_path.open("ab") as target:
            target.write(chunk)

    with zipfile.ZipFile(path) as archive:
        member = archive.getinfo(STORE_NAME)
        # Bundles are never compressed or encrypted. Rejecting both prevents a ZIP bomb.
        is_uncompressed = member.compress_type == zipfile.ZIP_STORED and not member.flag_bits
        if not (is_uncompressed and member.file_size):
            raise UnusableFileError(path)
        with archive.open(member) as member_file:
            _copy_stream(member_file, append_chunk, member.file_size, progress)


def _copy_store(path: Path, copy_path: Path, progress: Progress) -> None:
    """Copy `path` with SQLite's backup API, which is consistent under concurrent writes."""

    def report_progress(status: int, remaining_pages: int, total_pages: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise UnusableFileError(path, BundleErrorCode.BUSY)
        progress(1 - remaining_pages / max(total_pages, 1))

    with (
        translate_sqlite_errors(copy_path),
        closing(open_connection(path)) as source,
        closing(open_connection(copy_path)) as target,
    ):
        target.execute("PRAGMA synchronous = OFF")
        try:
            source.backup(target, pages=2048, progress=report_progress)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(_SOURCE_ERRORS):
                raise UnusableFileError(path, BundleErrorCode.UNREADABLE, f"{error}.") from error
            raise
        check_copy(target, copy_path)


def _copy_stream(
    source: IO[bytes], write: Callable[[bytes], object], size_bytes: int, progress: Progress
) -> None:
    copied_bytes = 0
    while chunk := source.read(_CHUNK_BYTES):
        write(chunk)
        copied_bytes += len(chunk)
        progress(copied_bytes / size_bytes)
