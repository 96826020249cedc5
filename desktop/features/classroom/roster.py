"""Reading and writing of rosters (class lists), with learner ids that match on every computer."""

import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from desktop.storage.aliases import normalize_key
from desktop.storage.repositories.profiles import MAX_NAME_LENGTH, Profile
from keenly_common.errors import UserError
from keenly_common.outputs import Content, check_output, read_prefix, recognize_table
from keenly_common.text import normalize_text
from resources.importers.files import read_bytes
from resources.importers.lists.cells import unescape_formula, write_cells
from resources.importers.lists.headings import LANGUAGE_CODES, parse_heading
from resources.importers.sheets import read_sheets
from resources.importers.tables import (
    MAX_HEADER_SEARCH_ROWS,
    ParsedTable,
    TableRow,
    decode_lines,
    is_workbook,
    normalize_rows,
    parse_text_table,
)

MAX_FILE_MB = 5
MAX_ROWS = 10_000

# The UUID namespace for learner ids. Changing `_NAMESPACE` or the key format in `_derive_id` would
# give every enrolled learner a second id.
_NAMESPACE = uuid.UUID("5f1d0c7e-3b52-4a0e-9d46-6b65656e6c79")
# `_HEADINGS` maps each roster field to its accepted column headings. If several columns match one
# field, the heading that is listed first takes precedence.
_HEADINGS = {
    "name": "full name, student name, pupil name, learner name, name, names, nombre completo, "
    "nombre y apellidos, nombre del alumno, student, students, pupil, pupils, learner, learners, "
    "alumno, alumnos, alumna, estudiante, estudiantes",
    "first": "first name, first names, given name, given names, forename, first, nombre, nombres",
    "last": "last name, surname, family name, last, apellidos, apellido",
    "class": "class, class name, clase, group, grupo, homeroom, form, section, curso",
    "id": "student id, pupil id, learner id, student number, student no, admission number, "
    "admission no, id number, id, upn, roll number, roll no, matricula",
    "language": "language, home language, idioma",
    "keenly": "keenly id",
}
_SAVED_HEADER = ("Name", "Class", "Language", "Keenly id")
# `_REGISTER_NUMBER` matches an id of 1 to 3 digits, which is treated as an index within one class
# and not as a school-wide unique id.
_REGISTER_NUMBER = re.compile(r"\d{1,3}")
# `_ROUNDED_NUMBER` matches an id such as "1.23e+11", which lost digits when a spreadsheet converted
# it to scientific notation.
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+")
_INVALID_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd]")


class RejectionReason(StrEnum):
    """The reason that a row was rejected. The values are printed by the command line."""

    NO_NAME = "it has no name"
    NAME_ALONE = "it has a name, but neither a class nor an id as the others do"
    TOO_LONG = f"a name or class is over {MAX_NAME_LENGTH} characters, or is not text"
    EXTRA_CELLS = "it has more cells than the header: put a name with a comma in quotes"
    ROUNDED_ID = "the spreadsheet has rounded its id: format that column as text"
    BAD_KEENLY_ID = "its Keenly id has been changed: empty that cell for a new student"
    SAME_NAME = "an earlier row is the same: if they are two students, give each an id"
    SAME_ID = "an earlier row has the same id"
    NO_HEADER = "this sheet has no column of names"
    ERASED = "this student was deleted here: to start afresh, give them another id"


class RejectedRow(NamedTuple):
    """A roster row that was not imported."""

    sheet: str
    line: int
    name: str
    reason: RejectionReason

    def __str__(self) -> str:
        location = f"{self.sheet}, line {self.line}" if self.sheet else f"Line {self.line}"
        return f"{location}{f' ({self.name})' if self.name else ''} was left out: {self.reason}."


class RosterEntry(NamedTuple):
    """One roster row. `id` is the learner id derived from it; `plan_enrolment` resolves collisions.

    A later roster can change the learner's name or class only if `has_stable_id` is true.
    """

    id: str
    name: str
    class_name: str
    language: str
    has_stable_id: bool
    sheet: str
    line: int


@dataclass
class Roster:
    """The accepted and rejected rows of a roster file."""

    entries: list[RosterEntry] = field(default_factory=list)
    rejected_rows: list[RejectedRow] = field(default_factory=list)


