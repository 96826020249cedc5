"""Reading untrusted files and archives within size limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from resources.importers.errors import ImportErrorCode, ImportFileError

MEGABYTE = 1_000_000
# `_ZIP_ERRORS` includes `RuntimeError`, because `zipfile` raises it for an encrypted member and
# raises its subclass `NotImplementedError` for an unknown compression method.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError)


class TemporaryFileError(OSError):
    """Writing a temporary copy failed. The imported file itself may be valid."""


def check_size(size: int, max_megabytes: int) -> None:
    """Raise `ImportFileError` if `size`, in bytes, exceeds `max_megabytes`."""
    if size > max_megabytes * MEGABYTE:
        raise ImportFileError(ImportErrorCode.TOO_LARGE, megabytes=max_megabytes)


@contextmanager
def wrap_read_errors() -> Iterator[None]:
    """Convert I/O and zip errors, except `TemporaryFileError`, to `ImportFileError`."""
    try:
        yield
    except TemporaryFileError:
        raise
    except OSError as error:
        raise ImportFileError(ImportErrorCode.UNREADABLE, cause=error.strerror or error) from error
    except _ZIP_ERRORS as error:
        raise ImportFileError(ImportErrorCode.DAMAGED) from error


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    """Read `path`. Raises `ImportFileError` if it is unreadable or exceeds `max_megabytes`."""
    with wrap_read_errors(), path.open("rb") as file:
        data = file.read(max_megabytes * MEGABYTE + 1)
    check_size(len(data), max_megabytes)
    return data


def check_unpacked_size(archive: zipfile.ZipFile, max_megabytes: int) -> None:
    """Raise `ImportFileError` if the declared sizes in `archive` exceed `max_megabytes`.

    zipfile stops reading at a member's declared size, so their sum bounds the output.
    """
    members = archive.infolist()
    check_size(sum(member.file_size for member in members), max_megabytes)
    # Reject compression methods other than `ZIP_STORED` and `ZIP_DEFLATED`, because `zipfile` does
    # not limit their memory use and no supported file format uses them.
    if any(
        member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
    ):
        raise ImportFileError(ImportErrorCode.DAMAGED)
