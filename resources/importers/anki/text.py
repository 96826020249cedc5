"""Anki's "Notes in Plain Text" export: header lines such as "#separator:tab", then fields."""

import re

from resources.importers.anki.notes import Note, read_notes
from resources.importers.tables import parse_text_table
from resources.importers.wordlist import ImportOptions, ProgressCallback, WordList

_SETTING = re.compile(
    r'"?#(separator|html|columns|tags|deck|notetype|(?:guid|notetype|deck|tags) column):(.*)',
    re.IGNORECASE,
)
_MARKUP = re.compile(r'\[sound:|\{\{c\d+::|<br ?/?>|<div>|&nbsp;|<img src=""')
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}


def is_anki_text(lines: list[str]) -> bool:
    """Return whether `lines` are an Anki text export: they have a header such as "#separator:tab"
    or, in exports from before 2022, tab-separated fields with Anki markup.
    """
    return any(_SETTING.match(line) for line in lines[:5]) or any(
        "\t" in line and _MARKUP.search(line) for line in lines[:200]
    )


def read_anki_text(
    lines: list[str],
    word_list: WordList,
    options: ImportOptions,
    progress: ProgressCallback,
    max_rows: int,
) -> None:
    """Add the notes in `lines` to `word_list`. Raises `ImportFileError` if there are more than
    `max_rows` rows.
    """
    settings = {}
    lines = lines.copy()
    for index, line in enumerate(lines[:20]):
        if match := _SETTING.match(line):
            # Strip the trailing separators that a spreadsheet appends to header lines.
            settings[match[1].lower()] = match[2].strip('\t;," ') or match[2][:1]
            lines[index] = ""
    declared = settings.get("separator", "")
    separator = _SEPARATORS.get(declared.lower(), declared)
    if not any(separator in line for line in lines[:200]):
        separator = ""
    table = parse_text_table(lines, separator, max_rows)
    metadata_columns = {
        name.removesuffix(" column"): int(value) - 1
        for name, value in settings.items()
        if name.endswith(" column") and re.fullmatch(r"[1-9]\d{0,3}", value)
    }

    def select_fields(cells: list[str]) -> list[str]:
        return [
            cell for column, cell in enumerate(cells) if column not in metadata_columns.values()
        ]

    notes = []
    for row in table.rows:
        note_type = (
            row.get_cell(metadata_columns["notetype"]) if "notetype" in metadata_columns else ""
        )
        deck = (
            row.get_cell(metadata_columns["deck"])
            if "deck" in metadata_columns
            else settings.get("deck", "")
        )
        notes.append(
            Note(
                row.line, note_type, select_fields(row.cells), tuple(filter(None, deck.split("::")))
            )
        )
    names = (
        select_fields(settings["columns"].split(table.separator or "\t"))
        if "columns" in settings
        else []
    )
    field_names = dict.fromkeys((note.note_type for note in notes), names)
    read_notes(
        notes,
        field_names,
        settings.get("html", "").lower() != "false",
        word_list,
        options,
        progress,
    )
