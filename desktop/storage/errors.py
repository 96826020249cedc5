"""`StoreError`, its user-facing messages, and translation from SQLite and OS errors."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryFile

from keenly_common.translation import QT_TRANSLATE_NOOP


class StoreErrorCode(StrEnum):
    """The cause of a `StoreError`. Each value is a message template with a `path` field."""

    FULL = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} could not be saved: the disk is full."
    )
    READ_ONLY = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} could not be saved: the folder is read-only."
    )
    MISSING = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} could not be opened: the folder is missing or not allowed."
    )
    UNREACHABLE = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} could not be reached: check the drive."
    )
    BUSY = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} are in use by another program. Try again in a moment."
    )
    IN_USE = QT_TRANSLATE_NOOP(
        "Errors", "Keenly is already open with the records in {path}, on this computer or another."
    )
    DAMAGED = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} are damaged. The file was left as it is."
    )
    NEWER = QT_TRANSLATE_NOOP(
        "Errors",
        "{path} was written by a newer Keenly, and was left as it is. Update Keenly to open it.",
    )
    FOREIGN = QT_TRANSLATE_NOOP("Errors", "{path} is not a Keenly store. It was left as it is.")
    GONE = QT_TRANSLATE_NOOP(
        "Errors", "The records in {path} are gone, but their backups are still there."
    )


# Restoring a backup resolves the errors in `RESTORABLE_ERROR_CODES`, but retrying does not.
RESTORABLE_ERROR_CODES = frozenset(
    {StoreErrorCode.DAMAGED, StoreErrorCode.NEWER, StoreErrorCode.FOREIGN, StoreErrorCode.GONE}
)

_CODES_BY_SQLITE_ERROR = {
    "SQLITE_FULL": StoreErrorCode.FULL,
    "SQLITE_READONLY_DBMOVED": StoreErrorCode.MISSING,
    "SQLITE_READONLY": StoreErrorCode.READ_ONLY,
    "SQLITE_CANTOPEN": StoreErrorCode.MISSING,
    "SQLITE_PERM": StoreErrorCode.MISSING,
    "SQLITE_IOERR": StoreErrorCode.UNREACHABLE,
    "SQLITE_BUSY": StoreErrorCode.BUSY,
    "SQLITE_CORRUPT": StoreErrorCode.DAMAGED,
    "SQLITE_NOTADB": StoreErrorCode.DAMAGED,
}
# SQLite can return `_POSSIBLE_DISK_FULL_ERRORS` instead of SQLITE_FULL if a disk quota is exceeded
# or no inodes are free.
_POSSIBLE_DISK_FULL_ERRORS = ("SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC", "SQLITE_CANTOPEN")
_PROBE_BYTES = 1 << 20
_CODES_BY_ERRNO: dict[int | None, StoreErrorCode] = {
    errno.ENOSPC: StoreErrorCode.FULL,
    errno.EDQUOT: StoreErrorCode.FULL,
    errno.EROFS: StoreErrorCode.READ_ONLY,
    errno.EIO: StoreErrorCode.UNREACHABLE,
}


class StoreError(OSError):
    """The store at `path` could not be read or written. The message is user-facing."""

    def __init__(self, code: StoreErrorCode, path: Path) -> None:
        super().__init__(code.format(path=path))
        self.code, self.path = code, path


@contextmanager
def translate_sqlite_errors(path: Path) -> Iterator[None]:
    """Re-raise SQLite I/O, lock and corruption errors as `StoreError` for `path`.

    Other SQLite errors, such as syntax errors and constraint violations, propagate unchanged.
    """
    try:
        yield
    except sqlite3.DatabaseError as error:
        error_name = getattr(error, "sqlite_errorname", "")
        for prefix, code in _CODES_BY_SQLITE_ERROR.items():
            if error_name.startswith(prefix):
                is_full = error_name in _POSSIBLE_DISK_FULL_ERRORS and _is_disk_full(path.parent)
                raise StoreError(StoreErrorCode.FULL if is_full else code, path) from error
        raise


def _is_disk_full(directory: Path) -> bool:
    try:
        with TemporaryFile(dir=directory) as probe:
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return _CODES_BY_ERRNO.get(error.errno) is StoreErrorCode.FULL
    return False


@contextmanager
def translate_file_errors(path: Path) -> Iterator[None]:
    """Re-raise `OSError` and SQLite I/O errors as `StoreError` for `path`."""
    try:
        with translate_sqlite_errors(path):
            yield
    except StoreError:
        raise
    except OSError as error:
        is_denied = isinstance(error, PermissionError) and os.path.isdir(path.parent)  # noqa: PTH112
        default_code = StoreErrorCode.READ_ONLY if is_denied else StoreErrorCode.MISSING
        raise StoreError(_CODES_BY_ERRNO.get(error.errno, default_code), path) from error
