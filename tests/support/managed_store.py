"""Helpers for testing `ManagedStore` without a window."""

from contextlib import contextmanager
from datetime import timedelta

from desktop.config import MachineConfig
from desktop.storage.maintenance.managed_store import ManagedStore
from desktop.storage.store import Store
from tests.support.session_driver import START_TIME


@contextmanager
def open_managed_store(directory, day=0, **settings):
    """Open the store in `directory` as the application does at startup, with the clock set to `day`
    days after the default test date.
    """
    with ManagedStore(
        directory, MachineConfig(**settings), lambda: START_TIME + timedelta(day)
    ) as store:
        yield store


def find_files_containing(directory, content):
    return [
        path.name
        for path in directory.rglob("*")
        if path.is_file() and content in path.read_bytes()
    ]


def corrupt_table(path, table):
    """Corrupt the root page of `table` in the database at `path`. The database still opens, because
    SQLite reads that page only when `table` is accessed.
    """
    with Store(path) as store:
        page = store.fetch_value("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 64)
