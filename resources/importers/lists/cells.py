"""The cell syntax shared by the list reader and the CSV writer."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from keenly_common.outputs import write_output

# In the picture column, `CATALOGUE_PLACEHOLDER` selects the catalogue's pictures for the row's
# meaning instead of naming a file.
CATALOGUE_PLACEHOLDER = "catalogue"
FILE_NAME_SEPARATOR = " | "
# `_FORMULA` matches a formula prefix at the start of a cell or after a semicolon, because a
# spreadsheet may treat the semicolon as the field separator.
_FORMULA = re.compile(r"(^|; *)('*[=+\-@＝＋－＠])")
_ESCAPED_FORMULA = re.compile(r"(^|; *)'('*[=+\-@＝＋－＠])")


def escape_formula(text: str) -> str:
    """Return `text` with an apostrophe before anything that a spreadsheet would evaluate."""
    return _FORMULA.sub(r"\1'\2", text)


def unescape_formula(text: str) -> str:
    """Return `text` without the apostrophes that `escape_formula` inserts."""
    return _ESCAPED_FORMULA.sub(r"\1\2", text) if "'" in text else text


def write_cells(path: Path, rows: Iterable[Iterable[str]]) -> None:
    """Write `rows` to the CSV file `path`, with formulas escaped."""
    # "utf-8-sig" writes a byte-order mark, without which Excel decodes the file in the system's
    # legacy encoding.
    with (
        write_output(path) as temporary_path,
        temporary_path.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(escape_formula, row) for row in rows)
