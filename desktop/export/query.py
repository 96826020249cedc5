"""Selection of the records that an export or a report includes."""

import json
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from desktop.common.progress import Progress, ignore_progress
from desktop.export.codebook import ExportTable
from desktop.storage.erasure.retention import load_retention
from desktop.storage.store import Store
from keenly_common.errors import UserError
from keenly_common.text import normalize_text

_MAX_LISTED_NAMES = 12

# `_LEARNERS_QUERY` orders by pseudonym, because learner ids can be derived from a class list and
# ordering by id would reveal who has each pseudonym.
_LEARNERS_QUERY = """SELECT id FROM learners
    WHERE (:class_name IS NULL OR class_name IN (SELECT value FROM json_each(:class_name)))
    AND (:learners IS NULL OR id IN (SELECT value FROM json_each(:learners)))
    ORDER BY pseudonym"""

# `_SESSIONS_QUERY` orders sessions by `number`, which is independent of the system clock. If a
# learner has duplicate numbers from different machines, it orders by `started` instead.
_SESSIONS_QUERY = """SELECT id, (:demos OR purpose = 'learning')
        AND (:study IS NULL OR study IN (SELECT value FROM json_each(:study)))
        AND day BETWEEN :since AND :until
        AND NOT EXISTS (SELECT 1 FROM consents WHERE learner = :learner
            AND subject = 'study:' || study AND NOT granted AND NOT superseded)
    FROM sittings WHERE learner = :learner
    ORDER BY iif((SELECT count(DISTINCT number) = count(*) FROM sittings WHERE learner = :learner),
        number, 0), started, number, id"""


@dataclass(frozen=True)
class ExportFilter:
    """Selects the sessions to export and the optional data to include.

    Each of `learners` is a pseudonym, name or participant number. `since` and `until` are inclusive
    local start dates. `demos` includes demo and pilot sessions, `names` includes learner names, and
    `text` includes typed text.
    """

    study: str | None = None
    class_name: str | None = None
    learners: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    demos: bool = False
    names: bool = False
    text: bool = False


class RecordKey(NamedTuple):
    """The id of a learner, snapshot or session. `position` is a session's 1-based ordinal."""

    id: str
    position: int = 0


def list_studies(store: Store) -> list[str]:
    """Return the sorted names of the studies that have sessions in `store`."""
    return _fetch_column(
        store, "SELECT DISTINCT study FROM sittings WHERE study NOT NULL ORDER BY 1"
    )


def list_classes(store: Store) -> list[str]:
    """Return the sorted class names of the learners in `store`."""
    return _fetch_column(
        store, "SELECT DISTINCT class_name FROM learners WHERE class_name != '' ORDER BY 1"
    )


def list_session_dates(store: Store) -> list[str]:
    """Return the sorted ISO dates on which sessions in `store` started."""
    return _fetch_column(store, "SELECT DISTINCT day FROM sittings ORDER BY day")


def list_learners(store: Store) -> list[tuple[str, str]]:
    """Return the pseudonym and name of each learner in `store` who has a session."""
    return store.fetch_rows(
        "SELECT pseudonym, name FROM learners WHERE id IN (SELECT learner FROM sittings) "
        "ORDER BY name COLLATE NOCASE, pseudonym"
    )


