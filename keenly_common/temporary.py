"""Private temporary directories. Those left by a killed process are removed by a later process."""

import errno
import os
import platform
import re
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_HOST_ID = f"{zlib.crc32(os.fsencode(platform.node())):08x}"[:6]
_NAME = re.compile(r"\.keenly-(?P<host_id>[0-9a-f]{6})-[0-9a-f]{8}\.tmp")
# `_LEGACY_NAME` matches the temporary files and export directories of Keenly 0.1, which have no
# lock file.
_LEGACY_NAME = re.compile(r"\.[0-9a-f]{16}\.partial|\.keenly-[0-9a-f]{8}")
_LOCK_NAME, _CONTENT_NAME = "lock", "files"
# On Windows, mode 0o700 sets an ACL that files keep after a rename, which would deny other accounts
# access to the finished output. With 0o777, the temporary directory inherits the ACL of its parent
# instead.
_MODE = 0o777 if sys.platform == "win32" else 0o700
_FULL_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MAX_IDLE_SECONDS = 3600
_LEGACY_POLL_SECONDS = 0.5


@contextmanager
def temporary_directory(parent: Path) -> Iterator[Path]:
    """Yield an empty directory inside `parent` that other accounts cannot enter.

    Files in it get the default permissions, so they are ordinary files once renamed out of it.
    A file lock marks it as in use, and the operating system releases the lock of a killed process.
    """
    create_directory(parent)
    remove_abandoned_files(parent)
    root, lock_file = _create_locked_directory(parent)
    try:
        (root / _CONTENT_NAME).mkdir()
        yield root / _CONTENT_NAME
    except OSError as error:
        # An `OSError` from `write` has no `filename`, so report `parent` as the location of a
        # disk-full error.
        if error.errno in _FULL_DISK_ERRORS and not error.filename:
            error.filename = str(parent)
        raise
    finally:
        shutil.rmtree(root / _CONTENT_NAME, ignore_errors=True)
        lock_file.close()
        shutil.rmtree(root, ignore_errors=True)


def create_directory(path: Path) -> None:
    """Create `path` and its parents. Raises `NotADirectoryError` if `path` is a file."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        message = os.strerror(errno.ENOTDIR)
        raise NotADirectoryError(errno.ENOTDIR, message, error.filename) from None


def remove_abandoned_files(directory: Path) -> None:
    """Remove the temporary files that killed processes left in `directory`. Never raises."""
    with suppress(OSError):
        for name in os.listdir(directory):  # noqa: PTH208 - a Path for each entry is slow.
            with suppress(OSError):
                if match := _NAME.fullmatch(name):
                    _remove_if_unlocked(directory / name, match["host_id"] == _HOST_ID)
                elif _LEGACY_NAME.fullmatch(name):
                    _remove_if_unused(directory / name)


def get_idle_seconds(path: Path) -> float:
    """Return the time since `path`, or anything below it, was last modified."""
    return time.time() - _get_modified_time(path)


def _create_locked_directory(parent: Path) -> tuple[Path, IO[bytes]]:
    """Create a temporary directory in `parent`, and return it with its open, locked lock file.

    Retry if another process removes the new directory before it is locked.
    """
    while True:
        root = parent / f".keenly-{_HOST_ID}-{os.urandom(4).hex()}.tmp"
        try:
            root.mkdir(_MODE)
        except OSError as error:
            error.filename = str(parent)
            raise
        try:
            lock_file = (root / _LOCK_NAME).open("xb")
        except FileNotFoundError:
            continue
        except OSError:
            shutil.rmtree(root, ignore_errors=True)
            raise
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # The file system may not support locks.
                fcntl.flock(lock_file, fcntl.LOCK_EX)
        if (root / _LOCK_NAME).exists():
            return root, lock_file
        lock_file.close()


def _remove_if_unlocked(root: Path, is_local: bool) -> None:
    if root.is_symlink():
        return
    is_stale = get_idle_seconds(root) > _MAX_IDLE_SECONDS
    # Keep another host's directory until it is stale, because a network file system may not share
    # locks between hosts.
    if not (is_local or is_stale):
        return
    lock_path = root / _LOCK_NAME
    if not lock_path.exists():
        # A temporary directory without a lock file is empty, unless an earlier removal was
        # interrupted. Remove it recursively only if it is stale.
        if is_stale:
            shutil.rmtree(root)
        else:
            root.rmdir()
    elif sys.platform == "win32":
        lock_path.unlink()  # Raises OSError while the owning process has the lock file open.
        shutil.rmtree(root)
    else:
        import fcntl

        with lock_path.open("r+b") as lock_file:
            try:
                fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if isinstance(error, BlockingIOError) or not is_stale:
                    return
            shutil.rmtree(root / _CONTENT_NAME, ignore_errors=True)
            lock_path.unlink()
        shutil.rmtree(root)


def _remove_if_unused(path: Path) -> None:
    """Remove the legacy temporary `path`, which has no lock file, unless it may be in use.

    An open `path` is always kept. One modified within `_MAX_IDLE_SECONDS` is removed only on Linux,
    if the current user owns it and it does not change for `_LEGACY_POLL_SECONDS`.
    """
    if path.is_symlink():
        return
    if get_idle_seconds(path) <= _MAX_IDLE_SECONDS:
        if sys.platform != "linux" or path.stat().st_uid != os.getuid() or _is_open(path):
            return
        modified_time = _get_modified_time(path)
        time.sleep(_LEGACY_POLL_SECONDS)
        if _get_modified_time(path) != modified_time:
            return
    if _is_open(path):
        return
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


def _get_modified_time(path: Path) -> float:
    return max(entry.lstat().st_mtime for entry in (path, *path.rglob("*")))


def _is_open(path: Path) -> bool:
    """Whether /proc lists a descriptor for `path` or a file below it."""
    resolved = path.resolve()
    for descriptor in Path("/proc").glob("[0-9]*/fd/*"):
        with suppress(OSError):
            if descriptor.readlink().is_relative_to(resolved):
                return True
    return False
