"""Merges a session from an assignment submission with the complete record of that session.

A submission renumbers its events, so they cannot be matched by sequence number. The complete record
takes precedence. Any later steps in the submission are appended, and `sittings.partial_from` stores
the sequence number of the first appended event.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from desktop.storage.store import Store, format_timestamp
from desktop.sync.row_copying import SCHEMAS

type EventRow = dict[str, Any]

_STEP_KINDS = ("teach", "ask", "test")
# A session row from a submission has the placeholder 0 as its `time_limit`.
_SHARED_PARTIAL_SESSIONS = """SELECT id, local.time_limit > 0, remote.time_limit > 0
    FROM other.sittings AS remote CROSS JOIN main.sittings AS local USING (id)
    WHERE coalesce(local.partial_from, remote.partial_from) NOT NULL"""


@dataclass(frozen=True)
class _PartialCopy:
    steps: list[EventRow]
    resumes: list[EventRow]
    flags: list[EventRow]
    outcome: str | None

    def get_progress(self) -> tuple[int, float, bool, str]:
        """Return a sort key that is greater for a later copy of the same session."""
        seconds = self.steps[-1]["seconds"] if self.steps else 0.0
        is_finished = self.outcome not in (None, "replaced")
        return len(self.steps), seconds, is_finished, self.outcome or ""


@contextmanager
def reconcile_partial_sessions(store: Store) -> Iterator[None]:
    """Reconcile the sessions that are in both `main` and `other` and contain submitted events.

    On entry, delete the events that came from assignment submissions. The `with` block must merge
    `other` into `main`. On exit, append the submitted steps that the merged session lacks.
    """
    latest_copies = {}
    for session_id, *has_full_row in store.fetch_rows(_SHARED_PARTIAL_SESSIONS):
        copies = []
        for schema, is_full in zip(SCHEMAS, has_full_row, strict=True):
            if copy := _extract_partial_copy(store, schema, session_id):
                copies.append(copy)
            if any(has_full_row) and not is_full:
                store.execute(f"DELETE FROM {schema}.sittings WHERE id = ?", (session_id,))
        latest_copies[session_id] = max(copies, key=_PartialCopy.get_progress)
    yield
    for session_id, copy in latest_copies.items():
        _append_missing_steps(store, session_id, copy)


def _load_events(store: Store, schema: str, session_id: str) -> list[EventRow]:
    sql = f"SELECT * FROM {schema}.events WHERE sitting = ? ORDER BY sequence"
    return store.fetch_dicts(sql, (session_id,))


def _extract_partial_copy(store: Store, schema: str, session_id: str) -> _PartialCopy | None:
    """Delete the submitted events of `session_id` from `schema`, and return them or None."""
    sql = f"SELECT partial_from, outcome FROM {schema}.sittings WHERE id = ?"
    ((partial_from, outcome),) = store.fetch_rows(sql, (session_id,))
    if partial_from is None:
        return None
    events = _load_events(store, schema, session_id)
    store.execute(
        f"DELETE FROM {schema}.events WHERE sitting = ? AND sequence >= ?",
        (session_id, partial_from),
    )
    store.execute(
        f"UPDATE {schema}.sittings SET partial_from = NULL, outcome = NULL WHERE id = ?",
        (session_id,),
    )
    return _PartialCopy(
        [event for event in events if event["kind"] in _STEP_KINDS],
        _select_resumes(events),
        [
            event
            for event in events
            if event["kind"] == "flags" and event["sequence"] >= partial_from
        ],
        outcome,
    )


def _select_resumes(events: list[EventRow], after: Sequence[EventRow] = ()) -> list[EventRow]:
    """Return the "resume" events in `events` that have a `detail` and a greater sequence number
    than the last event in `after`.
    """
    last_sequence = after[-1]["sequence"] if after else 0
    return [
        event
        for event in events
        if event["kind"] == "resume" and event["detail"] and event["sequence"] > last_sequence
    ]


def _get_answers(steps: list[EventRow]) -> list[tuple[object, ...]]:
    return [(step["kind"], step["word"], step["answer"], step["correct"]) for step in steps]


def _append_missing_steps(store: Store, session_id: str, copy: _PartialCopy) -> None:
    events = _load_events(store, "main", session_id)
    steps = [event for event in events if event["kind"] in _STEP_KINDS]
    # Append nothing unless `steps` is a prefix of `copy.steps`. Otherwise the stored session is
    # longer than `copy`, or has diverged from it.
    if _get_answers(steps) != _get_answers(copy.steps[: len(steps)]):
        return
    sql = "SELECT started, time_limit > 0, outcome FROM main.sittings WHERE id = ?"
    ((started, has_full_row, outcome),) = store.fetch_rows(sql, (session_id,))
    missing = copy.steps[len(steps) :]
    first_sequence = events[-1]["sequence"] + 1 if events else 1
    is_partial = bool(missing) or not has_full_row
    store.execute(
        "UPDATE main.sittings SET outcome = ?, partial_from = ? WHERE id = ?",
        (
            copy.outcome if missing else outcome or copy.outcome,
            first_sequence if is_partial else None,
            session_id,
        ),
    )
    if not missing:
        return
    step_offset = steps[-1]["step"] - copy.steps[len(steps) - 1]["step"] if steps else 0
    onset = events[-1]["onset"] + events[-1]["seconds"] if events else 0.0
    # Skip the `resume` events that the full record already has after its last step.
    resumes = _select_resumes(copy.resumes, after=copy.steps[: len(steps)])
    missing += resumes[len(_select_resumes(events, after=steps)) :]
    missing.sort(key=lambda event: event["sequence"])
    for sequence, event in enumerate(missing + copy.flags, first_sequence):
        onset = round(onset, 3)
        position = {
            "sequence": sequence,
            "step": event["step"] and event["step"] + step_offset,
            "onset": onset,
            "time": format_timestamp(datetime.fromisoformat(started) + timedelta(seconds=onset)),
        }
        store.insert_row("main.events", event | position)
        onset += event["seconds"]
