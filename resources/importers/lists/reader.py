"""Converting a parsed table to words."""

from collections.abc import Sequence
from dataclasses import replace

from resources.importers.errors import ImportErrorCode, ImportFileError, ImportWarningCode
from resources.importers.known_words import fill_catalogue_meanings
from resources.importers.lists.cells import (
    CATALOGUE_PLACEHOLDER,
    FILE_NAME_SEPARATOR,
    unescape_formula,
)
from resources.importers.lists.headings import ColumnRole
from resources.importers.lists.layout import (
    MAX_COLUMNS,
    SAMPLE_ROW_COUNT,
    ColumnLayout,
    detect_layout,
    find_header,
    get_modal_width,
)
from resources.importers.tables import ParsedTable, TableRow
from resources.importers.wordlist import (
    ImportedWord,
    ImportOptions,
    ProgressCallback,
    WordList,
    sanitize_text,
)


def read_list(
    table: ParsedTable, word_list: WordList, options: ImportOptions, progress: ProgressCallback
) -> None:
    """Add the rows of `table` to `word_list`. Raises `ImportFileError` for invalid `options`."""
    for sheet in table.sheets:
        if sheet != table.sheet:
            word_list.add_warning(0, ImportWarningCode.OTHER_SHEET, sheet)
    rows, names = _split_header(table.rows, word_list)
    if table.separator == "," and (len(names) or get_modal_width(rows)) == 2:
        rows = _rejoin_meanings(rows)
    sample = [row.cells for row in rows[:: len(rows) // SAMPLE_ROW_COUNT + 1]]
    layout = detect_layout(names, sample, options)
    record_columns(word_list, layout, names, sample, options)
    word_list.sheets, word_list.applied_options = (
        table.sheets,
        replace(word_list.applied_options, sheet=table.sheet),
    )
    words = [_create_word(row, layout) for row in rows]
    if ColumnRole.MEANING not in layout.columns and ColumnRole.PICTURE not in layout.columns:
        fill_catalogue_meanings(words, word_list, options.native_language)
    for index, (row, word) in enumerate(zip(rows, words, strict=True)):
        progress(index / len(rows))
        if row.cells == names:
            word_list.add_warning(row.line, ImportWarningCode.HEADER, " ".join(names))
            continue
        pictures = _split_file_names(layout.get_cell(row.cells, ColumnRole.PICTURE))
        if CATALOGUE_PLACEHOLDER in pictures:
            pictures.remove(CATALOGUE_PLACEHOLDER)
            word.uses_catalogue_pictures = True
        word_list.add_word(
            word, pictures, _split_file_names(layout.get_cell(row.cells, ColumnRole.SOUND))
        )


def record_columns(
    word_list: WordList,
    layout: ColumnLayout,
    names: Sequence[str],
    sample: Sequence[Sequence[str]],
    options: ImportOptions,
) -> None:
    """Record in `word_list` the languages and columns of `layout`, and a name for each column.

    A column without a heading in `names` is named by its first value in `sample`. Raises
    `ImportFileError` if `options.columns` is invalid.
    """
    width = min(max(map(len, [names, *sample])), MAX_COLUMNS)
    if options.columns and (
        layout.word_meaning_columns != options.columns or len(set(options.columns)) < 2
    ):
        raise ImportFileError(ImportErrorCode.NO_SUCH_COLUMN, count=width)
    word_list.column_names = [
        sanitize_text(
            next(
                (row[column] for row in (names, *sample) if column < len(row) and row[column]), ""
            )[:40]
        )
        for column in range(width)
    ]
    word_list.applied_options = replace(options, columns=layout.word_meaning_columns)
    word_list.language, word_list.meaning_language = layout.language, layout.meaning_language


def _split_header(rows: list[TableRow], word_list: WordList) -> tuple[list[TableRow], list[str]]:
    header = find_header(rows)
    if header is None:
        return rows, []
    for row in rows[:header]:
        word_list.add_warning(row.line, ImportWarningCode.ABOVE_HEADER, " ".join(row.cells))
    return rows[header + 1 :], rows[header].cells


def _rejoin_meanings(rows: list[TableRow]) -> list[TableRow]:
    """Join the cells after the first in each of `rows` into one meaning, because Quizlet's CSV
    export does not quote meanings that contain commas.
    """
    return [
        TableRow(row.line, [row.cells[0], ", ".join(filter(None, row.cells[1:]))])
        if len(row.cells) > 2
        else row
        for row in rows
    ]


def _create_word(row: TableRow, layout: ColumnLayout) -> ImportedWord:
    text, meaning, reading, lesson, article = (
        unescape_formula(layout.get_cell(row.cells, role))
        for role in (
            ColumnRole.WORD,
            ColumnRole.MEANING,
            ColumnRole.READING,
            ColumnRole.LESSON,
            ColumnRole.ARTICLE,
        )
    )
    if text and article.strip("-–—") and not text.startswith(article + " "):
        text = article + ("" if article.endswith(("'", "’")) else " ") + text
    # Fall back to the reading: Japanese lists leave the kanji column empty for kana-only words.
    return ImportedWord(row.line, text or reading, meaning, reading, lesson)


def _split_file_names(cell: str) -> list[str]:
    return [unescape_formula(name) for name in cell.split(FILE_NAME_SEPARATOR)] if cell else []