class NoNamesError(UserError):
    """The file has no recognised name column."""

    def __init__(self) -> None:
        super().__init__(
            'No column of names was found. Head it "Name", or use "First name" and "Last name".'
        )


def read_roster(path: Path) -> Roster:
    """Read the CSV or workbook at `path`. Invalid rows are listed in `rejected_rows`.

    Raises `UserError` if the file is too large or has no name column.
    """
    headers = [(table, _find_header(table.rows)) for table in _read_tables(path) if table.rows]
    usable_count = sum(header is not None for _, header in headers)
    if not usable_count:
        raise NoNamesError
    roster = Roster()
    seen: set[tuple[str, str]] = set()
    for table, header in headers:
        sheet = table.sheet if len(headers) > 1 else ""
        if header is None:
            roster.rejected_rows.append(
                RejectedRow(sheet, table.rows[0].line, "", RejectionReason.NO_HEADER)
            )
            continue
        # In a workbook with several usable sheets, the sheet name is the default class.
        for result in _read_rows(table, *header, sheet, sheet if usable_count > 1 else ""):
            if isinstance(result, RejectedRow):
                roster.rejected_rows.append(result)
                continue
            # Different classes may use the same student numbers, so a repeated id is rejected only
            # if the name or the class also matches.
            name_key = result.id, f"name {normalize_key(result.name)}"
            class_key = result.id, f"class {normalize_key(result.class_name)}"
            if name_key in seen or class_key in seen:
                reason = RejectionReason.SAME_NAME if name_key in seen else RejectionReason.SAME_ID
                roster.rejected_rows.append(RejectedRow(sheet, result.line, result.name, reason))
            else:
                seen |= {name_key, class_key}
                roster.entries.append(result)
    return roster


def write_roster(profiles: Sequence[Profile], path: Path) -> None:
    """Write `profiles` to `path` as CSV, with ids that identify them on other computers.

    Raises `ProtectedFileError` if `path` holds anything but an earlier saved roster.
    """
    check_output(path, _recognize_saved_roster, is_empty=not profiles)
    # The "k" prefix stops a spreadsheet from parsing an id as a number.
    rows = (
        (profile.name, profile.class_name or "", profile.language, f"k{profile.id}")
        for profile in profiles
    )
    write_cells(path, [_SAVED_HEADER, *rows])


def _recognize_saved_roster(path: Path) -> Content:
    """Classify `path` as `FOREIGN` unless it has the exact header that `write_roster` writes and
    every row ends with a Keenly id.
    """
    header = ",".join(f'"{heading}"' for heading in _SAVED_HEADER)
    if not read_prefix(path).startswith(f"{header}\r\n".encode("utf-8-sig")):
        return Content.FOREIGN
    return recognize_table(path, lambda _: True, r".*\tk[0-9a-f]{32}")


def _read_tables(path: Path) -> list[ParsedTable]:
    data = read_bytes(path, MAX_FILE_MB)
    if not is_workbook(data):
        return [parse_text_table(decode_lines(data), max_rows=MAX_ROWS)]
    sheets = read_sheets(data, MAX_ROWS).items()
    return [
        ParsedTable(normalize_rows(enumerate(rows, 1), MAX_ROWS), sheet=name)
        for name, rows in sheets
    ]


def _normalize_heading(text: str) -> str:
    return "".join(filter(str.isalnum, normalize_text(text[:100], strip_diacritics=True)))


_ROLES = [
    (role, _normalize_heading(heading))
    for role, headings in _HEADINGS.items()
    for heading in headings.split(",")
]


def _find_columns(row: TableRow) -> dict[str, int]:
    cells = [_normalize_heading(cell) for cell in row.cells[:200]]
    return {role: cells.index(heading) for role, heading in reversed(_ROLES) if heading in cells}


def _find_header(rows: list[TableRow]) -> tuple[int, dict[str, int]] | None:
    """Return the index of the row in `rows` with the most recognised headings, and its column index
    for each field. Return None if no row has a name heading.

    The first matching row may not be the header, because a title such as "Students" also matches.
    """
    candidates = [
        (index, columns)
        for index, columns in enumerate(map(_find_columns, rows[:MAX_HEADER_SEARCH_ROWS]))
        if columns.keys() & {"name", "first"}
    ]
    return max(candidates, key=lambda candidate: len(candidate[1]), default=None)


