"""Queries for sessions, their learner estimates, and content-addressed documents."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from desktop.storage.erasure.markers import get_erasure_count
from desktop.storage.repositories.profiles import Goal
from desktop.storage.serialization import (
    StoredAs,
    deserialize_record,
    serialize_record,
)
from desktop.storage.store import Parameters, Store

Phase = Literal["lesson", "review", "pretest", "delayed"]
Purpose = Literal["learning", "demo", "pilot"]
SessionOutcome = Literal["passed", "time_up", "replaced", "tested"]
Moment = Literal["start", "end"]


@dataclass(frozen=True)
class Session:
    """A row of `sittings`. `number` orders a learner's sessions independently of the clock.

    `snapshot`, `model`, `policy` and `terms` are the document ids of the course snapshot, a custom
    student model, a custom policy and the session configuration. `assignment` is None outside an
    assignment, and `engagement_model` is None if the configuration disables the camera. Both are
    None for a session recorded in format version 1.
    """

    id: Annotated[str, StoredAs("id")]
    learner: Annotated[str, StoredAs("learner")]
    number: Annotated[int, StoredAs("number")]
    started: Annotated[str, StoredAs("started")]
    day: Annotated[str, StoredAs("day")]
    kind: Annotated[Phase, StoredAs("kind")]
    purpose: Annotated[Purpose, StoredAs("purpose")]
    course: Annotated[str, StoredAs("course")]
    lesson: Annotated[str, StoredAs("lesson")]
    snapshot: Annotated[str, StoredAs("snapshot")]
    goal: Annotated[Goal, StoredAs("goal")]
    cues: Annotated[bool, StoredAs("cues")]
    pass_mark: Annotated[float, StoredAs("pass_mark")]
    time_limit: Annotated[float, StoredAs("time_limit")]
    seed: Annotated[int, StoredAs("seed")]
    model: Annotated[str | None, StoredAs("model")]
    model_version: Annotated[str, StoredAs("model_version")]
    app_version: Annotated[str, StoredAs("app_version")]
    teacher: Annotated[str, StoredAs("teacher")] = "keenly"
    study: Annotated[str | None, StoredAs("study")] = None
    arm: Annotated[str | None, StoredAs("arm")] = None
    participant: Annotated[str | None, StoredAs("participant")] = None
    outcome: Annotated[SessionOutcome | None, StoredAs("outcome")] = None
    terms: Annotated[str | None, StoredAs("terms")] = None
    policy: Annotated[str | None, StoredAs("policy")] = None
    preferences_enabled: Annotated[bool, StoredAs("listens")] = True
    strategy_tracking_enabled: Annotated[bool, StoredAs("tracks")] = True
    assignment: Annotated[str | None, StoredAs("assignment")] = None
    engagement_model: Annotated[str | None, StoredAs("engagement_model")] = None
    # `partial_from` is the sequence number of the first event merged from an assignment submission,
    # or None if the session's record is complete.
    partial_from: Annotated[int | None, StoredAs("partial_from")] = None
    # If a profile merge moved the session, `original_learner` is the id of the profile that
    # recorded it.
    original_learner: Annotated[str | None, StoredAs("original_learner")] = None
    # `xapi_baseline` is a JSON array saved when a session is migrated from format version 1: the
    # learner's pseudonym, the last event sequence number, the total seconds, and the sequence
    # number of the last action without a belief.
    xapi_baseline: Annotated[str | None, StoredAs("xapi_baseline")] = None


@dataclass(frozen=True)
class LearnerEstimate:
    """The teacher's estimate of a learner's traits, and each word's recall probability."""

    student: Annotated[dict[str, Any] | None, StoredAs("student")]
    recall: Annotated[dict[str, float], StoredAs("recall")]


class WordRow(NamedTuple):
    """A word of a course snapshot. `target` is false for a word that is only a distractor."""

    word: Annotated[str, StoredAs("word")]
    text: Annotated[str, StoredAs("text")]
    meaning: Annotated[str, StoredAs("meaning")]
    target: Annotated[bool, StoredAs("target")]


def compute_document_id(content: Mapping[str, Any]) -> str:
    """Return the first 32 hexadecimal digits of the SHA-256 of `content` as canonical JSON."""
    return hashlib.sha256(_format_canonical_json(content).encode()).hexdigest()[:32]


def _format_canonical_json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, sort_keys=True, separators=(",", ":"))


def save_document(store: Store, content: Mapping[str, Any], words: Iterable[WordRow] = ()) -> str:
    """Store `content` with its `words`, unless it already exists, and return its document id."""
    document_id = compute_document_id(content)
    with store.open_transaction():
        if store.insert_row(
            "documents",
            {"id": document_id, "content": _format_canonical_json(content)},
            on_conflict="IGNORE",
        ):
            for position, word in enumerate(words):
                store.insert_row(
                    "words",
                    {"snapshot": document_id, "position": position, **serialize_record(word)},
                )
    return document_id


def load_document(store: Store, document_id: str) -> Any:
    """Return the parsed JSON content of the document with id `document_id`."""
    return json.loads(
        store.fetch_value("SELECT content FROM documents WHERE id = ?", (document_id,))
    )


def get_next_session_number(store: Store, learner_id: str) -> int:
    """Return the `number` for the next session of `learner_id`, starting from 1."""
    return (
        int(
            store.fetch_value("SELECT max(number) FROM sittings WHERE learner = ?", (learner_id,))
            or 0
        )
        + 1
    )


def begin_session(store: Store, session: Session, prior: LearnerEstimate) -> None:
    """Insert `session` and its `prior` estimate in one transaction."""
    with store.open_transaction():
        store.insert_row("sittings", serialize_record(session))
        _save_estimate(store, session, "start", prior)


def end_session(
    store: Store, session: Session, outcome: SessionOutcome, estimate: LearnerEstimate
) -> None:
    """Save the `outcome` and final `estimate` of `session` in one transaction."""
    with store.open_transaction():
        store.execute("UPDATE sittings SET outcome = ? WHERE id = ?", (outcome, session.id))
        _save_estimate(store, session, "end", estimate)


def _save_estimate(
    store: Store, session: Session, moment: Moment, estimate: LearnerEstimate
) -> None:
    row = {name: json.dumps(value) for name, value in serialize_record(estimate).items()}
    key = {"sitting": session.id, "moment": moment}
    store.insert_row(
        "estimates", {**key, **row, "erasure_count": get_erasure_count(store, session.id)}
    )


def load_estimate(store: Store, session: Session, moment: Moment) -> LearnerEstimate | None:
    """Return the estimate of `session` at `moment`, or None if it is missing or was erased."""
    rows = store.fetch_rows(
        "SELECT student, recall FROM estimates WHERE sitting = ? AND moment = ?",
        (session.id, moment),
    )
    return LearnerEstimate(*map(json.loads, rows[0])) if rows else None


def load_latest_learner_traits(
    store: Store, learner_id: str, model_version: str
) -> dict[str, Any] | None:
    """Return the traits from the latest final estimate of `learner_id` under `model_version`."""
    student = store.fetch_value(
        "SELECT student FROM sittings JOIN estimates ON sitting = id AND moment = 'end' "
        "WHERE learner = ? AND model_version = ? ORDER BY number DESC LIMIT 1",
        (learner_id, model_version),
    )
    return json.loads(student) if student else None


def find_latest_session(store: Store, learner_id: str, **column_values: str) -> Session | None:
    """Return the latest session of `learner_id` that matches `column_values`, or None."""
    conditions = "".join(f" AND {column} = :{column}" for column in column_values)
    sessions = load_sessions(
        store,
        f"WHERE learner = :learner{conditions} ORDER BY number DESC, started DESC LIMIT 1",
        {"learner": learner_id, **column_values},
    )
    return sessions[0] if sessions else None


def load_sessions(store: Store, clauses: str = "", parameters: Parameters = ()) -> list[Session]:
    """Return the sessions selected by `clauses`, the SQL that follows `FROM sittings`."""
    rows = store.fetch_dicts(f"SELECT sittings.* FROM sittings {clauses}", parameters)
    return [deserialize_record(Session, row) for row in rows]


def get_started_lessons(store: Store, learner_id: str, course_id: str) -> dict[str, bool]:
    """Map each lesson of `course_id` that `learner_id` has started to whether it was passed."""
    rows = store.fetch_rows(
        "SELECT lesson, max(outcome IS 'passed') FROM sittings "
        "WHERE learner = ? AND course = ? AND kind = 'lesson' GROUP BY lesson",
        (learner_id, course_id),
    )
    return {lesson_id: bool(passed) for lesson_id, passed in rows}
