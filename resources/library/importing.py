"""Converting an imported file to a draft: merging duplicates and splitting into lessons."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from resources import Entry, Picture
from resources.importers.errors import ImportFileError
from resources.importers.media.staging import MediaStaging
from resources.importers.reading import open_archive, read_words
from resources.importers.wordlist import (
    MAX_PICTURES,
    MAX_TITLE_LENGTH,
    ImportedWord,
    ImportOptions,
    ProgressCallback,
    WordList,
    ignore_progress,
)
from resources.library.course_file import MANIFEST_NAME, read_course_file
from resources.library.draft import (
    MAX_LESSON_WORDS,
    Draft,
    DraftItem,
    DraftLesson,
    create_course_id,
    make_entry,
)
from resources.library.library import Library

_TARGET_LESSON_WORDS = 10
_MIN_LESSON_WORDS = 8
# Matches a word followed by its reading, as in "猫 māo" and "猫 (ねこ)".
_WITH_READING = re.compile(
    r"([\u3040-\u30ff\u3400-\u9fff々]+)"
    r"(?: \(?((?=.*[āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ])[a-zà-ǜ' ]+)\)?| [(（]([\u3040-\u30ff]+)[)）])"
)


@dataclass(frozen=True)
class PreparedImport:
    """An unsaved import: the resulting draft, and the word list that it was built from."""

    draft: Draft
    word_list: WordList
    is_course_file: bool = False


def prepare_import(
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    progress: ProgressCallback = ignore_progress,
    library: Library | None = None,
) -> PreparedImport:
    """Read `paths` into a draft, without saving it. Raises `ImportFileError`.

    Temporary files are created in the data directory of `library`, if given.
    """
    staging = MediaStaging(parent_directory=library.data_directory if library else None)
    staging.remove_abandoned_files()
    with open_archive(paths[0]) as archive:
        if archive is not None and len(paths) == 1 and MANIFEST_NAME in archive.namelist():
            word_list = WordList("", staging)
            return PreparedImport(read_course_file(archive, word_list, progress), word_list, True)
    word_list = read_words(paths, options, progress, staging)
    return PreparedImport(_create_draft(word_list), word_list)


def suggest_pictures(
    draft: Draft, progress: ProgressCallback = ignore_progress
) -> dict[DraftItem, tuple[Picture, ...]]:
    """Return the matching catalogue pictures for each item of `draft` that has no picture."""
    suggestions = {}
    for index, item in enumerate(draft.items):
        progress(index / len(draft.items))
        if not item.entry.pictures and (pictures := draft.find_catalogue_pictures(item)):
            suggestions[item] = pictures
    return suggestions


def attach_confirmed_pictures(draft: Draft, suggestions: Iterable[DraftItem]) -> list[DraftItem]:
    """Add catalogue pictures to each item in `suggestions` whose word and meaning both match one
    catalogue concept, and return the items that were changed.
    """
    attached = []
    for item in suggestions:
        if pictures := draft.find_confirmed_pictures(item):
            draft.add_pictures(item, pictures)
            attached.append(item)
    return attached


def has_conflicting_version(library: Library, draft: Draft) -> bool:
    """Return whether saving `draft` would overwrite different content in `library`."""
    if existing := library.find_replaceable_course(draft.id):
        # A corrupt course is not a conflict, because importing it again repairs it.
        with suppress(ImportFileError):
            return Draft.from_course(existing).get_content() != draft.get_content()
    return False


def compute_lesson_sizes(word_count: int) -> list[int]:
    """Return near-equal lesson sizes that sum to `word_count`. Each is close to 10, and from 8 to
    12 if possible.
    """
    lesson_count = max(
        -(-word_count // MAX_LESSON_WORDS),
        min(round(word_count / _TARGET_LESSON_WORDS), word_count // _MIN_LESSON_WORDS),
    )
    return [
        word_count // lesson_count + (index < word_count % lesson_count)
        for index in range(lesson_count)
    ]


def _create_draft(word_list: WordList) -> Draft:
    """Build a draft from `word_list`. Ids are content hashes, so they match on every machine."""
    words_by_identity: dict[tuple[str, ...], list[ImportedWord]] = {}
    for word in word_list.words:
        words_by_identity.setdefault(word.identity, []).append(word)
    draft = Draft(
        create_course_id(
            word_list.title,
            _hash_texts(*(text for key in words_by_identity for text in key)),
        ),
        word_list.title or "…",
        meaning_language=word_list.meaning_language,
        staging=word_list.staging,
    )
    draft.set_language(word_list.language)
    groups: dict[str, list[list[ImportedWord]]] = {}
    for words in words_by_identity.values():
        groups.setdefault(words[0].lesson, []).append(words)
    used_titles, number = set(groups), 0
    for name, members in groups.items():
        sizes, remaining = compute_lesson_sizes(len(members)), iter(members)
        for part_number, size in enumerate(sizes, 1):
            number += 1
            title = (
                name if name and len(sizes) == 1 else _reserve_title(name, part_number, used_titles)
            )
            lesson = DraftLesson(str(number), title)
            for _ in range(size):
                _add_item(draft, next(remaining), lesson)
    return draft


def _reserve_title(name: str, part_number: int, used_titles: set[str]) -> str:
    stem = name[: MAX_TITLE_LENGTH - 10] + ("." if name[-1:].isdecimal() else " ")
    while (title := f"{stem}{part_number}".strip()) in used_titles:
        part_number += 1
    used_titles.add(title)
    return title


def _add_item(draft: Draft, words: list[ImportedWord], lesson: DraftLesson) -> None:
    item = DraftItem(_create_entry(words), lesson)
    draft.items.append(item)
    if words[0].uses_catalogue_pictures:
        available_count = MAX_PICTURES - len(item.entry.pictures)
        draft.add_pictures(item, draft.find_catalogue_pictures(item)[:available_count])
    if history := sorted(review for word in words for review in word.history):
        draft.history[item.entry.id] = history


def _create_entry(words: list[ImportedWord]) -> Entry:
    first = words[0]
    text, reading = first.text, first.reading
    if not reading and (match := _WITH_READING.fullmatch(text)):
        text, reading = match[1], match[2] or match[3]
    reading = "" if reading == text else reading
    entry = make_entry(_hash_texts(*first.identity), text, first.meaning, reading)
    digests = dict.fromkeys(digest for word in words for digest in word.pictures)
    recording = next((word.recording for word in words if word.recording), "")
    if not digests and not recording:
        return entry
    pictures = tuple(Picture("image", digest) for digest in digests)[:MAX_PICTURES]
    return replace(entry, pictures=pictures, recording=recording)


def _hash_texts(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
