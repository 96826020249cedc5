"""Converting Anki notes, from a package or a text export, to words."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from resources.importers.anki.fields import NoteField, read_field, split_furigana
from resources.importers.errors import ImportWarningCode
from resources.importers.lists.headings import ColumnRole, parse_heading
from resources.importers.lists.layout import (
    MAX_COLUMNS,
    SAMPLE_ROW_COUNT,
    ColumnLayout,
    detect_layout,
)
from resources.importers.lists.reader import record_columns
from resources.importers.wordlist import (
    AnkiReview,
    ImportedWord,
    ImportOptions,
    ProgressCallback,
    WordList,
)

_CLOZE_NUMBER = re.compile(r"\{\{c(\d{1,4})[\d,]*::")
# Matches an innermost cloze deletion: its number, its text and an optional hint.
_CLOZE = re.compile(r"\{\{c(\d{1,4})[\d,]*::((?:(?!\{\{c\d|::|\}\}).)*)(?:::([^{}]*))?\}\}")


@dataclass(slots=True)
class Note:
    """One Anki note. `line` is its 1-based position in the file."""

    line: int
    note_type: str
    fields: list[str]
    deck: tuple[str, ...] = ()
    # `history` maps the 0-based index of each card of the note to that card's reviews.
    history: dict[int, list[AnkiReview]] = field(default_factory=dict)


def read_notes(
    notes: Sequence[Note],
    field_names: Mapping[str, Sequence[str]],
    is_html: bool,
    word_list: WordList,
    options: ImportOptions,
    progress: ProgressCallback,
) -> None:
    """Add the words of `notes` to `word_list`. `field_names` is keyed by note type."""
    layouts = _detect_layouts(notes, field_names, is_html, word_list, options)
    example_columns = {
        note_type: {
            column
            for column, name in enumerate(names)
            if parse_heading(name, True).role is ColumnRole.OTHER
        }
        for note_type, names in field_names.items()
    }
    deck_prefix = _find_common_deck_prefix(notes)
    if deck_prefix and deck_prefix[-1] != "Default":
        word_list.title = deck_prefix[-1]
    for index, note in enumerate(notes):
        progress(index / len(notes))
        fields = [read_field(content, is_html) for content in note.fields[:MAX_COLUMNS]]
        layout = layouts[note.note_type]
        texts = [" ".join(note_field.lines) for note_field in fields]
        pictures, sounds = _collect_media_names(
            fields, layout, example_columns.get(note.note_type, set())
        )
        if sentence := next((text for text in texts[:2] if _CLOZE.search(text)), ""):
            words = _create_cloze_words(note, sentence, word_list)
            # The sounds of a cloze note are recordings of the whole sentence, so discard them. Keep
            # the pictures only if the note yields exactly one word.
            pictures, sounds = pictures if len(words) == 1 else [], []
        else:
            words = [_create_word(note, fields, layout, bool(pictures))]
        for word in words:
            word.lesson = " · ".join(note.deck[len(deck_prefix) :])
            word_list.add_word(word, pictures, sounds)


def _detect_layouts(
    notes: Sequence[Note],
    field_names: Mapping[str, Sequence[str]],
    is_html: bool,
    word_list: WordList,
    options: ImportOptions,
) -> dict[str, ColumnLayout]:
    """Return the column layout of each note type in `notes`, and record the columns of the most
    frequent note type in `word_list`.
    """
    notes_by_type = defaultdict(list)
    for note in notes:
        notes_by_type[note.note_type].append(note)
    layouts: dict[str, ColumnLayout] = {}
    for note_type, group in sorted(notes_by_type.items(), key=lambda item: -len(item[1])):
        names = field_names.get(note_type, ())
        sample = [
            [" ".join(read_field(content, is_html).lines) for content in note.fields[:MAX_COLUMNS]]
            for note in group[:: len(group) // SAMPLE_ROW_COUNT + 1]
        ]
        layout = detect_layout(names, sample, options)
        if not layouts:
            record_columns(word_list, layout, names, sample, options)
        layouts[note_type] = layout
    return layouts


def _find_common_deck_prefix(notes: Sequence[Note]) -> tuple[str, ...]:
    decks = {note.deck for note in notes}
    deck_prefix = min(decks, default=())
    while any(deck[: len(deck_prefix)] != deck_prefix for deck in decks):
        deck_prefix = deck_prefix[:-1]
    return deck_prefix


def _collect_media_names(
    fields: list[NoteField], layout: ColumnLayout, example_columns: set[int]
) -> tuple[list[str], list[str]]:
    """Return the picture and sound file names in `fields`.

    The word and sound columns of `layout` come first. Sounds in `example_columns` are omitted.
    """
    preferred_columns = [layout.columns.get(role) for role in (ColumnRole.SOUND, ColumnRole.WORD)]
    order = sorted(range(len(fields)), key=lambda index: index not in preferred_columns)
    return (
        [name for index in order for name in fields[index].pictures],
        [name for index in order if index not in example_columns for name in fields[index].sounds],
    )


def _create_word(
    note: Note, fields: list[NoteField], layout: ColumnLayout, has_picture: bool
) -> ImportedWord:
    texts = [" ".join(note_field.lines) for note_field in fields]
    text, furigana = split_furigana(layout.get_cell(texts, ColumnRole.WORD))
    reading = layout.get_cell(texts, ColumnRole.READING)
    reading = split_furigana(reading)[1] or reading or furigana
    meaning = layout.get_cell(
        [_join_lines(note_field.lines) for note_field in fields], ColumnRole.MEANING
    )
    text = text or reading
    if has_picture and not text:
        text, meaning = meaning, ""
    elif not has_picture and layout.columns == {ColumnRole.WORD: 0, ColumnRole.OTHER: 1}:
        # The note has no meaning field, so use its second field, which has a name such as "Back
        # Extra" or "Notes", as the meaning.
        meaning = _join_lines(fields[1].lines) if len(fields) > 1 else ""
    history = note.history[min(note.history)] if note.history else []
    return ImportedWord(note.line, text, meaning, reading, history=history)


def _join_lines(lines: list[str]) -> str:
    terminated_lines = (line if line[-1] in ",;:.!?" else line + ";" for line in lines[:-1])
    return " ".join([*terminated_lines, *lines[-1:]])


def _create_cloze_words(note: Note, sentence: str, word_list: WordList) -> list[ImportedWord]:
    """Return a word for each cloze number in `sentence`. The word's meaning is `sentence` with the
    deleted text replaced by its hint or by "[…]".
    """
    if "::image-occlusion:" in sentence:
        word_list.add_warning(note.line, ImportWarningCode.OCCLUSION, "")
        return []
    words = []
    for number in sorted(set(map(int, _CLOZE_NUMBER.findall(sentence))))[:50]:
        deleted_texts: list[str] = []

        def replace_deletion(
            match: re.Match[str], number: int = number, deleted_texts: list[str] = deleted_texts
        ) -> str:
            if int(match[1]) != number:
                return match[2]
            deleted_texts.append(match[2].strip())
            return f"[{match[3] or '…'}]"

        gapped = sentence
        # Substitute three times, because Anki nests cloze deletions at most three levels deep.
        for _ in range(3):
            gapped = _CLOZE.sub(replace_deletion, gapped)
        text, reading = split_furigana(" ".join(dict.fromkeys(deleted_texts)))
        history = note.history.get(number - 1, [])
        words.append(
            ImportedWord(note.line, text, split_furigana(gapped)[0], reading, history=history)
        )
    return words
