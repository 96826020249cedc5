"""Applies the erasures of both stores after a merge, so that an old file cannot restore erased
data.

`desktop.storage.erasure.markers` defines the erasure markers. Their timestamps are never used for
ordering.
"""

import json
from dataclasses import dataclass, field

from desktop.storage.erasure.markers import (
    IS_EFFECTIVE_MARKER,
    SESSION_ERASURE_COUNT,
    Scope,
    add_marker,
    get_erasure_times,
)
from desktop.storage.erasure.rows import drop_unused_documents
from desktop.storage.store import Store
from desktop.storage.tables import CAMERA_TABLES, EVENT_TABLES, LEARNER_TABLES
from desktop.sync.profile_merging import get_merged_profile_groups
from desktop.sync.row_copying import SCHEMAS, delete_sessions

_CAMERA_EVENT_TABLES = [table for table in CAMERA_TABLES if table in EVENT_TABLES]
_DERIVED_CAMERA_TABLES = [table for table in CAMERA_TABLES if table != "readings"]
_SELECT_MENTIONED_LEARNERS = """SELECT id FROM {schema}.learners
    UNION SELECT learner FROM {schema}.tombstones UNION SELECT learner FROM {schema}.joins"""
_IS_AFFECTED_LEARNER = "learner IN (SELECT value FROM json_each(:learners))"
_AFFECTED_ERASURES = f"""(SELECT sitting, through FROM main.sittings CROSS JOIN main.erasures
    ON sitting = id WHERE {_IS_AFFECTED_LEARNER} AND through > 0) AS erasure"""
_ERASED_ROWS = f"""FROM {_AFFECTED_ERASURES} CROSS JOIN main.{{table}} USING (sitting)
    WHERE sequence <= through"""

# `_DELETE_ERASED_ESTIMATES` keeps a session's "end" estimate if the session continued after the
# erasure, because that estimate was computed without the erased readings.
_DELETE_ERASED_ESTIMATES = f"""DELETE FROM main.estimates WHERE (sitting, moment) IN (
    SELECT sitting, moment FROM {_AFFECTED_ERASURES} CROSS JOIN main.estimates USING (sitting)
    WHERE moment = 'start' OR NOT EXISTS (
        SELECT 1 FROM main.events WHERE sitting = erasure.sitting AND sequence > through))"""

# `_CONFIRM_WITHDRAWALS` gives the deletion markers of study participants the scope `EVERYWHERE`,
# because Keenly 0.1 deleted a participant only when they withdrew consent.
_CONFIRM_WITHDRAWALS = f"""UPDATE main.tombstones SET scope = '{Scope.EVERYWHERE}'
    WHERE erased = 'learner' AND {_IS_AFFECTED_LEARNER} AND EXISTS (
        SELECT 1 FROM main.learners WHERE id = tombstones.learner AND study NOT NULL)"""


@dataclass
class DeletedRows:
    """The rows that erasures deleted from the union of both stores."""

    learners: set[str] = field(default_factory=set)
    # The ids of the sessions whose readings were deleted.
    sessions: set[str] = field(default_factory=set)
    row_count: int = 0

    def add_deletions(self, other: DeletedRows) -> None:
        """Add the ids and the row count of `other` to this result."""
        self.learners |= other.learners
        self.sessions |= other.sessions
        self.row_count += other.row_count


def apply_deletions(store: Store, *, include_all_learners: bool) -> DeletedRows:
    """Apply the erasure markers in schema `main`, and return what was deleted.

    Call this after the rows of the attached schema `other` are merged into `main`. Unless
    `include_all_learners` is true, only the learners that occur in `other` are processed, which is
    sufficient for every file of a merge except the first.
    """
    schemas, groups = (
        SCHEMAS if include_all_learners else ["other"],
        get_merged_profile_groups(store),
    )
    mentioned_ids = {
        row[0]
        for schema in schemas
        for row in store.fetch_rows(_SELECT_MENTIONED_LEARNERS.format(schema=schema))
    }
    profile_ids = {
        profile_id
        for learner_id in mentioned_ids
        for profile_id in groups.get(learner_id, [learner_id])
    }
    parameters, deleted = {"learners": json.dumps(sorted(profile_ids))}, DeletedRows()
    _delete_learners(store, parameters, groups, deleted)
    _propagate_across_joins(store)
    _delete_by_sequence(store, parameters, deleted)
    _delete_by_erasure_count(store, parameters, deleted)
    return deleted