def _read_rows(
    table: ParsedTable, header_index: int, columns: dict[str, int], sheet: str, sheet_class: str
) -> Iterable[RosterEntry | RejectedRow]:
    header = table.rows[header_index]
    # Skip repeated header rows, which a roster formatted for printing has on each page.
    rows = [row for row in table.rows[header_index + 1 :] if _find_columns(row) != columns]
    if len(header.cells) == 1 and table.separator == ",":
        rows = [TableRow(row.line, [", ".join(row.cells)]) for row in rows]
    records = [
        {
            role: " ".join(unescape_formula(row.get_cell(index).rstrip("\0")).split())
            for role, index in columns.items()
        }
        for row in rows
    ]
    identified_flags = [
        any(cells.get(role) for role in ("class", "id", "keenly")) for cells in records
    ]
    is_mostly_identified = (
        sum(identified_flags) > len(identified_flags) / 2 and "keenly" not in columns
    )
    for row, cells, is_identified in zip(rows, records, identified_flags, strict=True):
        name, class_name = _parse_name(cells), cells.get("class") or sheet_class
        reason = _validate_row(name, class_name, cells)
        if table.separator == "," and len(row.cells) > len(header.cells):
            reason = RejectionReason.EXTRA_CELLS
        # If most rows have a class or an id, a row with only a name is probably a total or a
        # footnote, so reject it.
        elif not reason and is_mostly_identified and not is_identified:
            reason = RejectionReason.NAME_ALONE
        if reason:
            yield RejectedRow(
                sheet, row.line, _INVALID_CHARACTER.sub("", name)[:MAX_NAME_LENGTH], reason
            )
        else:
            learner_id, is_stable = _derive_id(name, class_name, cells)
            language = _parse_language(cells.get("language", ""))
            yield RosterEntry(learner_id, name, class_name, language, is_stable, sheet, row.line)


def _parse_name(cells: dict[str, str]) -> str:
    if "last" in cells:
        first = cells.get("first", cells.get("name", ""))
        # With a surname column, "Name" may hold the first name or the full name.
        if "first" in cells or cells["last"].casefold() not in first.casefold().partition(" ")[2]:
            return f"{first} {cells['last']}".strip() or cells.get("name", "")
    name = cells.get("name") or cells.get("first", "")
    # Reorder "López, Ana" to "Ana López", except in a roster that Keenly saved.
    if name.count(",") == 1 and not cells.get("keenly"):
        return " ".join(component.strip() for component in reversed(name.split(","))).strip()
    return name


def _validate_row(name: str, class_name: str, cells: dict[str, str]) -> RejectionReason | None:
    if not name:
        return RejectionReason.NO_NAME
    if max(len(name), len(class_name)) > MAX_NAME_LENGTH or _INVALID_CHARACTER.search(
        name + class_name
    ):
        return RejectionReason.TOO_LONG
    if cells.get("keenly") and not re.fullmatch(r"k[0-9a-f]{32}", cells["keenly"].lower()):
        return RejectionReason.BAD_KEENLY_ID
    if _ROUNDED_NUMBER.fullmatch(cells.get("id", "").lower()):
        return RejectionReason.ROUNDED_ID
    return None


def _derive_id(name: str, class_name: str, cells: dict[str, str]) -> tuple[str, bool]:
    if keenly_id := cells.get("keenly"):
        return keenly_id[1:].lower(), True
    number = normalize_key(cells.get("id", ""))
    # A spreadsheet drops leading zeros, and may add separators or decimals.
    if re.fullmatch(r"\d+(?:[.,']\d{3})*(?:[.,]0{1,2})?", number):
        number = re.sub(r"[.,]0{1,2}$|\D", "", number).lstrip("0") or "0"
    is_stable = any(map(str.isdigit, number)) and not _REGISTER_NUMBER.fullmatch(number)
    key = (
        number if is_stable else "\n".join((normalize_key(class_name), normalize_key(name), number))
    )
    return uuid.uuid5(_NAMESPACE, key).hex, is_stable


def _parse_language(text: str) -> str:
    code = re.split(r"[-_]", text.lower())[0]
    return code if code in LANGUAGE_CODES else parse_heading(text).language
