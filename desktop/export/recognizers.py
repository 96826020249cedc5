"""Recognizers that several formats use to identify the files of an earlier export.

Columns are only ever appended, so the header of an older version is a prefix of the current one.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from desktop.export.codebook import APPENDED_COLUMNS, TITLE
from keenly_common.outputs import Content, Recognizer, recognize_table

PSEUDONYM_PATTERN, ID_PATTERN = r"L\w+", "[0-9a-f]{32}"


def create_table_recognizer(header: Sequence[str], row_pattern: str) -> Recognizer:
    """Return a recognizer of tables with `header` whose tab-joined rows match `row_pattern`."""

    def is_header(names: list[str]) -> bool:
        missing = set(header[len(names) :])
        return names == list(header[: len(names)]) and missing <= APPENDED_COLUMNS

    return lambda path: recognize_table(
        path, is_header, row_pattern, "," if path.suffix == ".csv" else "\t"
    )


def recognize_json(expected: dict[str, object], path: Path) -> Content:
    """Classify the JSON file at `path` as `EMPTY` if it has the keys and title of `expected`, and
    otherwise as `FOREIGN`. Keys in `APPENDED_COLUMNS` may be missing.
    """
    try:
        actual = json.loads(path.read_bytes())
    except ValueError, RecursionError:
        return Content.FOREIGN
    return classify_metadata(
        isinstance(actual, dict)
        and expected.keys() - APPENDED_COLUMNS <= actual.keys() <= expected.keys()
        and all(actual.get(key) == TITLE for key, value in expected.items() if value == TITLE)
    )


def classify_metadata(is_recognized: bool) -> Content:
    """Classify a metadata file as `Content.EMPTY` if `is_recognized`, otherwise as `FOREIGN`."""
    return Content.EMPTY if is_recognized else Content.FOREIGN
