"""Queries over all of a store's sessions, for the commands and the diagnostics."""

from datetime import datetime

from desktop.storage.repositories.sessions import Session, load_sessions
from desktop.storage.store import Store, format_timestamp


def has_sessions(store: Store) -> bool:
    """Return whether `store` holds any session, demos included."""
    return bool(store.fetch_value("SELECT count(*) FROM sittings"))


def list_sessions_by_start(store: Store) -> list[Session]:
    """Return every session in `store`, oldest first."""
    return load_sessions(store, "ORDER BY started, id")


def find_start_outside(store: Store, earliest: datetime, latest: datetime) -> str | None:
    """Return the latest session start time that is before `earliest` or after `latest`, or None.

    Demo sessions are excluded, because their simulated clock produces future timestamps.
    """
    started: str | None = store.fetch_value(
        "SELECT max(started) FROM sittings WHERE purpose != 'demo' AND started NOT BETWEEN ? AND ?",
        (format_timestamp(earliest), format_timestamp(latest)),
    )
    return started
