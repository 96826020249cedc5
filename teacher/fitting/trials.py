"""The trials format: one row for each exposure of a word or question about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import isfinite

from keenly_common.errors import UserError
from keenly_common.text import normalize_text
from teacher.core.lesson import MAX_SECONDS

REQUIRED_COLUMNS = ("learner", "session", "time", "word", "action", "correct")
OPTIONAL_COLUMNS = ("choices", "feedback", "seconds")
SECONDS_BETWEEN_SESSIONS = 86_400.0
"""The trials format has no absolute timestamps, so consecutive sessions are assumed to be
`SECONDS_BETWEEN_SESSIONS` (one day) apart."""
MAX_CHOICES = 100
MISSING_VALUES = ("", "na", "n/a", "nan")
BOOLEAN_VALUES = dict.fromkeys(("1", "1.0", "1,0", "true", "yes"), True)
BOOLEAN_VALUES |= dict.fromkeys(("0", "0.0", "0,0", "false", "no"), False)


@dataclass(frozen=True, slots=True)
class Trial:
    """One validated row. `time` is in seconds from the start of its session."""

    learner: str
    session: str
    time: float
    word: str
    is_question: bool
    choice_count: int
    """`choice_count` is the number of options, or 0 for a typed answer."""
    feedback: bool
    correct: bool | None
    seconds: float | None

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> Trial:
        """Parse `row`. Raise UserError, naming the column, if a value is invalid."""
        for name in ("learner", "word", "time"):
            if not row[name]:
                raise UserError(f"{name} is empty")
        action = row["action"].casefold()
        if action not in ("teach", "ask"):
            raise UserError(f"action must be teach or ask, not {row['action']!r}")
        is_question = action == "ask"
        choice_count = _parse_number(row, "choices") or 0
        if is_question and (choice_count % 1 or choice_count == 1 or choice_count > MAX_CHOICES):
            raise UserError(f"choices must be 0 (typed) or from 2 to {MAX_CHOICES}")
        return cls(
            normalize_text(row["learner"]),
            normalize_text(row["session"]),
            _parse_number(row, "time") or 0.0,
            normalize_text(row["word"]),
            is_question,
            int(choice_count),
            not is_question or _parse_boolean(row, "feedback") is not False,
            _parse_boolean(row, "correct") if is_question else None,
            # Treat a negative "seconds" value as missing. Real logs contain them when a key was
            # pressed before the prompt appeared.
            None if row.get("seconds", "").startswith("-") else _parse_number(row, "seconds"),
        )


@dataclass(frozen=True, slots=True)
class IndexedTrial:
    """A trial with its log row index, its word index, and its `clock` time across sessions."""

    trial: Trial
    row_index: int
    word_index: int
    clock: float


type IndexedRows = list[tuple[int, Trial]]


def build_histories(trials: Iterable[Trial]) -> list[list[IndexedTrial]]:
    """Group `trials` by learner, each group in chronological order."""
    learners: dict[str, IndexedRows] = {}
    for row_index, trial in enumerate(trials):
        learners.setdefault(trial.learner, []).append((row_index, trial))
    histories = []
    for rows in learners.values():
        history: list[IndexedTrial] = []
        words: dict[str, int] = {}
        for session in _split_sessions(rows):
            start = history[-1].clock + SECONDS_BETWEEN_SESSIONS if history else 0.0
            for row_index, trial in session:
                word_index = words.setdefault(trial.word, len(words))
                history.append(IndexedTrial(trial, row_index, word_index, start + trial.time))
        histories.append(history)
    return histories


def _split_sessions(rows: IndexedRows) -> list[IndexedRows]:
    """Split `rows` into sessions, in order of first appearance and sorted by time within each.

    If `rows` are in chronological order, a session id that reappears after another session starts a
    new group, so that no prediction uses later answers. Otherwise all rows with the same session id
    form one group.
    """
    sessions: dict[str, IndexedRows] = {}
    for row, trial in rows:
        sessions.setdefault(trial.session, []).append((row, trial))
    if all(map(_is_sorted_by_time, sessions.values())) and not _is_sorted_by_time(rows):
        return [list(run) for _, run in groupby(rows, lambda entry: entry[1].session)]
    return [sorted(session, key=lambda entry: entry[1].time) for session in sessions.values()]


def _is_sorted_by_time(rows: IndexedRows) -> bool:
    return all(first.time <= second.time for (_, first), (_, second) in pairwise(rows))


def _parse_number(row: Mapping[str, str], name: str) -> float | None:
    text = row.get(name, "")
    if text.casefold() in MISSING_VALUES and name != "time":
        return None
    try:
        value = float(text)
    except ValueError:
        value = -1
    if not isfinite(value) or not 0 <= value <= MAX_SECONDS:
        raise UserError(f"{name} must be a number such as 12.5, not negative, but is {text!r}")
    return value


def _parse_boolean(row: Mapping[str, str], name: str) -> bool | None:
    text = row.get(name, "").casefold()
    if text not in BOOLEAN_VALUES and text not in MISSING_VALUES:
        raise UserError(f"{name} must be 1 or 0, not {row[name]!r}")
    return BOOLEAN_VALUES.get(text)
