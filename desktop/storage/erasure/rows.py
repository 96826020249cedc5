"""Deletes a learner or their camera readings from the store.

An erasure adds a marker that propagates to other stores in merges. A removal is local.
"""

from collections.abc import Iterable
from datetime import datetime

from desktop.storage.aliases import record_current_aliases
from desktop.storage.erasure.copies import mark_purge_pending, purge_deleted_data
from desktop.storage.erasure.markers import record_erasure
from desktop.storage.store import Store
from desktop.storage.tables import CAMERA_TABLES, DROP_UNUSED_DOCUMENTS

_SELECT_ANY_READING = """SELECT 1 FROM sittings WHERE learner = ?
    AND EXISTS (SELECT 1 FROM readings WHERE sitting = sittings.id) LIMIT 1"""
# Selects a learner's sessions from the first one that has or had camera readings. A session listed
# in `erasures` has had its readings deleted, but they influenced later beliefs.
_SELECT_SESSIONS_SINCE_FIRST_READING = """SELECT id FROM sittings
    WHERE learner = :learner AND number >= (
    SELECT min(number) FROM sittings WHERE learner = :learner AND (
        EXISTS (SELECT 1 FROM readings WHERE sitting = sittings.id) OR
        EXISTS (SELECT 1 FROM erasures WHERE sitting = sittings.id)))"""


def has_readings(store: Store, learner_id: str) -> bool:
    """Return whether any session of `learner_id` has camera readings."""
    return bool(store.fetch_value(_SELECT_ANY_READING, (learner_id,)))


def erase_readings(store: Store, learner_id: str, now: datetime) -> None:
    """Erase the readings of `learner_id`, and all beliefs and estimates since the first reading.

    Later sessions without a camera are included, because their estimates derive from earlier
    sessions. `now` is the timestamp of the erasure marker.
    """
    with store.open_transaction():
        session_rows = store.fetch_rows(
            _SELECT_SESSIONS_SINCE_FIRST_READING, {"learner": learner_id}
        )
        delete_readings(store, [session_id for (session_id,) in session_rows])
        record_erasure(store, learner_id, "readings", now)
        mark_purge_pending(store)
    purge_deleted_data(store)


def erase_learner(store: Store, learner_id: str, now: datetime) -> None:
    """Erase `learner_id` from `store`, and add a marker at `now` that propagates in merges."""
    with store.open_transaction():
        # Without an alias, the marker would also erase another learner who has the same roster id.
        record_current_aliases(store, learner_id)
        record_erasure(store, learner_id, "learner", now)
        _delete_learner(store, learner_id)
    purge_deleted_data(store)


def remove_learner(store: Store, learner_id: str) -> None:
    """Delete `learner_id` from `store` and its backups, without adding an erasure marker.

    Other stores are unaffected, and a merge or roster import can add the learner again.
    """
    with store.open_transaction():
        store.execute(
            "INSERT OR IGNORE INTO removals SELECT id FROM learners WHERE :id IN (id, joined_to)",
            {"id": learner_id},
        )
        store.execute(
            "DELETE FROM aliases WHERE learner IN "
            "(SELECT id FROM learners WHERE :id IN (id, joined_to))",
            {"id": learner_id},
        )
        _delete_learner(store, learner_id)
    purge_deleted_data(store)


def _delete_learner(store: Store, learner_id: str) -> None:
    store.execute("DELETE FROM learners WHERE id = ?", (learner_id,))
    drop_unused_documents(store)
    mark_purge_pending(store)


def drop_unused_documents(store: Store) -> None:
    """Delete the rows of `documents` and `words` that no session references.

    The word list of a review session is personal data, so it must not outlive the session.
    """
    for statement in DROP_UNUSED_DOCUMENTS:
        store.execute(statement)


def delete_readings(store: Store, session_ids: Iterable[str]) -> None:
    """Delete the rows of `session_ids` from `CAMERA_TABLES`, and store each session's last event
    sequence number in `erasures`.
    """
    for session_id in session_ids:
        for table in CAMERA_TABLES:
            store.execute(f"DELETE FROM {table} WHERE sitting = ?", (session_id,))
        store.execute(
            "INSERT OR REPLACE INTO erasures "
            "SELECT :id, coalesce(max(sequence), 0) FROM events WHERE sitting = :id",
            {"id": session_id},
        )
