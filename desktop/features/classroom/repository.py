"""The SQL queries for enrolment, assignment progress, the gradebook and result submission."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from desktop.storage.repositories.listening import get_tested_goal
from desktop.storage.repositories.sessions import Session, load_sessions
from desktop.storage.store import Store
from desktop.storage.tables import (
    COURSEWORK,
    EVENT_KINDS,
    TABLES,
    TOMBSTONE_KINDS,
    format_coursework_kinds,
    get_table_names,
)

_IS_COURSEWORK = "purpose = 'learning' AND study IS NULL"
_LEARNERS = "(SELECT value FROM json_each(:learners))"
_DOCUMENTS = "(SELECT snapshot FROM other.sittings UNION SELECT terms FROM other.sittings)"
# `_EVENTS` is the SQL condition for the events to copy into a submission. It keeps only the last
# `flags` event of each session, because the gradebook reads no earlier one.
_EVENTS = f"""sitting IN (SELECT id FROM other.sittings
        WHERE NOT EXISTS (SELECT 1 FROM other.events WHERE sitting = id))
    AND kind IN {format_coursework_kinds(EVENT_KINDS)}
    AND (kind != 'flags' OR sequence = (SELECT max(sequence) FROM {{schema}}.events
        WHERE sitting = source.sitting AND kind = 'flags'))
    AND (kind != 'resume' OR detail NOT NULL AND EXISTS (SELECT 1 FROM {{schema}}.events
        WHERE sitting = source.sitting AND sequence > source.sequence
        AND kind IN ('teach', 'ask', 'test')))"""
_ROW_FILTERS = {
    "learners": f"id IN {_LEARNERS}",
    "joins": f"learner IN {_LEARNERS}",
    "aliases": f"learner IN {_LEARNERS}",
    "tombstones": f"""learner IN {_LEARNERS}
        AND erased IN {format_coursework_kinds(TOMBSTONE_KINDS)}""",
    "sittings": """learner IN (SELECT id FROM other.learners)
        AND purpose = 'learning' AND study IS NULL
        AND (:courses IS NULL OR course IN (SELECT value FROM json_each(:courses)))""",
    "documents": f"id IN {_DOCUMENTS}",
    "words": f"snapshot IN {_DOCUMENTS}",
    "events": _EVENTS,
}

_ORDER = "PARTITION BY sitting ORDER BY kind = 'flags', sequence"
_ONSET = f"round(total(seconds) OVER ({_ORDER}) - seconds, 3)"
_RECOMPUTED_EVENT_COLUMNS = {
    "sequence": f"row_number() OVER ({_ORDER})",
    "step": "iif(kind IN ('flags', 'resume'), NULL, "
    "dense_rank() OVER (PARTITION BY sitting ORDER BY kind IN ('flags', 'resume'), step))",
    "onset": _ONSET,
    "time": "strftime('%Y-%m-%dT%H:%M:%fZ', "
    f"(SELECT started FROM other.sittings WHERE id = sitting), printf('%.3f seconds', {_ONSET}))",
}


def has_learner(store: Store, learner_id: str) -> bool:
    """Return whether `store` has a profile with `learner_id`."""
    return bool(store.fetch_value("SELECT 1 FROM learners WHERE id = ?", (learner_id,)))


def load_primary_ids(store: Store) -> dict[str, str]:
    """Map each learner's id to that of the profile it was merged into, or else to itself."""
    return dict(store.fetch_rows("SELECT id, coalesce(joined_to, id) FROM learners"))


def load_passed_sessions(store: Store, learner_id: str, course_id: str) -> list[Session]:
    """Return the sessions that `learner_id` passed in `course_id`, each with `goal` set to the
    exercise type that was actually tested.
    """
    condition = "learner = ? AND course = ? AND outcome = 'passed'"
    return _load_tested_sessions(store, condition, (learner_id, course_id))


def load_lesson_sessions(store: Store, course_id: str, lesson_id: str) -> list[Session]:
    """Return the sessions of `lesson_id` and the review sessions of `course_id`, each with `goal`
    set to the exercise type that was actually tested.
    """
    condition = f"{_IS_COURSEWORK} AND course = ? AND lesson IN (?, '')"
    return _load_tested_sessions(store, condition, (course_id, lesson_id))


def _load_tested_sessions(
    store: Store, condition: str, parameters: tuple[str, str]
) -> list[Session]:
    sessions = load_sessions(store, f"WHERE {condition}", parameters)
    return [replace(session, goal=get_tested_goal(store, session.id)) for session in sessions]


def load_started_lessons(store: Store) -> frozenset[tuple[str, str]]:
    """Return the course id and lesson id of each lesson that any learner has started."""
    sql = f"SELECT DISTINCT course, lesson FROM sittings WHERE {_IS_COURSEWORK} AND kind = 'lesson'"
    return frozenset(store.fetch_rows(sql))


def load_assigned_course_ids(store: Store) -> list[str]:
    """Return the ids of the courses that have a session configured by an assignment."""
    sql = "SELECT DISTINCT course FROM sittings WHERE terms NOT NULL AND study IS NULL"
    return [course_id for (course_id,) in store.fetch_rows(sql)]


def load_steps(store: Store, session: Session) -> list[tuple[Any, ...]]:
    """Return (word, exercise type, correct, kind, pictures, seconds) for each step of `session`."""
    return store.fetch_rows(
        "SELECT words.word, form, correct, kind, pictures, seconds FROM events LEFT JOIN words "
        "ON snapshot = ? AND position = events.word WHERE sitting = ? "
        "AND kind IN ('teach', 'ask', 'test') ORDER BY sequence",
        (session.snapshot, session.id),
    )


def get_change_token(store: Store, learner_id: str) -> object:
    """Return a value that changes whenever `learner_id` has new results to submit."""
    return store.fetch_rows(
        "SELECT (SELECT total(seconds) FROM activity WHERE learner = :id), "
        "(SELECT count(outcome) FROM sittings WHERE learner = :id), "
        "(SELECT updated FROM learners WHERE id = :id)",
        {"id": learner_id},
    )


@contextmanager
def attach_previous(store: Store, previous: Store | None) -> Iterator[None]:
    """Attach the earlier submission `previous`, if any, to `store` as the schema `previous`."""
    if previous:
        store.execute("ATTACH ? AS previous", (str(previous.path),))
    try:
        yield
    finally:
        if previous:
            store.execute("DETACH previous")


def copy_coursework(
    store: Store, schema: str, learner_ids: list[str], course_ids: Collection[str] | None
) -> None:
    """Copy the coursework of `learner_ids` from `schema` to the attached database `other`.

    `course_ids` of None selects every course. Rows that `other` already has are kept.
    """
    courses = None if course_ids is None else json.dumps([*course_ids])
    parameters = {"learners": json.dumps(learner_ids), "courses": courses}
    # Copy the tables in the order of `_ROW_FILTERS`, because a table's filter can query the tables
    # that precede it.
    for table in sorted(get_table_names(COURSEWORK), key=list(_ROW_FILTERS).index):
        values = {
            name: name if column.sensitivity is COURSEWORK else column.placeholder
            for name, column in TABLES[table].columns.items()
        } | (_RECOMPUTED_EVENT_COLUMNS if table == "events" else {})
        store.execute(
            f"INSERT INTO other.{table} ({', '.join(values)}) "
            f"SELECT {', '.join(values.values())} FROM {schema}.{table} AS source "
            f"WHERE {_ROW_FILTERS[table].format(schema=schema)} ON CONFLICT DO NOTHING",
            parameters,
        )
