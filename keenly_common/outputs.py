"""Overwrite protection for output paths that the user specifies.

Keenly never replaces a SQLite store, an input file, or a file that it did not write, and never
replaces data with an empty result. Call `check_output` before computing the output, and write it
with `write_output`.
"""

import csv
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path

from keenly_common.errors import UserError
from keenly_common.files import write_atomically
from keenly_common.temporary import temporary_directory

SQLITE_SIGNATURE = b"SQLite format 3"
# `_STORE_FILE_NAME` matches keenly.db, its journal files and keenly.lock. These are protected by
# name, because they may be empty or absent and then have no SQLite signature.
_STORE_FILE_NAME = re.compile(r"keenly\.(db(-journal|-wal|-shm)?|lock)", re.IGNORECASE)
_DESCRIPTOR_PATH = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")
_STANDARD_DESCRIPTORS = {"/dev/stdout": 1, "/dev/stderr": 2}


class Content(Enum):
    """The classification of an existing file at an output path.

    `EMPTY` and `DATA` are earlier outputs of the same command, without and with data. `FOREIGN` is
    any other file.
    """

    FOREIGN = auto()
    EMPTY = auto()
    DATA = auto()


type Recognizer = Callable[[Path], Content]


class ProtectedFileError(UserError):
    """Writing to `path` would destroy a file that must be kept."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path} {reason}")
        self.path = path


class ProtectedStoreError(ProtectedFileError):
    """`path` is a database or has a name that is reserved for one."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "is a database, which is never replaced. Choose another name.")


class EmptyOutputError(ProtectedFileError):
    """An empty result would replace an earlier output that holds data."""


def check_output(
    path: Path, recognize: Recognizer, *, inputs: Iterable[Path | None] = (), is_empty: bool = False
) -> None:
    """Apply `check_replaceable`, then raise `OSError` unless `path` can be written."""
    check_replaceable(path, recognize, inputs=inputs, is_empty=is_empty)
    if not is_stream(path):
        with temporary_directory(_follow_link(path).parent):
            pass


def check_replaceable(
    path: Path, recognize: Recognizer, *, inputs: Iterable[Path | None] = (), is_empty: bool = False
) -> None:
    """Raise `ProtectedFileError` if `path` is a SQLite store, one of `inputs`, or a non-empty file
    that `recognize` classifies as `Content.FOREIGN`.

    `is_empty` means that the new output has no data. In that case, raise `EmptyOutputError` if the
    existing file has data.
    """
    if is_store(path):
        raise ProtectedStoreError(path)
    if not path.exists():
        return
    if path.is_file() and any(item and item.exists() and path.samefile(item) for item in inputs):
        raise ProtectedFileError(path, "is read by this command. Choose another name to write to.")
    if is_stream(path):
        return
    if not path.is_file():
        raise ProtectedFileError(path, "is a folder or a device, not a file. Choose another name.")
    if not path.stat().st_size:
        return
    content = recognize(path)
    if content is Content.FOREIGN:
        raise ProtectedFileError(
            path,
            "exists and is not an earlier output of this command, so it was kept. "
            "Choose another name, or move that file.",
        )
    if is_empty and content is Content.DATA:
        raise EmptyOutputError(
            path,
            "holds data and the new output has none, so it was kept. "
            "Delete it first if it is no longer needed.",
        )


@contextmanager
def write_output(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and transfer its content to `path` if the block succeeds.

    A regular file, or the target of a symbolic link, is replaced atomically. If `path` is a stream
    such as /dev/stdout, the content is copied to it.
    """
    if not is_stream(path):
        with write_atomically(_follow_link(path)) as temporary_path:
            yield temporary_path
        return
    with temporary_directory(Path(tempfile.gettempdir())) as directory:
        yield directory / "output"
        # Duplicate the descriptor instead of reopening `path`, because reopening /dev/stdout would
        # truncate a file that the shell has opened for appending.
        descriptor = get_descriptor(path)
        try:
            stream = path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")
            with stream, (directory / "output").open("rb") as source:
                shutil.copyfileobj(source, stream)
        except OSError as error:
            error.filename = str(path)
            raise


def is_store(path: Path) -> bool:
    """Whether `path` is a SQLite database, or has a name that a Keenly store uses."""
    if _STORE_FILE_NAME.fullmatch(path.resolve().name):
        return True
    return path.is_file() and read_prefix(path, len(SQLITE_SIGNATURE)) == SQLITE_SIGNATURE


def is_stream(path: Path) -> bool:
    """Whether `path` is an open descriptor, a pipe or a character device such as /dev/null."""
    if not path.exists():
        return False
    mode = path.stat().st_mode
    return get_descriptor(path) is not None or stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)


def get_descriptor(path: Path) -> int | None:
    """Return the file descriptor that `path` refers to, such as 1 for /dev/stdout or a symbolic
    link to it. Return None if `path` is not a descriptor path.
    """
    for candidate in (path, path.readlink()) if path.is_symlink() else (path,):
        if match := _DESCRIPTOR_PATH.fullmatch(name := candidate.as_posix()):
            return int(match[1])
        if name in _STANDARD_DESCRIPTORS:
            return _STANDARD_DESCRIPTORS[name]
    return None


def read_prefix(path: Path, byte_count: int = 4096) -> bytes:
    """Return the first `byte_count` bytes of `path`."""
    with path.open("rb") as file:
        return file.read(byte_count)


def recognize_table(
    path: Path, is_header: Callable[[list[str]], bool], row_pattern: str, delimiter: str = ","
) -> Content:
    """Classify the UTF-8 table at `path`, whose cells are separated by `delimiter`.

    It is `FOREIGN` unless `is_header` accepts its first row, and each other row has as many cells
    and, when joined by tabs, matches `row_pattern`.
    """
    pattern, content = re.compile(row_pattern, re.DOTALL), Content.EMPTY
    with path.open(encoding="utf-8", newline="") as file:
        rows: Iterator[Sequence[str]] = csv.reader(file, delimiter=delimiter)
        try:
            header = list(next(rows, []))
            if not is_header(header):
                return Content.FOREIGN
            for row in rows:
                if len(row) != len(header) or not pattern.fullmatch("\t".join(row)):
                    return Content.FOREIGN
                content = Content.DATA
        except UnicodeDecodeError, csv.Error:
            return Content.FOREIGN
    return content


def _follow_link(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path
