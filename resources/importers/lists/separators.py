"""Parsing lists with custom separators, as exported by Quizlet or typed by hand."""

import re
from collections import Counter
from itertools import islice, permutations

from resources.importers.tables import ParsedTable, normalize_rows, parse_text_table

_SEPARATOR_CHARACTERS = r"[-–—=:#/~<>*_@→+&%$^\\，；：、]"
_MEANING_SEPARATOR = re.compile(
    rf"(?<=\S)(?: ?{_SEPARATOR_CHARACTERS}{{1,9}} ?|  |\u3000)(?=[^-–—=:])"
)
_ANY_SEPARATOR = re.compile(rf"\t| ?(?:{_SEPARATOR_CHARACTERS}|[,;|]){{1,9}} ?")
_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
# The hyphen, en dash and em dash in `_DASHES` count as one separator, because autocorrect converts
# only some of a list's hyphens to dashes.
_DASHES = (" - ", " – ", " — ")
_ANY_DASH = re.compile("|".join(_DASHES))
_HORIZONTAL_RULE = re.compile(r"[-–—=#~*_|;:\s]{2,}")


def parse_list_table(lines: list[str], max_rows: int) -> ParsedTable:
    """Parse `lines` into a table, detecting the separators. Raises `ImportFileError` if there are
    more than `max_rows` rows.
    """
    lines = ["" if _HORIZONTAL_RULE.fullmatch(line) else line for line in lines]
    nonblank_lines = list(islice((line for line in lines if line.strip()), 200))
    # Strip trailing semicolons, because a Quizlet export may end each card with a semicolon and a
    # newline.
    if len(nonblank_lines) > 2 and all(line.endswith(";") for line in nonblank_lines[:-1]):
        lines, nonblank_lines = (
            [line.rstrip(";") for line in line_list] for line_list in (lines, nonblank_lines)
        )
    if len(nonblank_lines) == 1 and (
        cards := _parse_single_line_cards(nonblank_lines[0], max_rows)
    ):
        return cards
    table = parse_text_table(lines, max_rows=max_rows)
    sample = [_strip_list_formatting(line[:2000]) for line in nonblank_lines]
    if separator := _detect_custom_separator(
        [_ANY_DASH.sub(_DASHES[0], line) for line in sample], table
    ):
        delimiters = [separator]
        if separator in _DASHES:
            delimiters = sorted(_DASHES, key=lambda dash: -sum(dash in line for line in sample))
        rows = (_split_card(_strip_list_formatting(line), delimiters) for line in lines)
        return ParsedTable(normalize_rows(enumerate(rows, 1), max_rows), separator)
    return table if table.separator else _parse_two_line_cards(table)


def _strip_list_formatting(line: str) -> str:
    return _BULLET.sub("", line).replace("\N{NO-BREAK SPACE}", " ")


def _split_card(line: str, delimiters: list[str]) -> list[str]:
    """Split `line` once, at the first of `delimiters` that it contains."""
    return next((line.split(delimiter, 1) for delimiter in delimiters if delimiter in line), [line])


def _detect_custom_separator(lines: list[str], table: ParsedTable) -> str:
    """Return a separator that fits `lines` better than `table.separator` does, or "" if none."""
    line_counts = Counter(
        delimiter for line in lines for delimiter in set(_MEANING_SEPARATOR.findall(line))
    )
    if not line_counts or table.separator == "\t":
        return ""
    delimiter = max(line_counts, key=lambda delimiter: (line_counts[delimiter], len(delimiter)))
    table_separator = table.separator or "\n"
    table_line_count = sum(table_separator in line for line in lines)
    leading_count = sum(delimiter in line.partition(table_separator)[0] for line in lines)
    is_more_frequent = line_counts[delimiter] > table_line_count or (
        line_counts[delimiter] == table_line_count and len(delimiter) > 1
    )
    return delimiter if is_more_frequent and leading_count > 0.6 * len(lines) else ""


def _parse_single_line_cards(line: str, max_rows: int) -> ParsedTable | None:
    """Parse a whole list written on one `line`, such as "perro,dog;gato,cat". Returns None if no
    pair of field and card separators fits `line`.
    """
    prefix = line[:20_000]
    delimiters = [
        delimiter for delimiter, _ in Counter(_ANY_SEPARATOR.findall(prefix)).most_common(4)
    ]

    def score_separators(separators: tuple[str, ...]) -> tuple[float, int]:
        field_separator, card_separator = separators
        cards = [card for card in prefix.split(card_separator) if card.strip()]
        complete_count = sum(field_separator in card for card in cards)
        return (complete_count / len(cards) if complete_count > 1 else 0) * (
            1 - 1 / (complete_count + 20)
        ), complete_count

    pairs = [pair for pair in permutations(delimiters, 2) if score_separators(pair)[0] > 0.75]
    if not pairs:
        return None
    field_separator, card_separator = max(pairs, key=score_separators)
    cards = (card.split(field_separator, 1) for card in line.split(card_separator))
    return ParsedTable(normalize_rows(((1, card) for card in cards), max_rows), field_separator)


def _parse_two_line_cards(table: ParsedTable) -> ParsedTable:
    """If `table` consists of two-line groups (a word, then its meaning) separated by blank lines,
    return a table with one row per group. Otherwise return `table` unchanged.
    """
    fronts, backs = table.rows[::2], table.rows[1::2]
    if (
        len(fronts) == len(backs) > 1
        and all(back.line == front.line + 1 for front, back in zip(fronts, backs, strict=True))
        and all(front.line > back.line + 1 for back, front in zip(backs, fronts[1:], strict=False))
    ):
        pairs = zip(fronts, backs, strict=True)
        return ParsedTable(
            [front._replace(cells=front.cells + back.cells) for front, back in pairs]
        )
    return table
