"""Erasure markers: the rows of `tombstones`, which propagate an erasure to other stores.

A marker's `time` is only an identifier, and is never used for ordering. Instead, each reading,
belief and estimate stores `erasure_count`: the number of "readings" markers that its profile had
when the row was written. Markers are never deleted, so a row whose `erasure_count` is below the
current number of markers predates an erasure, and must be deleted.
"""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from desktop.storage.store import Store, format_timestamp

type ErasureTarget = Literal["learner", "readings"]


class Scope(StrEnum):
    """The stores in which an erasure marker applies.

    The values sort alphabetically from widest to narrowest scope, and a merge keeps the minimum.
    Keenly 0.1 wrote the same marker for a local removal and for an erasure request. Such a marker
    is `LOCAL` in a store that has already applied it, and `UNCONFIRMED` in any other.
    """

    EVERYWHERE = "everywhere"
    LOCAL = "local"
    UNCONFIRMED = "unconfirmed"


IS_EFFECTIVE_MARKER = f"scope != '{Scope.UNCONFIRMED}'"
# `SESSION_ERASURE_COUNT` is an SQL expression for a row of `sittings`. It counts the "readings"
# markers of the profile that recorded the session, because a profile merge does not move markers.
SESSION_ERASURE_COUNT = """(SELECT count(*) FROM main.tombstones WHERE erased = 'readings'
    AND tombstones.learner = coalesce(sittings.original_learner, sittings.learner))"""


def add_marker(
    store: Store, learner_id: str, target: ErasureTarget, time: str, scope: Scope = Scope.EVERYWHERE
) -> int:
    """Upsert an erasure marker for `learner_id`, `target` and `time`.

    Return 1 if the marker is new or `scope` is wider than its stored scope, otherwise 0.
    """
    return store.execute(
        "INSERT INTO main.tombstones (learner, erased, time, scope) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (learner, erased, time) DO UPDATE SET scope = excluded.scope "
        "WHERE excluded.scope < scope",
        (learner_id, target, time, scope),
    )


def record_erasure(store: Store, learner_id: str, target: ErasureTarget, now: datetime) -> None:
    """Add a `target` marker for `learner_id` and each profile merged into it.

    The timestamp is `now`, incremented until it differs from those of existing markers.
    """
    sql = "SELECT id FROM learners WHERE :id IN (id, joined_to)"
    profile_ids = [profile_id for (profile_id,) in store.fetch_rows(sql, {"id": learner_id})]
    used_times = {
        time for profile_id in profile_ids for time in get_erasure_times(store, profile_id)
    }
    while format_timestamp(now) in used_times:
        now += timedelta(milliseconds=1)
    for profile_id in profile_ids:
        add_marker(store, profile_id, target, format_timestamp(now))


def get_erasure_times(store: Store, learner_id: str) -> set[str]:
    """Return the `time` of each marker that erases the camera readings of `learner_id`."""
    sql = "SELECT time FROM main.tombstones WHERE learner = ? AND erased = 'readings'"
    return {time for (time,) in store.fetch_rows(sql, (learner_id,))}


def get_erasure_count(store: Store, session_id: str) -> int:
    """Return the `erasure_count` to store in a new row of session `session_id`."""
    sql = f"SELECT {SESSION_ERASURE_COUNT} FROM sittings WHERE id = ?"
    return int(store.fetch_value(sql, (session_id,)) or 0)


def is_learner_erased(store: Store, learner_id: str) -> bool:
    """Return whether `store` has a deletion marker for `learner_id` that is not `UNCONFIRMED`."""
    sql = f"""SELECT 1 FROM tombstones
        WHERE learner = ? AND erased = 'learner' AND {IS_EFFECTIVE_MARKER}"""
    return bool(store.fetch_value(sql, (learner_id,)))


def has_deletion_marker(store: Store, learner_id: str) -> bool:
    """Return whether `learner_id` has a deletion marker of any scope, including `UNCONFIRMED`."""
    sql = "SELECT 1 FROM tombstones WHERE learner = ? AND erased = 'learner'"
    return bool(store.fetch_value(sql, (learner_id,)))


def get_erased_learner_ids(store: Store) -> frozenset[str]:
    """Return the ids of the learners whose deletion marker in `store` is not `UNCONFIRMED`."""
    rows = store.fetch_rows(
        f"SELECT learner FROM tombstones WHERE erased = 'learner' AND {IS_EFFECTIVE_MARKER}"
    )
    return frozenset(learner_id for (learner_id,) in rows)
