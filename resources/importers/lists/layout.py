"""Detecting the role of each column, from the headings if present and otherwise from the cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from resources.importers.lists.headings import ColumnRole, Heading, parse_heading
from resources.importers.media.staging import PICTURE_SUFFIXES, SOUND_SUFFIXES
from resources.importers.tables import MAX_HEADER_SEARCH_ROWS, TableRow
from resources.importers.wordlist import ImportOptions

MAX_COLUMNS = 100
SAMPLE_ROW_COUNT = 300
_HAN_OR_KANA = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_READING = re.compile(r"[\u3040-\u30ff]|[āēīōūǎěǐǒǔǖǘǚǜ]|[a-z][1-4]\b|^/.+/$|^\[.+\]$")
_NUMBERING = re.compile(r"#?[\d.]+\)?")
_ARTICLES = re.compile(r"der|die|das|el|l[aeo]s?|l['’]|il|[oa]s?|de|het", re.IGNORECASE)
_PHRASE = re.compile(rf"(?:{_ARTICLES.pattern}|the|to) ")
_CARD_ROLES = (ColumnRole.WORD, ColumnRole.MEANING, ColumnRole.PICTURE, ColumnRole.READING)
# A row that could be either a header or vocabulary counts as a header only if fewer than
# `_MAX_ROWS_ABOVE_AMBIGUOUS_HEADER` (3) rows with the table's usual cell count precede it.
_MAX_ROWS_ABOVE_AMBIGUOUS_HEADER = 3
# The words in `_AMBIGUOUS_HEADINGS` are common both as headings and as vocabulary, so a row that
# contains one may be a data row.
_AMBIGUOUS_HEADINGS = frozenset(
    ("front", "back", "question", "answer", "sens", "expression", "character")
)


@dataclass
class ColumnLayout:
    """The 0-based column of each role, and the languages of the word and meaning columns."""

    columns: dict[ColumnRole, int]
    language: str = ""
    meaning_language: str = ""

    def get_cell(self, cells: Sequence[str], role: ColumnRole) -> str:
        """Return the value in `cells` for `role`, or "" if that column is absent."""
        column = self.columns.get(role, len(cells))
        return cells[column] if column < len(cells) else ""

    @property
    def word_meaning_columns(self) -> tuple[int, int] | None:
        word, meaning = self.columns.get(ColumnRole.WORD), self.columns.get(ColumnRole.MEANING)
        return None if word is None or meaning is None else (word, meaning)


def get_modal_width(rows: Sequence[TableRow]) -> int:
    """Return the most frequent cell count in a sample of `rows`, or 0 if there are none."""
    widths = Counter(len(row.cells) for row in rows[:SAMPLE_ROW_COUNT])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(rows: Sequence[TableRow]) -> int | None:
    """Return the index of the header row in `rows`, or None if there is none.

    A row is a header if its cells name at least two distinct roles or languages. Otherwise the
    first row that is wide enough to hold data is a header if it has exactly one unambiguous
    heading.
    """
    width, full_row_count = get_modal_width(rows), 0
    for index, row in enumerate(rows[:MAX_HEADER_SEARCH_ROWS]):
        headings = _parse_card_headings(row)
        roles = {heading.role for heading in headings}
        languages = {heading.language for heading in headings} - {""}
        # A word and its translation, such as "Wort, word", have a single role and are not a header.
        if len(roles) > 1 or len(languages) > 1:
            is_unambiguous = bool(
                languages or ColumnRole.WORD in roles
            ) and not _is_ambiguous_header(row)
            if is_unambiguous or full_row_count < _MAX_ROWS_ABOVE_AMBIGUOUS_HEADER:
                return index
        full_row_count += len(row.cells) == width
    for index, row in enumerate(rows[:MAX_HEADER_SEARCH_ROWS]):
        if len(row.cells) >= min(width, 2):
            return (
                index
                if len(_parse_card_headings(row)) == 1 and not _is_ambiguous_header(row)
                else None
            )
    return None


def _is_ambiguous_header(row: TableRow) -> bool:
    """Return whether `row` could be a vocabulary row: "espalda, back", "la palabra, word"."""
    return any(cell.casefold() in _AMBIGUOUS_HEADINGS or _PHRASE.match(cell) for cell in row.cells)


def _parse_card_headings(row: TableRow) -> list[Heading]:
    """Return the headings in `row` that name one of `_CARD_ROLES` or only a language.

    Returns [] if every such cell contains a digit, as in the data row "word 1, meaning 1".
    """
    candidates = [
        (cell, heading)
        for cell in row.cells[:MAX_COLUMNS]
        if (heading := parse_heading(cell)).role in _CARD_ROLES
        or (not heading.role and heading.language)
    ]
    numbered = all(any(map(str.isdigit, cell)) for cell, _ in candidates)
    return [] if numbered else [heading for _, heading in candidates]


def detect_layout(
    names: Sequence[str], rows: Sequence[Sequence[str]], options: ImportOptions
) -> ColumnLayout:
    """Return the layout for the headings `names`, which may be empty, and the sample `rows`.

    `options.columns` overrides the detected word and meaning columns if it is in range.
    """
    width = min(max(map(len, [names, *rows])), MAX_COLUMNS)
    headings = [parse_heading(name, is_known_heading=True) for name in names[:width]]
    headings += [Heading()] * (width - len(headings))
    cells = [
        [row[column] for row in rows if column < len(row) and row[column]]
        for column in range(width)
    ]
    columns = _assign_roles_by_headings(headings, options.native_language)
    unnamed = [
        column
        for column in range(width)
        if headings[column].role is None and column not in columns.values() and cells[column]
    ]
    _assign_roles_by_cells(columns, unnamed, cells, len(rows))
    if options.columns and all(0 <= column < width for column in options.columns):
        same_word = columns.get(ColumnRole.WORD) == options.columns[0]
        columns = {
            role: column
            for role, column in columns.items()
            if column not in options.columns
            and (same_word or role not in (ColumnRole.READING, ColumnRole.ARTICLE))
        }
        columns[ColumnRole.WORD], columns[ColumnRole.MEANING] = options.columns
    word, meaning = (
        headings[columns[role]].language if role in columns else ""
        for role in (ColumnRole.WORD, ColumnRole.MEANING)
    )
    return ColumnLayout(columns, word, meaning)


def _assign_roles_by_headings(
    headings: Sequence[Heading], native_language: str
) -> dict[ColumnRole, int]:
    columns: dict[ColumnRole, int] = {}
    for column, heading in enumerate(headings):
        if heading.role:
            columns.setdefault(heading.role, column)

    def rank_familiarity(column: int) -> tuple[bool, bool]:
        return headings[column].language == native_language, headings[column].language == "en"

    # If several columns are headed by a language name, prefer as the word column one whose language
    # is neither `native_language` nor English.
    word_columns = [
        column
        for column, (role, language) in enumerate(headings)
        if role is ColumnRole.WORD or (role is None and language)
    ]
    has_only_native_language = len(word_columns) == 1 and headings[word_columns[0]] == Heading(
        None, native_language
    )
    if (
        has_only_native_language
        and ColumnRole.MEANING not in columns
        and ColumnRole.PICTURE not in columns
    ):
        columns[ColumnRole.MEANING] = word_columns[0]
    elif word_columns:
        columns[ColumnRole.WORD] = min(word_columns, key=rank_familiarity)
        meaning_columns = [
            column
            for column, (role, language) in enumerate(headings)
            if role is ColumnRole.MEANING
            or (column in word_columns and language and column != columns[ColumnRole.WORD])
        ]
        if meaning_columns:
            columns[ColumnRole.MEANING] = max(
                meaning_columns,
                key=lambda column: (
                    headings[column].role is ColumnRole.MEANING,
                    rank_familiarity(column),
                ),
            )
    return columns


def _assign_roles_by_cells(
    columns: dict[ColumnRole, int], unassigned: list[int], cells: list[list[str]], row_count: int
) -> None:
    """Assign the roles that `columns` lacks to the `unassigned` columns, based on their cells."""

    def is_mostly_matching(
        column: int, predicate: Callable[[str], object], min_fraction: float = 0.8
    ) -> bool:
        return sum(bool(predicate(cell)) for cell in cells[column]) >= min_fraction * len(
            cells[column]
        )

    def has_surplus_column() -> bool:
        return len(unassigned) > (ColumnRole.WORD not in columns) + (
            ColumnRole.MEANING not in columns
        )

    for role, suffixes in (
        (ColumnRole.PICTURE, PICTURE_SUFFIXES),
        (ColumnRole.SOUND, SOUND_SUFFIXES),
    ):
        for column in unassigned.copy():
            if all(PurePath(cell).suffix.lower() in suffixes for cell in cells[column]):
                columns.setdefault(role, column)
                unassigned.remove(column)
    if (
        ColumnRole.WORD in columns
        and ColumnRole.PICTURE in columns
        and ColumnRole.MEANING not in columns
    ):
        unassigned[:] = [
            column for column in unassigned if not is_mostly_matching(column, _NUMBERING.fullmatch)
        ]
    for column in unassigned.copy():
        if has_surplus_column() and is_mostly_matching(column, _ARTICLES.fullmatch, 0.9):
            columns.setdefault(ColumnRole.ARTICLE, column)
            unassigned.remove(column)
    for column in unassigned.copy():
        sparse = len(cells[column]) < row_count / 2
        # A column with few distinct values is categorical, such as a part of speech or a level.
        repetitive = len(set(cells[column])) <= len(cells[column]) / 4
        if has_surplus_column() and (
            sparse or repetitive or is_mostly_matching(column, _NUMBERING.fullmatch)
        ):
            unassigned.remove(column)
    if ColumnRole.WORD not in columns:
        if unassigned:
            columns[ColumnRole.WORD] = unassigned.pop(0)
        elif fallback_role := next(
            (role for role in (ColumnRole.READING, ColumnRole.MEANING) if role in columns), None
        ):
            columns[ColumnRole.WORD] = columns.pop(fallback_role)
        else:
            return
    needs_reading = is_mostly_matching(columns[ColumnRole.WORD], _HAN_OR_KANA.search)
    for column in unassigned.copy():
        phonetic = is_mostly_matching(column, lambda cell: cell[0] in "/[")
        if (
            has_surplus_column()
            and (needs_reading or phonetic)
            and is_mostly_matching(column, _READING.search, 0.5)
        ):
            columns.setdefault(ColumnRole.READING, column)
            unassigned.remove(column)
    if unassigned:
        columns.setdefault(ColumnRole.MEANING, unassigned[0])
