"""Atomic, durable file writes."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from keenly_common.temporary import create_directory, temporary_directory

# `flush_on_progress` flushes every 2 MiB, which a slow USB drive writes in about 0.5 seconds.
_FLUSH_INTERVAL_BYTES = 2 << 20


@contextmanager
def write_atomically(path: Path, *, staging_directory: Path | None = None) -> Iterator[Path]:
    """Yield a private temporary path, and atomically rename it to `path` on success.

    The file is created in `staging_directory` (default: the parent of `path`), and is flushed to
    disk so that the drive can be removed.
    """
    create_directory(path.parent)
    with temporary_directory(staging_directory or path.parent) as directory:
        temporary_path = directory / "partial"
        try:
            yield temporary_path
            with temporary_path.open("r+b") as file:
                _flush_to_disk(file.fileno())
            temporary_path.replace(path)
            _flush_directory(path.parent)
        except OSError as error:
            if error.filename and Path(error.filename) == temporary_path:
                error.filename = str(path)
            raise


def flush_on_progress(
    file: IO[bytes], progress: Callable[[float], None]
) -> Callable[[float], None]:
    """Return a progress callback that calls `progress`, and flushes `file` to disk after every
    `_FLUSH_INTERVAL_BYTES` written.

    Without these flushes, the writes accumulate in the page cache, and the final flush blocks
    without reporting progress or allowing cancellation.
    """
    flushed_bytes = 0

    def report_progress(fraction: float) -> None:
        nonlocal flushed_bytes
        if file.tell() - flushed_bytes >= _FLUSH_INTERVAL_BYTES:
            file.flush()
            _flush_to_disk(file.fileno())
            flushed_bytes = file.tell()
        progress(fraction)

    return report_progress


def _flush_to_disk(descriptor: int) -> None:
    """Flush the file `descriptor` to permanent storage.

    On macOS, use `F_FULLFSYNC`, because `fsync` does not flush the drive's write cache. Fall back
    to `fsync` if that fails, as it does on network drives.
    """
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _flush_directory(directory: Path) -> None:
    """Flush the entries of `directory` to disk. Errors are ignored, because Windows and some
    network drives cannot flush a directory.
    """
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            _flush_to_disk(descriptor)
        finally:
            os.close(descriptor)
