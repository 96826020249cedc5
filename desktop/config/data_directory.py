"""The location and permissions of the data directory."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from platformdirs import user_data_path

from desktop.config import MachineConfig, load_machine_config

STORE_NAME = "keenly.db"
# The file `PROVISIONED_NAME` records which class list and course files from lab.toml have been
# imported.
PROVISIONED_NAME = "keenly.deployed"
_KEENLY_NAME_PREFIXES = ("keenly", "backups", "courses", "class.ini", "assignments", "studies", ".")
_GROUP_AND_OTHER_PERMISSIONS = stat.S_IRWXG | stat.S_IRWXO


def get_data_directory(machine_config: MachineConfig | None = None) -> Path:
    """Return `KEENLY_DATA`, the configured directory or the platform default. It may not exist."""
    if override := os.environ.get("KEENLY_DATA"):
        return Path(override).expanduser()
    return (machine_config or load_machine_config()).data_directory or user_data_path(
        "Keenly", appauthor=False
    )


def prepare_directory(directory: Path) -> None:
    """Create `directory` with owner-only access. Raises `OSError` unless it is writable."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Restrict the permissions of `directory` only if it contains nothing but Keenly's files and
    # hidden files.
    if all(entry.name.startswith(_KEENLY_NAME_PREFIXES) for entry in directory.iterdir()):
        _make_private(directory)
    if not os.access(directory, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), directory)
    with TemporaryFile(dir=directory, buffering=0) as probe:
        probe.write(bytes(4096))
    if (store := directory / STORE_NAME).exists():
        _make_private(store)
        if not os.access(store, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), store)


def is_private(path: Path) -> bool:
    """Return whether only the owner can access `path`. Always True on Windows, which uses ACLs."""
    return os.name == "nt" or not path.stat().st_mode & _GROUP_AND_OTHER_PERMISSIONS


def _make_private(path: Path) -> None:
    # A USB drive's file system may not support permissions.
    with suppress(OSError):
        if not is_private(path):
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_GROUP_AND_OTHER_PERMISSIONS)
