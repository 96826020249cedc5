"""The store's answers in the trials format, which `keenly fit` and pyBKT read."""

from collections import Counter
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

from desktop.common.progress import Progress, ignore_progress
from desktop.export.chronology import order_segments
from desktop.export.codebook import CHOICES, EVENTS_WITH_WORDS
from desktop.export.query import ExportFilter, ExportQuery, RecordKey
from desktop.export.recognizers import ID_PATTERN, PSEUDONYM_PATTERN, create_table_recognizer
from desktop.export.text_files import create_text_file, write_csv
from desktop.storage.store import ReadOnlyStore, Store
from keenly_common.outputs import Content, Recognizer, read_prefix

_COLUMNS = {
    "learner": "pseudonym",
    "session": "sittings.id",
    "time": "onset",
    "word": "words.word",
    # A test question is exported as an "ask" without feedback.
    "action": "CASE events.kind WHEN 'teach' THEN 'teach' ELSE 'ask' END",
    "choices": CHOICES,
    "feedback": "feedback",
    "correct": "correct",
    "seconds": "coalesce(response_seconds, seconds)",
}
HEADER = tuple(_COLUMNS)
_ROW_PATTERN = (
    rf"{PSEUDONYM_PATTERN}\t{ID_PATTERN}(-\d+)?\t\d+\.\d+\t.*\t(teach|ask)"
    r"\t\d*\t[01]?\t[01]?\t-?\d+\.\d+"
)
_QUERY = f"""SELECT {", ".join(_COLUMNS.values())} FROM {EVENTS_WITH_WORDS}
    WHERE sittings.id = ? AND sequence >= ? AND sequence < ?
    AND events.kind IN ('teach', 'ask', 'test') ORDER BY sequence"""


def write_trials(store_path: Path, file: TextIO, export_filter: ExportFilter | None = None) -> int:
    """Write the trials in `store_path` that match `export_filter` to `file`; return their count."""
    with ReadOnlyStore(store_path) as store:
        return _write_rows(
            ExportQuery(store, export_filter or ExportFilter()), file, ignore_progress
        )


def write_files(query: ExportQuery, output_directory: Path, progress: Progress) -> None:
    """Write the trials of `query` to trials.csv in `output_directory`."""
    with create_text_file(output_directory / "trials.csv") as file:
        _write_rows(query, file, progress)


def _write_rows(query: ExportQuery, file: TextIO, progress: Progress) -> int:
    batches = (_get_trials(query.store, keys) for _, keys in query.iterate_learners(progress))
    return write_csv(file, HEADER, batches)


def _get_trials(store: Store, keys: list[RecordKey]) -> list[tuple[Any, ...]]:
    """Return the trials of one learner's sessions `keys` in chronological order."""
    rows = [
        row
        for segment in order_segments(store, keys)
        for row in store.fetch_rows(_QUERY, (segment.key.id, segment.start, segment.stop))
    ]
    if any(first[2] > second[2] for first, second in pairwise(rows)):
        return rows
    # If the `time` column never decreases, `build_histories` regroups the rows by session id. To
    # preserve their order, each resumed segment gets a distinct id with a suffix such as "-2".
    trials, run_counts = [], Counter[str]()
    for session, run in groupby(rows, itemgetter(1)):
        run_counts[session] += 1
        suffix = f"-{run_counts[session]}" if run_counts[session] > 1 else ""
        trials += [(learner, session + suffix, *rest) for learner, _, *rest in run]
    return trials


def get_recognizers() -> dict[str, Recognizer]:
    """Map the relative path of the output file to its recognizer."""
    return {"trials.csv": _recognize_trials}


def _recognize_trials(path: Path) -> Content:
    """Classify the file at `path` by its header, CRLF line ending and row format. The header alone
    is insufficient, because trials files written by users have the same header.
    """
    if not read_prefix(path).startswith(",".join(HEADER).encode() + b"\r\n"):
        return Content.FOREIGN
    return create_table_recognizer(HEADER, _ROW_PATTERN)(path)