class ExportQuery:
    """The records that match an `ExportFilter`.

    The constructor raises `UserError` for an unknown study, class or learner, or a reversed date
    range.
    """

    def __init__(self, store: Store, export_filter: ExportFilter) -> None:
        self.store, self.export_filter = store, export_filter
        since, until = export_filter.since or date.min, export_filter.until or date.max
        if since > until:
            raise UserError(f"The first day, {since}, comes after the last, {until}.")
        self._filter_parameters: dict[str, Any] = {
            "study": _match_names("study", export_filter.study, list_studies(store)),
            "class_name": _match_names("class", export_filter.class_name, list_classes(store)),
            "since": since.isoformat(),
            "until": until.isoformat(),
            "demos": export_filter.demos,
        }
        learners = [self.find_learner(identifier) for identifier in export_filter.learners]
        self._filter_parameters["learners"] = json.dumps(learners) if learners else None

    def iterate_learners(
        self, progress: Progress = ignore_progress
    ) -> Iterator[tuple[RecordKey, list[RecordKey]]]:
        """Yield each learner with matching sessions, and those sessions in chronological order."""
        learners = _fetch_column(self.store, _LEARNERS_QUERY, self._filter_parameters)
        for index, learner in enumerate(learners):
            progress(index / len(learners))
            rows = self.store.fetch_rows(
                _SESSIONS_QUERY, self._filter_parameters | {"learner": learner}
            )
            if sessions := [
                RecordKey(id, position)
                for position, (id, is_selected) in enumerate(rows, 1)
                if is_selected
            ]:
                yield RecordKey(learner), sessions

    def iterate_sessions(self, progress: Progress = ignore_progress) -> Iterator[RecordKey]:
        """Yield the key of each matching session, grouped by learner."""
        for _, sessions in self.iterate_learners(progress):
            yield from sessions

    def count_sessions(self) -> int:
        """Return the number of matching sessions."""
        return sum(1 for _ in self.iterate_sessions())

    def count_excluded_demos(self) -> int:
        """Return the number of sessions excluded only because `demos` is false."""
        with_demos = copy(self)
        with_demos._filter_parameters = self._filter_parameters | {"demos": True}
        return with_demos.count_sessions() - self.count_sessions()

    def iterate_batches(
        self, table: ExportTable, progress: Progress = ignore_progress
    ) -> Iterator[list[Any]]:
        """Yield the rows of `table` in batches of one session, learner or snapshot."""
        for key in self._iterate_keys(table, progress):
            yield self.store.fetch_rows(table.query, self._build_parameters(key))

    def fetch_records(self, table: ExportTable, key: RecordKey) -> list[dict[str, Any]]:
        """Return the rows of `table` for `key`, as dictionaries by column name."""
        return self.store.fetch_dicts(table.query, self._build_parameters(key))

    def fetch_earlier_lessons(self, learner: RecordKey, study: str | None, course: str) -> set[str]:
        """Return the ids of the lessons of `course` in `study` that `learner` started before
        `export_filter.since`.
        """
        sql = (
            "SELECT lesson FROM sittings WHERE learner = :learner AND study IS :study "
            "AND course = :course AND kind = 'lesson' AND day < :since"
        )
        parameters = self._filter_parameters | {
            "learner": learner.id,
            "study": study,
            "course": course,
        }
        return set(_fetch_column(self.store, sql, parameters))

    def fetch_titles(self, session_id: str) -> list[dict[str, str] | None]:
        """Return the course's and the lesson's titles, by language, as `session_id` logged them."""
        sql = (
            "SELECT json_extract(content, '$.course_titles', '$.lesson_titles') "
            "FROM sittings JOIN documents ON documents.id = snapshot WHERE sittings.id = ?"
        )
        return list(json.loads(self.store.fetch_value(sql, (session_id,)) or "[null, null]"))

    def fetch_snapshot_content(self, snapshot_id: str) -> str:
        """Return the words and pictures of `snapshot_id` as JSON text, without its titles."""
        sql = (
            "SELECT json_extract(content, '$.entries', '$.pictures', '$.shows') "
            "FROM documents WHERE id = ?"
        )
        return str(self.store.fetch_value(sql, (snapshot_id,)))

    @cached_property
    def _expired_ids(self) -> set[str]:
        """The session ids and learner ids of all sessions whose camera readings are older than
        `keep_readings_days`.
        """
        retention = load_retention()
        sql = f"SELECT id, learner FROM sittings WHERE {retention.build_expired_condition()}"
        return {key for row in self.store.fetch_rows(sql) for key in row}

    def _build_parameters(self, key: RecordKey) -> dict[str, object]:
        return {
            "key": key.id,
            "position": key.position,
            "names": self.export_filter.names,
            "text": self.export_filter.text,
            "has_expired": key.id in self._expired_ids,
        }

    def _iterate_keys(self, table: ExportTable, progress: Progress) -> Iterator[RecordKey]:
        if table.scope == "learner":
            yield from (learner for learner, _ in self.iterate_learners(progress))
        elif table.scope == "session":
            yield from self.iterate_sessions(progress)
        else:
            sql = "SELECT snapshot FROM sittings WHERE id = ?"
            snapshot_ids = {
                self.store.fetch_value(sql, (key.id,)) for key in self.iterate_sessions(progress)
            }
            yield from map(RecordKey, sorted(filter(None, snapshot_ids)))

    def find_learner(self, identifier: str) -> str:
        """Return the id of the learner whose pseudonym, name or participant number is `identifier`.

        Raises `UserError` unless exactly one learner matches.
        """
        rows = self.store.fetch_rows(
            "SELECT coalesce(joined_to, id), pseudonym, name, (SELECT max(participant) "
            "FROM sittings WHERE learner = learners.id AND (:demos OR purpose = 'learning') "
            "AND (:study IS NULL OR study IN (SELECT value FROM json_each(:study)))) FROM learners",
            self._filter_parameters,
        )
        matches = {
            learner: pseudonym
            for learner, pseudonym, *others in rows
            if _normalize_name(identifier)
            in map(_normalize_name, filter(None, (pseudonym, *others)))
        }
        if not matches:
            raise UserError(f"No learner has the pseudonym, name or number {identifier!r}.")
        if len(matches) > 1:
            pseudonyms = _format_names(sorted(matches.values()))
            raise UserError(f"{identifier!r} could be any of {pseudonyms}. Give the pseudonym.")
        return str(*matches)


def _fetch_column(store: Store, sql: str, parameters: dict[str, Any] | None = None) -> list[Any]:
    return [value for (value,) in store.fetch_rows(sql, parameters or {})]


def _normalize_name(text: str) -> str:
    text = normalize_text(text, separator=" ")
    return text.lstrip("0") if text.isdecimal() else text


def _match_names(kind: str, requested: str | None, known_names: Sequence[str]) -> str | None:
    """Return a JSON list of the `known_names` that match `requested`, or None if it is None.

    An exact match takes precedence over normalised matches. Raises `UserError` if none matches.
    """
    if requested is None:
        return None
    matches = (
        [requested]
        if requested in known_names
        else [name for name in known_names if _normalize_name(name) == _normalize_name(requested)]
    )
    if not matches:
        choices = (
            f"The records have: {_format_names(known_names)}."
            if known_names
            else "The records have none."
        )
        raise UserError(f"There is no {kind} called {requested!r}. {choices}")
    return json.dumps(matches)


def _format_names(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_LISTED_NAMES]) + (", …" if names[_MAX_LISTED_NAMES:] else "")
