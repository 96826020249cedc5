"""Parsing CSV or TSV with any separator and encoding, and xlsx, ods or xls workbooks.

Rows keep their line numbers. Trailing empty cells and empty rows are removed.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.importers.files import read_bytes

MAX_FILE_MB = 50
MAX_ROWS = 1_000_000
MAX_HEADER_SEARCH_ROWS = 20
_SEPARATORS = "\t;,|"
# `_MAX_LINES` counts empty lines too. It is 2,000,000, because Excel may pad a file with empty
# lines to 1,048,576 rows.
_MAX_LINES = 2_000_000
_MAX_LINES_PER_ROW = 100
_MAX_COVER_SHEET_ROWS = 8
# The encodings that spreadsheets and editors write on Windows, macOS and Linux.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 850, 874, 932, 949)),
    *("mac-roman", "gb18030", "big5hkscs"),
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class TableRow(NamedTuple):
    """The cells of one row, and its 1-based line number."""

    line: int
    cells: list[str]

    def get_cell(self, column: int) -> str:
        """Return the cell at the 0-based `column`, or "" if the row is shorter."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class ParsedTable:
    """Parsed rows, with their separator or the workbook sheet that they came from."""

    rows: list[TableRow]
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()

    def read_records(
        self, required: Sequence[str], optional: Sequence[str] = ()
    ) -> list[tuple[int, dict[str, str]]]:
        """Return the line number and named cells of each row below the header.

        `required` and `optional` are lower-case column names, matched in any case. An absent
        optional column reads as "". Raises `ImportFileError` if no row has every required name.
        """
        missing = list(required)
        for index, header in enumerate(self.rows[:MAX_HEADER_SEARCH_ROWS]):
            names = [cell.casefold() for cell in header.cells]
            missing = min(missing, [name for name in required if name not in names], key=len)
            if not missing:
                columns = {
                    name: names.index(name) for name in (*required, *optional) if name in names
                }
                blank = dict.fromkeys(optional, "")
                return [
                    (
                        row.line,
                        blank | {name: row.get_cell(column) for name, column in columns.items()},
                    )
                    for row in self.rows[index + 1 :]
                ]
        raise ImportFileError(ImportErrorCode.MISSING_COLUMNS, names=", ".join(missing))


def read_table(path: Path) -> ParsedTable:
    """Read the text file or workbook at `path`. Raises `ImportFileError`."""
    data = read_bytes(path, MAX_FILE_MB)
    return parse_workbook(data) if is_workbook(data) else parse_text_table(decode_lines(data))


def is_workbook(data: bytes) -> bool:
    """Return whether `data` starts with the signature of an xlsx, ods or xls file."""
    return data.startswith(_WORKBOOK_SIGNATURES)


def parse_workbook(data: bytes, sheet: str = "", max_rows: int = MAX_ROWS) -> ParsedTable:
    """Parse `sheet` of the workbook `data`. If `sheet` is "", parse the first sheet that has a
    table.

    Raises `ImportFileError` if `sheet` does not exist or has more than `max_rows` rows.
    """
    from resources.importers.sheets import read_sheets

    sheets = read_sheets(data, max_rows)
    if sheet and sheet not in sheets:
        raise ImportFileError(ImportErrorCode.NO_SUCH_SHEET, name=sheet, sheets=", ".join(sheets))
    covers = []
    for name in [sheet] if sheet else sheets:
        table = ParsedTable(
            normalize_rows(enumerate(sheets[name], 1), max_rows), "", name, tuple(sheets)
        )
        if not _is_cover_sheet(table.rows):
            return table
        covers.append(table)
    return covers[0] if covers else ParsedTable([])


def _is_cover_sheet(rows: list[TableRow]) -> bool:
    """Return whether `rows` contain only a title or a few notes, and no table."""
    return len(rows) < _MAX_COVER_SHEET_ROWS and sum(len(row.cells) > 1 for row in rows) < 2


def decode_lines(data: bytes) -> list[str]:
    """Decode `data` in its detected encoding and split it into lines. Raises `ImportFileError`."""
    import chardet

    encoding = chardet.detect(
        data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=_ENCODINGS
    )["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise ImportFileError(ImportErrorCode.NOT_A_TABLE) from error
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > _MAX_LINES:
        raise ImportFileError(ImportErrorCode.TOO_MANY_ROWS, limit=f"{_MAX_LINES:,}")
    return text.split("\n")


def parse_text_table(
    lines: list[str], separator: str = "", max_rows: int = MAX_ROWS
) -> ParsedTable:
    """Split `lines` at `separator` (detected if empty), allowing at most `max_rows` rows."""
    if declared := re.fullmatch(r'"?sep=(.)"?[\t;, ]*', lines[0], re.IGNORECASE):
        separator, lines = declared[1], ["", *lines[1:]]
    separator = separator or _find_separator(lines)
    return ParsedTable(normalize_rows(_split_rows(lines, separator or "\t"), max_rows), separator)


def normalize_rows(rows: Iterable[tuple[int, list[str]]], max_rows: int) -> list[TableRow]:
    """Strip the whitespace from the cells of `rows` and drop empty rows. Raises `ImportFileError`
    if more than `max_rows` rows remain.
    """
    normalized_rows: list[TableRow] = []
    for line, cells in rows:
        cells = [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and cells[0].startswith("```")):
            normalized_rows.append(TableRow(line, cells))
            if len(normalized_rows) > max_rows:
                raise ImportFileError(ImportErrorCode.TOO_MANY_ROWS, limit=f"{max_rows:,}")
    return normalized_rows


def _find_separator(lines: list[str]) -> str:
    """Return the separator that splits most `lines` consistently, or "" for a single column."""
    sample = list(islice((line[:10_000] for line in lines if line.strip()), 200))

    def score_separator(separator: str) -> float:
        rows = [cells for _, cells in _split_rows(sample, separator)]
        # An incorrect separator leaves unbalanced quotes in cells, so such rows are not counted.
        widths = Counter(
            len(cells)
            for cells in rows
            if len(cells) > 1 and sum(cell.count('"') % 2 for cell in cells) < 2
        )
        return (widths.total() + max(widths.values(), default=0) / 10) / max(len(rows), 1)

    scores = {separator: score_separator(separator) for separator in _SEPARATORS}
    # Prefer tabs, because commas and semicolons also occur inside cell text.
    if scores["\t"] > 0.6:
        return "\t"
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.3 else ""


def _split_rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the 1-based line number and the cells of each CSV row in `lines`. A line with invalid
    quoting is split at every `separator`.
    """
    index = 0
    while index < len(lines):
        cells, line_count = lines[index].split(separator), 1
        if '"' in lines[index] and len(separator) == 1 and separator != '"':
            next_lines = (line + "\n" for line in lines[index : index + _MAX_LINES_PER_ROW])
            reader = csv.reader(next_lines, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                cells, line_count = next(reader), reader.line_num
            except csv.Error:
                cells = [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]
        yield index + 1, cells
        index += line_count
