"""Deletion of readings that are older than the configured retention period."""

import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from desktop.storage.erasure.copies import get_purge_marker_path, mark_purge_pending
from desktop.storage.erasure.retention import Retention
from desktop.storage.erasure.rows import delete_readings
from desktop.storage.store import Store

# `_SELECT_SESSIONS_WITH_READINGS` skip-scans the primary key of `readings` for distinct session
# ids, which avoids a full scan of `readings` or `sittings`.
_SELECT_SESSIONS_WITH_READINGS = """WITH RECURSIVE sensed (sitting) AS (
        SELECT min(sitting) FROM readings
        UNION ALL SELECT (SELECT min(sitting) FROM readings WHERE sitting > sensed.sitting)
        FROM sensed WHERE sitting NOT NULL)
    SELECT id FROM sensed CROSS JOIN sittings ON id = sensed.sitting"""


def expire_readings(store: Store, days: int, now: datetime) -> None:
    """Delete the readings dated more than `days` from `now`, and mark a purge as pending."""
    condition = Retention(days, now).build_expired_condition()
    if expired_rows := store.fetch_rows(f"{_SELECT_SESSIONS_WITH_READINGS} WHERE {condition}"):
        with store.open_transaction():
            delete_readings(store, [session_id for (session_id,) in expired_rows])
            mark_purge_pending(store)


class _QuarantinedStore(Store):
    def _migrate_file(self, connection: sqlite3.Connection, version: int) -> None:
        """Do not migrate a quarantined file, because its pre-migration backup would be listed as
        the newest backup of the live store.
        """


def expire_quarantined_readings(path: Path, days: int, now: datetime) -> None:
    """Delete the readings dated more than `days` from `now` in the quarantined file at `path`.

    A file that cannot be edited is not deleted, because it may hold the only copy of some answers.
    """
    with (
        suppress(OSError, sqlite3.DatabaseError, UnicodeDecodeError),
        _QuarantinedStore(path, create=False) as quarantined_store,
    ):
        expire_readings(quarantined_store, days, now)
        if get_purge_marker_path(path).exists():
            quarantined_store.vacuum_file()
            get_purge_marker_path(path).unlink()


def has_expired_readings(store: Store, session_id: str, retention: Retention) -> bool:
    """Return whether `session_id` has camera readings that `retention` no longer allows."""
    sql = f"SELECT {retention.build_expired_condition()} FROM sittings WHERE id = ?"
    return bool(store.fetch_value(sql, (session_id,)))
