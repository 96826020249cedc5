"""BIDS: one behavioural events file per session, for use with EEG or eye-tracker recordings."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

from desktop.common.progress import Progress
from desktop.export.codebook import (
    DESCRIPTION,
    EVENTS,
    LEARNERS,
    MARKS,
    SESSIONS,
    TITLE,
    ExportColumn,
)
from desktop.export.query import ExportQuery, RecordKey
from desktop.export.recognizers import (
    ID_PATTERN,
    PSEUDONYM_PATTERN,
    classify_metadata,
    create_table_recognizer,
    recognize_json,
)
from desktop.export.text_files import create_text_file, write_json, write_tsv
from keenly_common.outputs import Content, Recognizer, check_replaceable, read_prefix

_MISSING_VALUE = "n/a"
# `_STANDARD_COLUMNS` maps each standard BIDS column name to a column of `EVENTS`. An events file
# begins with these columns, in dictionary order.
_STANDARD_COLUMNS = {
    "onset": "onset",
    "duration": "seconds",
    "trial_type": "action",
    "response_time": "response_seconds",
}
_SESSION_COLUMNS = [column for column in SESSIONS.columns if column.name != "learner"]
_EXCLUDED_COLUMNS = {*_STANDARD_COLUMNS.values(), *SESSIONS.column_names, "mark"}
_EVENT_COLUMNS = [
    column
    for column in dict.fromkeys(EVENTS.columns + MARKS.columns)
    if column[0] not in _EXCLUDED_COLUMNS
]

PARTICIPANTS_HEADER = ["participant_id", *LEARNERS.column_names[1:]]
SESSIONS_HEADER = ["session_id", *(column.name for column in _SESSION_COLUMNS)]
EVENTS_HEADER = [*_STANDARD_COLUMNS, *(column.name for column in _EVENT_COLUMNS)]

README = f"""{TITLE}

{DESCRIPTION}

A subject is a learner's pseudonym, and a session is one sitting. Onsets are seconds since the
sitting began, by the monotonic clock. Marks between steps are events of no duration.
Each subject's sessions file has the assigned arm, the camera's use, the versions and the seed.
"""


def write_files(query: ExportQuery, output_directory: Path, progress: Progress) -> None:
    """Write the records of `query` to `output_directory` as a BIDS data set."""
    subjects = _write_subjects(query, output_directory, progress)
    write_tsv(output_directory / "participants.tsv", PARTICIPANTS_HEADER, subjects, _MISSING_VALUE)
    for name, content in get_json_files().items():
        write_json(output_directory / name, content)
    with create_text_file(output_directory / "README") as file:
        file.write(README)


def get_json_files() -> dict[str, dict[str, object]]:
    """Map the name of each JSON file to its content."""
    software = {"SoftwareName": "Keenly", "SoftwareVersion": version("keenly")}
    kinds = {"Description": "teach, ask, test (one row a question), cue, or the kind of a mark."}
    return {
        "dataset_description.json": {
            "Name": TITLE,
            "BIDSVersion": "1.10.0",
            "DatasetType": "raw",
            "GeneratedBy": [{"Name": "Keenly", "Version": version("keenly")}],
        },
        "participants.json": _build_sidecar(LEARNERS.columns[1:]),
        "sessions.json": _build_sidecar(_SESSION_COLUMNS),
        "task-vocab_events.json": {
            "TaskName": "vocab",
            "StimulusPresentation": software,
            "trial_type": kinds,
            **_build_sidecar(_EVENT_COLUMNS),
        },
    }


def _write_subjects(
    query: ExportQuery, output_directory: Path, progress: Progress
) -> Iterator[list[object]]:
    """Write each subject's directory, and yield the subject's row of participants.tsv."""
    for key, sessions in query.iterate_learners(progress):
        for learner in query.fetch_records(LEARNERS, key):
            subject = f"sub-{learner.pop('learner')}"
            rows = _write_sessions(query, sessions, output_directory / subject)
            write_tsv(
                output_directory / subject / f"{subject}_sessions.tsv",
                SESSIONS_HEADER,
                rows,
                _MISSING_VALUE,
            )
            yield [subject, *learner.values()]


def _write_sessions(
    query: ExportQuery, sessions: list[RecordKey], subject_directory: Path
) -> Iterator[list[object]]:
    """Write each session's events file, and yield the session's row of the sessions file."""
    extra_columns = [column.name for column in _EVENT_COLUMNS]
    for key in sessions:
        label = f"ses-{key.position:02}"
        marks = [
            mark | {"action": mark["mark"], "seconds": 0}
            for mark in query.fetch_records(MARKS, key)
        ]
        events = sorted(
            query.fetch_records(EVENTS, key) + marks,
            key=lambda event: (event["onset"], event["sequence"]),
        )
        write_tsv(
            subject_directory
            / label
            / "beh"
            / f"{subject_directory.name}_{label}_task-vocab_events.tsv",
            EVENTS_HEADER,
            (map(event.get, (*_STANDARD_COLUMNS.values(), *extra_columns)) for event in events),
            _MISSING_VALUE,
        )
        for session in query.fetch_records(SESSIONS, key):
            yield [label, *(session[column.name] for column in _SESSION_COLUMNS)]


def _build_sidecar(columns: Iterable[ExportColumn]) -> dict[str, object]:
    return {column.name: {"Description": column.description} for column in columns}


def get_recognizers() -> dict[str, Recognizer]:
    """Map the relative path of each top-level file to its recognizer."""
    participant_pattern = rf"sub-{PSEUDONYM_PATTERN}\t.*"
    return {
        **{name: partial(recognize_json, content) for name, content in get_json_files().items()},
        "README": lambda path: classify_metadata(read_prefix(path) == README.encode()),
        "participants.tsv": create_table_recognizer(PARTICIPANTS_HEADER, participant_pattern),
    }


def find_owned_files(query: ExportQuery, directory: Path) -> Iterator[Path]:
    """Yield the subject files that an earlier export wrote in `directory`.

    Raises `ProtectedFileError` if a subject in `query` has a file that Keenly did not write.
    """
    subjects = {f"sub-{row[0]}" for rows in query.iterate_batches(LEARNERS) for row in rows}
    for pattern, header, row_pattern in (
        ("sub-*/ses-*/beh/*_task-vocab_events.tsv", EVENTS_HEADER, r"\d+\.\d+\t.*"),
        ("sub-*/*_sessions.tsv", SESSIONS_HEADER, rf"ses-\d+\t{ID_PATTERN}\t.*"),
    ):
        recognize = create_table_recognizer(header, row_pattern)
        for path in directory.glob(pattern):
            if path.name.partition("_")[0] in subjects:
                check_replaceable(path, recognize)
            elif not path.is_file() or recognize(path) is Content.FOREIGN:
                continue
            yield path
