"""Opens and configures every SQLite connection to a store, backup or bundle."""

import sqlite3
from pathlib import Path


def open_connection(path: Path | str, *, timeout: float = 5.0) -> sqlite3.Connection:
    """Open `path` in autocommit mode, shareable between threads. `timeout` is in seconds."""
    connection = sqlite3.connect(
        path, timeout=timeout, isolation_level=None, check_same_thread=False
    )
    # On macOS, fsync without F_FULLFSYNC leaves a commit in the drive's write cache.
    connection.execute("PRAGMA fullfsync = ON")
    # Keep SQLite's temporary data in memory, so that sorts and statement journals do not write
    # learner records to the system's temporary directory.
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection
