"""Exports xAPI 1.0.3 statements as JSON lines.

A statement's id is a hash of its content, so uploading it twice is idempotent. For compatibility, a
statement whose content is identical to the default export of Keenly 0.1 keeps the id that 0.1
derived from its position in the session.
"""

import json
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from desktop.common.progress import Progress
from desktop.export.codebook import APPENDED_COLUMNS, EVENTS, LEARNERS, MARKS, SESSIONS
from desktop.export.query import ExportQuery, RecordKey
from desktop.export.text_files import create_text_file
from desktop.storage.store import format_timestamp
from keenly_common.outputs import Content, Recognizer

Json = dict[str, Any]

# `_HOME_PAGE` is a placeholder for the `homePage` that xAPI requires in an account. RFC 2606
# reserves the .invalid domain.
_HOME_PAGE = "https://keenly.invalid"
_ADL = "http://adlnet.gov/expapi"
_VERBS = {"teach": "experienced", "cue": "experienced", "ask": "answered", "test": "answered"}
_OUTCOME_VERBS = {"passed": "passed", "tested": "completed", "interrupted": "suspended"}
_NON_EXTENSION_COLUMNS = {"learner", "session", "time", "word", "typed", "correct", "seconds"}
_SHARED_COLUMNS = ("purpose", "participant", "seed", "model_version", "app_version")
_BASELINE_QUERY = """SELECT json_extract(xapi_baseline, '$[0]'),
        coalesce(json_extract(xapi_baseline, '$[1]'), 0),
        coalesce(json_extract(xapi_baseline, '$[3]'), 0), number, goal
    FROM sittings WHERE id = ? AND 0.0005 > abs(json_extract(xapi_baseline, '$[2]') - (
        SELECT total(seconds) FROM events
        WHERE sitting = id AND sequence <= json_extract(xapi_baseline, '$[1]')))"""


class _Baseline(NamedTuple):
    """The state of a session when the store was upgraded from Keenly 0.1."""

    last_sequence: int
    last_sequence_without_belief: int
    number: int
    goal: str


def write_files(query: ExportQuery, output_directory: Path, progress: Progress) -> None:
    """Write the records of `query` to statements.jsonl in `output_directory`."""
    with create_text_file(output_directory / "statements.jsonl") as file:
        for key, sessions in query.iterate_learners(progress):
            for learner in query.fetch_records(LEARNERS, key):
                actor = get_actor(learner["learner"], learner["name"])
                for session_key in sessions:
                    for statement in _identify_statements(query, session_key, actor):
                        file.write(json.dumps(statement) + "\n")


def get_actor(pseudonym: str, name: str | None) -> Json:
    """Return the xAPI agent for `pseudonym`, with `name` unless that is None."""
    account = {"homePage": _HOME_PAGE, "name": pseudonym}
    return _omit_empty_values(objectType="Agent", account=account, name=name)


def _identify_statements(query: ExportQuery, key: RecordKey, actor: Json) -> Iterator[Json]:
    namespace = uuid.UUID(key.id, version=4)
    for legacy_name, body in _build_statements(query, key, _get_baseline(query, key, actor)):
        name = legacy_name or json.dumps([actor, body], sort_keys=True)
        yield {"actor": actor, "id": str(uuid.uuid5(namespace, name)), **body}


def _get_baseline(query: ExportQuery, key: RecordKey, actor: Json) -> _Baseline | None:
    """Return the `_Baseline` stored for session `key` by the upgrade from Keenly 0.1. Return None
    if there is none, or if `actor` or the total duration of its events differs from the stored
    value.
    """
    for pseudonym, *values in query.store.fetch_rows(_BASELINE_QUERY, (key.id,)):
        if actor == get_actor(pseudonym, None):
            return _Baseline(*values)
    return None


def _build_statements(
    query: ExportQuery, key: RecordKey, baseline: _Baseline | None
) -> Iterator[tuple[str | None, Json]]:
    """Yield (legacy name, statement body) for each xAPI statement of session `key`. The legacy name
    is the string from which Keenly 0.1 derived the statement's id, or None if the statement is new
    or has changed since `baseline`.
    """

    def is_unchanged(event: Json) -> bool:
        if baseline is None or event["sequence"] > baseline.last_sequence:
            return False
        # Whenever an event's camera reading is removed, its `knowledge` value is removed too, so a
        # change in the presence of `knowledge` shows that the event was modified.
        had_belief: bool = event["sequence"] > baseline.last_sequence_without_belief
        return "mark" in event or had_belief == (event["knowledge"] is not None)

    for session in query.fetch_records(SESSIONS, key):
        name = quote(f"{session['course']}/{session['lesson'] or 'review'}")
        lesson = _build_activity(f"lesson:{name}", "lesson")
        shared = {column: session[column] for column in _SHARED_COLUMNS}
        events = query.fetch_records(EVENTS, key) + query.fetch_records(MARKS, key)
        events.sort(key=lambda event: event["sequence"])
        end_time = session["started"]
        study_columns = {
            name: session[name] for name in ("study", "arm", "phase", "camera_assigned")
        }
        statement = _build_statement(key, "initialized", lesson, end_time, shared | study_columns)
        yield "start" if baseline else None, statement
        for event in events:
            statement = _build_event_statement(key, event, shared)
            statement["context"]["contextActivities"] = {"parent": [{"id": lesson["id"]}]}
            keeps_id = is_unchanged(event) and not event["typed"]
            yield str(event["sequence"]) if keeps_id else None, statement
            duration = timedelta(seconds=event.get("seconds", 0))
            end_time = format_timestamp(datetime.fromisoformat(event["time"]) + duration)
        outcome, score = session["outcome"], session["score"]
        statement = _build_statement(
            key, _OUTCOME_VERBS.get(outcome, "terminated"), lesson, end_time, session
        )
        statement["result"] = _omit_empty_values(
            completion=outcome in ("passed", "tested"),
            success={"passed": True, "time_up": False}.get(outcome),
            score=None if score is None else {"scaled": score},
            duration=_format_duration(session["total_seconds"]),
        )
        keeps_id = (
            baseline is not None
            and (session["number"], session["goal"]) == (baseline.number, baseline.goal)
            and all(session[column] is None for column in APPENDED_COLUMNS)
            and all(map(is_unchanged, events))
        )
        yield f"{outcome} {len(events)}" if keeps_id else None, statement


def _build_event_statement(key: RecordKey, event: Json, shared: Json) -> Json:
    if "mark" in event:
        verb, activity = (
            "interacted",
            _build_activity(f"mark:{quote(event['mark'])}", "interaction"),
        )
    elif event["word"]:
        verb, activity = (
            _VERBS[event["action"]],
            _build_activity(f"word:{event['word']}", "objective"),
        )
    else:
        verb, activity = _VERBS[event["action"]], _build_activity(f"cue:{event['cue']}", "media")
    statement = _build_statement(key, verb, activity, event["time"], shared | event)
    correct, answer, seconds = map(event.get, ("correct", "answer", "seconds"))
    result = _omit_empty_values(
        success=None if correct is None else bool(correct),
        response=event["typed"] or (None if answer is None else str(answer)),
        duration=None if seconds is None else _format_duration(seconds),
    )
    return statement | _omit_empty_values(result=result or None)


def _build_statement(key: RecordKey, verb: str, activity: Json, time: str, columns: Json) -> Json:
    registration = uuid.UUID(key.id, version=4)
    extensions = {
        f"urn:keenly:column:{name}": value
        for name, value in _omit_empty_values(**columns).items()
        if name not in _NON_EXTENSION_COLUMNS
    }
    return {
        "verb": {"id": f"{_ADL}/verbs/{verb}", "display": {"en-US": verb}},
        "object": activity,
        "timestamp": time,
        "context": {
            "registration": str(registration),
            "platform": "Keenly",
            "extensions": extensions,
        },
        "version": "1.0.3",
    }


def _build_activity(name: str, kind: str) -> Json:
    definition = {"type": f"{_ADL}/activities/{kind}"}
    return {"objectType": "Activity", "id": f"urn:keenly:{name}", "definition": definition}


def _format_duration(seconds: float) -> str:
    return f"PT{seconds:.2f}S"


def _omit_empty_values(**values: object) -> Json:
    """Return `values` without None and empty strings, which xAPI does not allow."""
    return {name: value for name, value in values.items() if value is not None and value != ""}


def get_recognizers() -> dict[str, Recognizer]:
    """Map the relative path of the output file to its recognizer."""
    return {"statements.jsonl": _recognize_statements}


def _recognize_statements(path: Path) -> Content:
    prefix = json.dumps({"actor": get_actor("L", None)}).encode().removesuffix(b'"}}}')
    with path.open("rb") as file:
        return Content.DATA if all(line.startswith(prefix) for line in file) else Content.FOREIGN