def _delete_learners(
    store: Store, parameters: dict[str, str], groups: dict[str, set[str]], deleted: DeletedRows
) -> None:
    """Delete each learner with a confirmed deletion marker, and all profiles merged with theirs.

    `parameters` selects the learners, `groups` maps an id to its merged profile ids, and `deleted`
    accumulates the result.
    """
    store.execute(_CONFIRM_WITHDRAWALS, parameters)
    sql = f"""SELECT learner, time, scope FROM main.tombstones
        WHERE erased = 'learner' AND {IS_EFFECTIVE_MARKER} AND {_IS_AFFECTED_LEARNER}"""
    for learner_id, time, scope in store.fetch_rows(sql, parameters):
        for profile_id in groups.get(learner_id, [learner_id]):
            # Add a marker for every profile of the learner, because purging and roster import look
            # up markers by profile id.
            add_marker(store, profile_id, "learner", time, scope)
            if store.execute("DELETE FROM main.learners WHERE id = ?", (profile_id,)):
                deleted.learners.add(profile_id)
                deleted.row_count += 1
                delete_sessions(store, "main", "learner = ?", (profile_id,))
                for table in LEARNER_TABLES:
                    store.execute(f"DELETE FROM main.{table} WHERE learner = ?", (profile_id,))
    if deleted.learners:
        drop_unused_documents(store)


def _propagate_across_joins(store: Store) -> None:
    """Copy each "readings" erasure marker between the profiles that `joins` links.

    Markers listed in `known_erasures` predate the profile merge, and are not copied.
    """
    joins = store.fetch_rows("SELECT learner, kept, known_erasures FROM main.joins")
    edges = [
        (source, target, set(json.loads(known_erasures)))
        for learner_id, primary_id, known_erasures in joins
        if known_erasures is not None
        for source, target in ((learner_id, primary_id), (primary_id, learner_id))
    ]
    while sum(
        add_marker(store, target, "readings", time)
        for source, target, known_erasures in edges
        for time in get_erasure_times(store, source) - known_erasures
    ):
        pass


def _delete_by_sequence(store: Store, parameters: dict[str, str], deleted: DeletedRows) -> None:
    """Delete each session's camera-derived rows up to the event sequence number in
    `erasures.through`, and record them in `deleted`.
    """
    sql = f"SELECT DISTINCT sitting {_ERASED_ROWS.format(table='readings')}"
    deleted.sessions.update(session_id for (session_id,) in store.fetch_rows(sql, parameters))
    for table in _CAMERA_EVENT_TABLES:
        deleted.row_count += store.execute(
            f"DELETE FROM main.{table} WHERE (sitting, sequence) IN "
            f"(SELECT sitting, sequence {_ERASED_ROWS.format(table=table)})",
            parameters,
        )
    deleted.row_count += store.execute(_DELETE_ERASED_ESTIMATES, parameters)


def _delete_by_erasure_count(
    store: Store, parameters: dict[str, str], deleted: DeletedRows
) -> None:
    """Delete the camera-derived rows that predate a "readings" erasure marker.

    Such a row's `erasure_count` is below its profile's number of markers. Beliefs and estimates are
    deleted only from the learner's first session with erased readings onwards.
    """
    sessions = store.fetch_rows(
        f"SELECT id, learner, number, {SESSION_ERASURE_COUNT} AS erasure_count "
        f"FROM main.sittings WHERE {_IS_AFFECTED_LEARNER} AND erasure_count > 0",
        parameters,
    )
    delete_sql = "DELETE FROM main.{} WHERE sitting = ? AND erasure_count < ?"
    for session_id, _, _, erasure_count in sessions:
        if row_count := store.execute(delete_sql.format("readings"), (session_id, erasure_count)):
            deleted.sessions.add(session_id)
            deleted.row_count += row_count
            store.execute("INSERT OR IGNORE INTO main.erasures VALUES (?, 0)", (session_id,))
    sql = f"""SELECT learner, min(number) FROM main.sittings
        CROSS JOIN main.erasures ON sitting = id WHERE {_IS_AFFECTED_LEARNER} GROUP BY learner"""
    first_numbers = dict(store.fetch_rows(sql, parameters))
    for session_id, learner_id, number, erasure_count in sessions:
        if learner_id in first_numbers and number >= first_numbers[learner_id]:
            for table in _DERIVED_CAMERA_TABLES:
                deleted.row_count += store.execute(
                    delete_sql.format(table), (session_id, erasure_count)
                )
