"""A session's event log, with the attention reading and belief snapshot of each event."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

from desktop.storage.erasure.markers import get_erasure_count
from desktop.storage.repositories.sessions import Session
from desktop.storage.serialization import (
    StoredAs,
    deserialize_record,
    format_columns,
    serialize_record,
)
from desktop.storage.store import Store

ACTION_KINDS = ("teach", "ask", "test", "cue")


@dataclass(frozen=True)
class Event:
    """A row of `events`: an action if `kind` is in `ACTION_KINDS`, otherwise an annotation.

    `word`, `pictures` and `answer` are indexes into the session's snapshot, and `detail` is an
    optional JSON payload. The export codebook defines the other fields.
    """

    sequence: Annotated[int, StoredAs("sequence")]
    kind: Annotated[str, StoredAs("kind")]
    time: Annotated[str, StoredAs("time")]
    zone: Annotated[str, StoredAs("zone")]
    onset: Annotated[float, StoredAs("onset")]
    step: Annotated[int | None, StoredAs("step")] = None
    word: Annotated[int | None, StoredAs("word")] = None
    form: Annotated[str | None, StoredAs("form")] = None
    pictures: Annotated[tuple[int, ...], StoredAs("pictures")] = ()
    feedback: Annotated[bool | None, StoredAs("feedback")] = None
    cue: Annotated[str | None, StoredAs("cue")] = None
    claimed: Annotated[bool | None, StoredAs("claimed")] = None
    answer: Annotated[int | None, StoredAs("answer")] = None
    correct: Annotated[bool | None, StoredAs("correct")] = None
    typed: Annotated[str | None, StoredAs("typed")] = None
    response_seconds: Annotated[float | None, StoredAs("response_seconds")] = None
    seconds: Annotated[float, StoredAs("seconds")] = 0.0
    gap_seconds: Annotated[float, StoredAs("gap_seconds")] = 0.0
    detail: Annotated[dict[str, Any] | None, StoredAs("detail")] = None


@dataclass(frozen=True)
class AttentionReading:
    """The camera's attention reading for one event.

    `ending` is the attention state during the last seconds of the event.
    """

    engagement: Annotated[float | None, StoredAs("engagement")]
    coverage: Annotated[float, StoredAs("coverage")]
    state: Annotated[str, StoredAs("state")]
    ending: Annotated[str, StoredAs("ending")] = "unknown"


@dataclass(frozen=True)
class BeliefSnapshot:
    """The teacher's belief state and prediction at the time it selected an action."""

    p_correct: Annotated[float | None, StoredAs("p_correct")]
    attention: Annotated[float, StoredAs("attention")]
    pass_chance: Annotated[float, StoredAs("pass_chance")]
    uncertainty: Annotated[float, StoredAs("uncertainty")]
    knowledge: Annotated[tuple[float, ...], StoredAs("knowledge")]
    reason: Annotated[str, StoredAs("reason")]
    # For a cue event, `cue_pairs` is JSON with the teacher's estimated effect of each (context,
    # cue) pair. For other events it is None.
    cue_pairs: Annotated[str | None, StoredAs("cue_pairs")] = None


def save_event(
    store: Store,
    session: Session,
    day: date,
    event: Event,
    reading: AttentionReading | None = None,
    belief: BeliefSnapshot | None = None,
) -> None:
    """Upsert `event` of `session` with its `reading` and `belief`, and add its duration to the
    learner's activity on `day`.

    An answer event is saved twice: when it is submitted, and when its feedback ends.
    """
    key = {"sitting": session.id, "sequence": event.sequence}
    select_seconds = "SELECT seconds FROM events WHERE sitting = :sitting AND sequence = :sequence"
    with store.open_transaction():
        if added_seconds := event.seconds - (store.fetch_value(select_seconds, key) or 0.0):
            store.execute(
                "INSERT INTO activity VALUES (?, ?, ?, ?) ON CONFLICT (learner, day, sitting) "
                "DO UPDATE SET seconds = seconds + excluded.seconds",
                (session.learner, day.isoformat(), session.id, added_seconds),
            )
        row = serialize_record(event) | {
            "pictures": " ".join(map(str, event.pictures)) or None,
            "detail": json.dumps(event.detail) if event.detail else None,
        }
        store.insert_row("events", key | row, on_conflict="REPLACE")
        counter = {"erasure_count": get_erasure_count(store, session.id)}
        if reading:
            store.insert_row(
                "readings", key | counter | serialize_record(reading), on_conflict="REPLACE"
            )
        if belief:
            row = {
                name: round(value, 6) if isinstance(value, float) else value
                for name, value in serialize_record(belief).items()
            }
            row["knowledge"] = " ".join(f"{probability:.4f}" for probability in belief.knowledge)
            store.insert_row("beliefs", key | counter | row)


def load_events(store: Store, session: Session) -> list[tuple[Event, AttentionReading | None]]:
    """Return the events of `session` in sequence order, each with its reading or None."""
    key = (session.id,)
    sql = f"SELECT sequence, {format_columns(AttentionReading)} FROM readings WHERE sitting = ?"
    readings = {
        sequence: AttentionReading(*reading) for sequence, *reading in store.fetch_rows(sql, key)
    }
    events = []
    for row in store.fetch_dicts("SELECT * FROM events WHERE sitting = ? ORDER BY sequence", key):
        del row["sitting"]
        row["pictures"] = tuple(map(int, (row["pictures"] or "").split()))
        row["detail"] = row["detail"] and json.loads(row["detail"])
        events.append((deserialize_record(Event, row), readings.get(row["sequence"])))
    return events


def load_beliefs(store: Store, session_id: str) -> dict[int, BeliefSnapshot]:
    """Return the belief snapshots of session `session_id`, by event sequence number."""
    sql = f"SELECT sequence, {format_columns(BeliefSnapshot)} FROM beliefs WHERE sitting = ?"
    beliefs = {}
    for row in store.fetch_dicts(sql, (session_id,)):
        sequence = row.pop("sequence")
        row["knowledge"] = tuple(map(float, row["knowledge"].split()))
        beliefs[sequence] = deserialize_record(BeliefSnapshot, row)
    return beliefs


def get_seconds_by_day(store: Store, learner_id: str) -> dict[date, float]:
    """Return the active seconds of `learner_id` for each local date."""
    rows = store.fetch_rows(
        "SELECT day, sum(seconds) FROM activity WHERE learner = ? GROUP BY day", (learner_id,)
    )
    return {date.fromisoformat(day): seconds for day, seconds in rows}


def count_readings(store: Store, learner_id: str) -> int:
    """Return the number of readings of `learner_id` that have an engagement value."""
    sql = "SELECT count(engagement) FROM sittings JOIN readings ON sitting = id WHERE learner = ?"
    return int(store.fetch_value(sql, (learner_id,)))
