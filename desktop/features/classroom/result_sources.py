"""Reads and combines one lesson's results from the local store and from submission files.

Only answers and strategy flags are read. The teaching model's knowledge estimates are excluded,
because they depend on camera readings.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from desktop.common.clock_skew import get_max_plausible_time
from desktop.features.classroom import repository
from desktop.session.strategy_monitor import load_current_flags
from desktop.storage.erasure import get_erased_learner_ids
from desktop.storage.repositories.profiles import Profile, list_profiles
from desktop.storage.repositories.sessions import Session
from desktop.storage.store import Store, format_timestamp
from desktop.sync.bundle import open_bundle
from desktop.sync.identity import (
    Identities,
    Identity,
    find_duplicates,
    load_identities,
    resolve_collisions,
)
from desktop.sync.merge import find_record_files
from teacher.core.exercise_spec import EXERCISE_SPECS
from teacher.core.guessing import ScoredAnswer

LessonKey = tuple[str, str]


class GradedAnswer(NamedTuple):
    """One answer to a practice or test question."""

    word: str
    exercise_type: str
    correct: bool
    in_test: bool
    choice_count: int

    @property
    def score(self) -> ScoredAnswer:
        """The pair (`correct`, choice count) for guess detection. A typed answer has 0 choices."""
        # A submitted file may hold an exercise type that this version does not have.
        spec = EXERCISE_SPECS.get(self.exercise_type)
        return self.correct, 0 if spec and not spec.has_choices else self.choice_count


@dataclass(frozen=True)
class SessionSummary:
    """The summary of one session. `session.goal` is the exercise type that was actually tested.

    If two sources contain the same session, the copy with the higher `step_count` is newer.
    `step_count` and `seconds` exclude attention cues, which submission files omit.
    """

    session: Session
    step_count: int
    seconds: float
    introduced_words: frozenset[str]
    answers: tuple[GradedAnswer, ...]
    flags: tuple[str, ...]


@dataclass(frozen=True)
class ResultSource:
    """The learners of one store or submission file, and their sessions of one lesson."""

    profiles: list[Profile]
    deleted_ids: frozenset[str]
    merged_ids: dict[str, str]
    started_lessons: frozenset[LessonKey]
    summaries: list[SessionSummary]
    identities: Identities

    def replace_ids(self, new_ids: Mapping[str, str]) -> ResultSource:
        """Return a copy in which each learner id in `new_ids` is replaced by its value."""

        def get_id(learner: str) -> str:
            return new_ids.get(learner, learner)

        if not new_ids:
            return self
        return ResultSource(
            [replace(profile, id=get_id(profile.id)) for profile in self.profiles],
            frozenset(map(get_id, self.deleted_ids)),
            {
                get_id(duplicate): get_id(primary_id)
                for duplicate, primary_id in self.merged_ids.items()
            },
            self.started_lessons,
            [
                replace(
                    summary,
                    session=replace(summary.session, learner=get_id(summary.session.learner)),
                )
                for summary in self.summaries
            ],
            {
                get_id(key): replace(identity, id=get_id(key))
                for key, identity in self.identities.items()
            },
        )


def read_source(store: Store, lesson: LessonKey | None) -> ResultSource:
    """Read the learners in `store`, their sessions of `lesson` and their reviews of its course."""
    primary_ids = repository.load_primary_ids(store)
    sessions = repository.load_lesson_sessions(store, *(lesson or ("", "")))
    return ResultSource(
        list_profiles(store),
        get_erased_learner_ids(store),
        {learner: primary for learner, primary in primary_ids.items() if learner != primary},
        repository.load_started_lessons(store),
        [_summarize_session(store, session) for session in sessions],
        load_identities(store),
    )


def _summarize_session(store: Store, session: Session) -> SessionSummary:
    rows = repository.load_steps(store, session)
    return SessionSummary(
        session,
        len(rows),
        sum(seconds for *_, seconds in rows),
        frozenset(word for word, *_ in rows),
        tuple(
            GradedAnswer(
                word, exercise_type, bool(correct), kind == "test", len((pictures or "").split())
            )
            for word, exercise_type, correct, kind, pictures, _ in rows
            if kind in ("ask", "test")
        ),
        tuple(load_current_flags(store, session.id)) if session.kind == "lesson" else (),
    )


class SourceCache:
    """A cache of the results in the local store and in submission files, invalidated on change."""

    def __init__(self, store_path: Path) -> None:
        self._store_path = store_path
        self._entries: dict[Path, tuple[object, ResultSource]] = {}

    def read_sources(
        self, directory: Path | None, lesson: LessonKey | None
    ) -> tuple[list[ResultSource], list[Path]]:
        """Return the results of `lesson` from the local store and from the submission files in
        `directory`, and the paths that could not be read.
        """
        paths, unreadable_paths = [self._store_path], []
        if directory:
            try:
                paths += find_record_files([directory])
            except OSError:
                unreadable_paths.append(directory)
        previous_entries, self._entries = self._entries, {}
        for path in paths:
            try:
                status = path.stat()
                signature = (status.st_mtime_ns, status.st_size, lesson)
                cached = previous_entries.get(path)
                valid_entry = cached if cached and cached[0] == signature else None
                self._entries[path] = valid_entry or (signature, self._read_path(path, lesson))
            except ValueError, TypeError, OSError, sqlite3.Error:
                unreadable_paths.append(path)
        return [source for _, source in self._entries.values()], unreadable_paths

    def _read_path(self, path: Path, lesson: LessonKey | None) -> ResultSource:
        is_local = path == self._store_path
        with (
            Store(path, create=False)
            if is_local
            else open_bundle(path, store_path=self._store_path) as store
        ):
            return read_source(store, lesson)


def group_sessions_by_learner(
    sources: Iterable[ResultSource], now: datetime
) -> list[tuple[Profile, list[SessionSummary]]]:
    """Combine `sources` into one chronological list of sessions per learner, sorted by learner
    name.

    Duplicate sessions and merged profiles count once. `now` is used to detect start times that are
    implausibly far in the future.
    """
    profiles: dict[str, Profile] = {}
    latest: dict[str, SessionSummary] = {}
    deleted: set[str] = set()
    merged_ids: dict[str, str] = {}
    identities: dict[str, Identity] = {}
    for original in sources:
        source = original.replace_ids(resolve_collisions(identities, original.identities))
        for learner, identity in source.identities.items():
            first = identities.get(learner, identity)
            aliases = first.recorded_aliases | identity.recorded_aliases
            identities[learner] = replace(first, recorded_aliases=aliases)
        deleted |= source.deleted_ids
        _add_merges(merged_ids, source.merged_ids.items())
        for profile in source.profiles:
            profiles.setdefault(profile.id, profile)
        for summary in source.summaries:
            copies = (latest.get(summary.session.id, summary), summary)
            latest[summary.session.id] = max(
                copies, key=lambda copy: (copy.step_count, bool(copy.session.outcome))
            )
    _add_merges(merged_ids, find_duplicates(identities))
    by_learner = defaultdict(list)
    for summary in latest.values():
        by_learner[_resolve_primary_id(summary.session.learner, merged_ids)].append(summary)
    excluded_ids = {
        _resolve_primary_id(learner, merged_ids) for learner in deleted
    } | merged_ids.keys()
    listed = (profile for profile in profiles.values() if profile.id not in excluded_ids)
    by_name = sorted(listed, key=lambda profile: (profile.name.casefold(), profile.id))
    return [(profile, _sort_summaries(by_learner[profile.id], now)) for profile in by_name]


def _sort_summaries(summaries: list[SessionSummary], now: datetime) -> list[SessionSummary]:
    """Sort `summaries` by start time, because each machine numbers sessions independently.

    A session whose start time is implausibly later than `now` is sorted by the start time of the
    session with the preceding number.
    """
    max_time, previous, times = format_timestamp(get_max_plausible_time(now)), "", {}
    for session in sorted(
        (summary.session for summary in summaries),
        key=lambda session: (session.number, session.started),
    ):
        times[session.id] = previous = session.started if session.started <= max_time else previous
    return sorted(
        summaries, key=lambda summary: (times[summary.session.id], summary.session.number)
    )


def _add_merges(merged_ids: dict[str, str], pairs: Iterable[tuple[str, str]]) -> None:
    for duplicate, primary_id in pairs:
        if (one := _resolve_primary_id(duplicate, merged_ids)) != (
            other := _resolve_primary_id(primary_id, merged_ids)
        ):
            merged_ids[one] = other


def _resolve_primary_id(learner: str, merged_ids: dict[str, str]) -> str:
    while learner in merged_ids:
        learner = merged_ids[learner]
    return learner
