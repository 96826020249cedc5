"""DataShop's tab-delimited transactions: one row per answer, with the word as the problem name."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from desktop.common.progress import Progress
from desktop.export.chronology import order_segments
from desktop.export.codebook import EVENTS, SESSIONS
from desktop.export.query import ExportQuery, RecordKey
from desktop.export.recognizers import ID_PATTERN, PSEUDONYM_PATTERN, create_table_recognizer
from desktop.export.text_files import write_tsv
from keenly_common.outputs import Recognizer

# `_EVENT_FIELDS` and `_SESSION_FIELDS` name the columns exported as DataShop custom fields (CF).
# fmt: off
_EVENT_FIELDS = (
    "sequence", "action", "choices", "feedback", "response_seconds", "engagement", "coverage",
    "state", "p_correct", "knowledge", "attention", "pass_chance", "uncertainty",
)
_SESSION_FIELDS = (
    "study", "participant", "phase", "purpose", "outcome", "camera_assigned", "camera_share",
    "teacher", "seed", "model_version", "app_version",
)
HEADER = (
    "Anon Student Id", "Session Id", "Time", "Time Zone", "Student Response Type",
    "Tutor Response Type", "Level (Course)", "Level (Lesson)", "Problem Name", "Problem View",
    "Problem Start Time", "Step Name", "Outcome", "Selection", "Action", "Input",
    "Condition Name", "Condition Type", "KC (Word)", "CF (times_taught)",
    *(f"CF ({name})" for name in (*_EVENT_FIELDS, *_SESSION_FIELDS)),
)
# fmt: on
_MAX_TITLE_LENGTH, _MAX_CONDITION_LENGTH, _MAX_INPUT_LENGTH = 100, 80, 255


def write_files(query: ExportQuery, output_directory: Path, progress: Progress) -> None:
    """Write the records of `query` to transactions.txt in `output_directory`."""
    rows = (
        row
        for _, keys in query.iterate_learners(progress)
        for row in _iterate_transactions(query, keys)
    )
    write_tsv(output_directory / "transactions.txt", HEADER, rows, missing_value="")


def _iterate_transactions(
    query: ExportQuery, sessions: list[RecordKey]
) -> Iterator[tuple[object, ...]]:
    view_counts, teach_counts = Counter[str](), Counter[str]()
    for segment in order_segments(query.store, sessions):
        for session in query.fetch_records(SESSIONS, segment.key):
            for event, start_time in _iterate_start_times(query.fetch_records(EVENTS, segment.key)):
                if not segment.start <= event["sequence"] < segment.stop:
                    continue
                word = event["word"]
                teach_counts[word] += event["action"] == "teach"
                if event["correct"] is not None:
                    view_counts[word] += 1
                    yield _build_transaction(
                        session, event, start_time, view_counts[word], teach_counts[word]
                    )


def _iterate_start_times(events: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], datetime]]:
    """Yield (event, start time) for each of `events`, with non-decreasing start times.

    DataShop sorts rows by time, so after the system clock is set back, start times are derived from
    the monotonic `onset` column.
    """
    origin = datetime.min.replace(tzinfo=UTC)
    for event in events:
        onset = timedelta(seconds=event["onset"])
        origin = max(origin, datetime.fromisoformat(event["time"]) - onset)
        yield event, origin + onset


def _build_transaction(
    session: dict[str, Any],
    event: dict[str, Any],
    start_time: datetime,
    view_count: int,
    teach_count: int,
) -> tuple[object, ...]:
    zone, arm = _get_time_zone(event["zone"]), session["arm"]
    answer_time = start_time + timedelta(seconds=event["response_seconds"] or 0)
    return (
        event["learner"],
        event["session"],
        _format_local_time(answer_time, zone),
        str(zone),
        "ATTEMPT",
        "RESULT",
        session["course"][:_MAX_TITLE_LENGTH],
        session["lesson"][:_MAX_TITLE_LENGTH] or "review",
        event["word"],
        view_count,
        _format_local_time(start_time, zone),
        event["form"],
        "CORRECT" if event["correct"] else "INCORRECT",
        event["word"],
        "pick" if event["choices"] else "type",
        (event["typed"] or "")[:_MAX_INPUT_LENGTH] or event["answer"],
        arm and arm[:_MAX_CONDITION_LENGTH],
        arm and "arm",
        event["word"],
        teach_count,
        *(event[name] for name in _EVENT_FIELDS),
        *(session[name] for name in _SESSION_FIELDS),
    )


def _get_time_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        # `name` is not a known time zone, so the row's times are given in UTC.
        return UTC


def _format_local_time(time: datetime, zone: tzinfo) -> str:
    return time.astimezone(zone).replace(tzinfo=None).isoformat(" ", "milliseconds")


def get_recognizers() -> dict[str, Recognizer]:
    """Map the relative path of the output file to its recognizer."""
    row_pattern = rf"{PSEUDONYM_PATTERN}\t{ID_PATTERN}\t.*"
    return {"transactions.txt": create_table_recognizer(HEADER, row_pattern)}
