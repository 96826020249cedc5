"""Reconciles a session that exists in both stores of a merge.

A copy is stale if the other copy continues it. The session is forked if the two copies have
different events with the same sequence number.
"""

import hashlib

from desktop.storage.store import Store
from desktop.storage.tables import SESSION_TABLES
from desktop.sync.row_copying import SCHEMAS, copy_rows, delete_sessions

# `_EVENT_SIGNATURE` is an SQL expression that distinguishes different events with the same sequence
# number. `{0}` is the alias of an `events` table.
_EVENT_SIGNATURE = "printf('%d %s %s %d', {0}.sequence, {0}.time, {0}.kind, {0}.answer)"
_LOCAL_SIGNATURE, _REMOTE_SIGNATURE = map(_EVENT_SIGNATURE.format, ("local", "remote"))
_PAIRED_EVENTS = """main.events AS local JOIN other.events AS remote
    ON remote.sitting = local.sitting AND remote.sequence = local.sequence"""
# `_SELECT_SHARED_SESSIONS` uses EXISTS, because IN would scan all local sessions for each file.
_SELECT_SHARED_SESSIONS = """SELECT id FROM other.sittings AS incoming
    WHERE EXISTS (SELECT 1 FROM main.sittings WHERE id = incoming.id)"""


def _build_last_sequence_sql(schema: str, session_id: str) -> str:
    return f"(SELECT coalesce(max(sequence), 0) FROM {schema}.events WHERE sitting = {session_id})"


def reconcile_histories(store: Store) -> None:
    """Split forked sessions and update stale ones, so that `main` and `other` do not conflict."""
    while session_id := _find_fork(store):
        _split_forked_session(store, session_id)
    for stale_schema, current_schema in (SCHEMAS, SCHEMAS[::-1]):
        _update_stale_sessions(store, stale_schema, current_schema)


def _find_fork(store: Store) -> str | None:
    last_common_sequence = (
        f"min({_build_last_sequence_sql('main', 'id')}, {_build_last_sequence_sql('other', 'id')})"
    )
    session_id: str | None = store.fetch_value(
        f"""{_SELECT_SHARED_SESSIONS} AND (
            SELECT {_LOCAL_SIGNATURE} != {_REMOTE_SIGNATURE} FROM {_PAIRED_EVENTS}
            WHERE local.sitting = id AND local.sequence = {last_common_sequence}) LIMIT 1"""
    )
    return session_id


def _split_forked_session(store: Store, session_id: str) -> None:
    """Retain both branches of the forked session `session_id`, by giving one a new id."""
    ((local_signature, incoming_signature),) = store.fetch_rows(
        f"""SELECT {_LOCAL_SIGNATURE}, {_REMOTE_SIGNATURE} FROM {_PAIRED_EVENTS}
        WHERE local.sitting = ? AND {_LOCAL_SIGNATURE} != {_REMOTE_SIGNATURE}
        ORDER BY local.sequence LIMIT 1""",
        (session_id,),
    )
    signature, schema = max((local_signature, "main"), (incoming_signature, "other"))
    # `new_id` keeps the first 16 characters of `session_id` and hashes only the branch's event, so
    # that it does not depend on the order in which forks are split.
    new_id = session_id[:16] + hashlib.sha256(signature.encode()).hexdigest()[:16]
    ids = {"old": session_id, "new": new_id}
    overrides = {"id": ":new", "xapi_baseline": "NULL"}
    copy_rows(store, "sittings", schema, schema, "id = :old", ids, overrides)
    for table in SESSION_TABLES:
        copy_rows(store, table, schema, schema, "sitting = :old", ids, {"sitting": ":new"})
    delete_sessions(store, schema, "id = :old", ids)


def _update_stale_sessions(store: Store, stale_schema: str, current_schema: str) -> None:
    """Update each session in `stale_schema` that has progressed further in `current_schema`.

    Copy its outcome and delete its final estimate. Also delete the readings of events that have a
    longer duration in `current_schema`.
    """

    def build_progress_sql(schema: str) -> str:
        return f"""(SELECT {_build_last_sequence_sql(schema, "shared.id")},
            coalesce(outcome, 'replaced') != 'replaced', coalesce(outcome, '')
            FROM {schema}.sittings WHERE id = shared.id)"""

    stale_ids = f"""(SELECT id FROM ({_SELECT_SHARED_SESSIONS}) AS shared
        WHERE {build_progress_sql(stale_schema)} < {build_progress_sql(current_schema)})"""
    store.execute(
        f"DELETE FROM {stale_schema}.estimates WHERE moment = 'end' AND sitting IN {stale_ids}"
    )
    store.execute(
        f"UPDATE {stale_schema}.sittings AS stale SET outcome = "
        f"(SELECT outcome FROM {current_schema}.sittings WHERE id = stale.id) "
        f"WHERE id IN {stale_ids}"
    )
    store.execute(
        f"""DELETE FROM {stale_schema}.readings WHERE (sitting, sequence) IN (
            SELECT sitting, sequence FROM {stale_schema}.events AS early
            JOIN {current_schema}.events AS late USING (sitting, sequence)
            WHERE early.sitting IN ({_SELECT_SHARED_SESSIONS}) AND early.seconds < late.seconds)"""
    )
