"""The distributable course format: a zip archive of course.json and media/<hash>.

It excludes review history, which is personal data.
"""

import json
import re
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from keenly_common.files import flush_on_progress
from keenly_common.outputs import write_output
from resources import Entry, Picture, get_builtin_courses
from resources.importers.errors import (
    ImportErrorCode,
    ImportFileError,
    ImportWarningCode,
    InvalidMediaError,
)
from resources.importers.files import check_size
from resources.importers.wordlist import (
    MAX_PICTURES,
    MAX_TITLE_LENGTH,
    ImportedWord,
    ProgressCallback,
    WordList,
    check_word_count,
    find_text_error,
    ignore_progress,
    sanitize_text,
)
from resources.library.draft import Draft, DraftItem, DraftLesson, format_spellings, make_entry
from resources.library.library import COURSE_ID, Library

COURSE_FILE_VERSION = 1
COURSE_FILE_SUFFIX = ".keenly"
MANIFEST_NAME = "course.json"
MAX_MANIFEST_MB = 100
_ID = re.compile(r"[0-9a-z-]{1,40}")
_LANGUAGE = re.compile(r"(?:[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})?)?")


def write_course_file(
    draft: Draft, library: Library, path: Path, progress: ProgressCallback = ignore_progress
) -> None:
    """Write `draft` and its media from `library` to `path`. Raises `ImportFileError` if invalid."""
    draft.check_teachable()
    manifest = {
        "version": COURSE_FILE_VERSION,
        "id": draft.id,
        "title": draft.title,
        "language": draft.language,
        "meaning_language": draft.meaning_language,
        "marks_optional": draft.diacritics_optional,
        "lessons": [
            {
                "id": lesson.id,
                "title": lesson.title,
                "words": [_serialize_entry(entry) for entry in entries],
            }
            for lesson, entries in draft.group_by_lesson().items()
        ],
    }
    media = sorted(draft.get_media_digests())
    with (
        write_output(path) as temporary_path,
        temporary_path.open("wb") as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        progress = flush_on_progress(file, progress)
        # A ZipInfo has a fixed timestamp, which makes the output reproducible.
        text = json.dumps(manifest, ensure_ascii=False)
        archive.writestr(zipfile.ZipInfo(MANIFEST_NAME), text, zipfile.ZIP_DEFLATED)
        for index, digest in enumerate(media):
            progress(index / len(media))
            data = library.get_draft_media_path(draft, digest).read_bytes()
            archive.writestr(zipfile.ZipInfo(f"media/{digest}"), data)


def _serialize_entry(entry: Entry) -> dict[str, object]:
    return {
        "id": entry.id,
        "word": format_spellings(entry),
        "meaning": entry.get_meaning(),
        "reading": entry.reading,
        "recording": entry.recording,
        "pictures": [picture.to_dict() for picture in entry.pictures],
    }


def read_course_file(
    archive: zipfile.ZipFile, word_list: WordList, progress: ProgressCallback
) -> Draft:
    """Parse the untrusted `archive`, adding its words and warnings to `word_list`.

    Text and media are sanitised as in any import. Raises `ImportFileError`.
    """
    check_size(archive.getinfo(MANIFEST_NAME).file_size, MAX_MANIFEST_MB)

    def read_media(name: str, max_bytes: int) -> bytes:
        with archive.open(f"media/{name}") as file:
            return file.read(max_bytes)

    word_list.staging.set_source(read_media)
    try:
        with archive.open(MANIFEST_NAME) as file:
            manifest = json.loads(file.read(archive.getinfo(MANIFEST_NAME).file_size))
        if _get_typed(manifest, "version", int) > COURSE_FILE_VERSION:
            raise ImportFileError(ImportErrorCode.NEWER, program="Keenly")
        return _parse_draft(manifest, word_list, progress)
    except ImportFileError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ImportFileError(ImportErrorCode.DAMAGED) from error


def _get_typed[Kind](stored: Any, key: str, expected_type: type[Kind]) -> Kind:
    value = stored[key]
    if not isinstance(value, expected_type):
        raise TypeError(key)
    return value


def _get_matching(stored: Any, key: str, pattern: re.Pattern[str]) -> str:
    if not pattern.fullmatch(value := _get_typed(stored, key, str)):
        raise ValueError(key)
    return value


def _parse_title(stored: Any) -> str:
    return sanitize_text(_get_typed(stored, "title", str)[:MAX_TITLE_LENGTH]) or "…"


def _parse_draft(manifest: Any, word_list: WordList, progress: ProgressCallback) -> Draft:
    draft = Draft(
        _get_matching(manifest, "id", COURSE_ID),
        _parse_title(manifest),
        _get_matching(manifest, "language", _LANGUAGE),
        _get_matching(manifest, "meaning_language", _LANGUAGE),
        _get_typed(manifest, "marks_optional", bool),
        staging=word_list.staging,
    )
    lessons = _get_typed(manifest, "lessons", list)
    check_word_count(sum(len(_get_typed(stored, "words", list)) for stored in lessons))
    for index, stored in enumerate(lessons):
        progress(index / len(lessons))
        lesson = DraftLesson(_get_matching(stored, "id", _ID), _parse_title(stored))
        for entry in (_parse_entry(word, word_list) for word in stored["words"]):
            if error_code := find_text_error(
                entry.word, entry.get_meaning(), entry.reading, bool(entry.pictures)
            ):
                word_list.add_warning(0, error_code, entry.word)
                continue
            draft.items.append(DraftItem(entry, lesson))
            pictures = {picture.source: "[picture]" for picture in entry.pictures}
            word_list.words.append(
                ImportedWord(0, format_spellings(entry), entry.get_meaning(), pictures=pictures)
            )
    ids = {item.entry.id for item in draft.items}, {stored["id"] for stored in lessons}
    if tuple(map(len, ids)) != (len(draft.items), len(lessons)):
        raise ValueError("The manifest has a duplicate entry id or lesson id.")
    return draft


def _parse_entry(stored: Any, word_list: WordList) -> Entry:
    texts = (sanitize_text(_get_typed(stored, key, str)) for key in ("word", "meaning", "reading"))
    entry = make_entry(_get_matching(stored, "id", _ID), *texts)
    pictures, recording = [], _get_typed(stored, "recording", str)
    for picture in map(_parse_picture, _get_typed(stored, "pictures", list)[:MAX_PICTURES]):
        if picture.kind == "image":
            pictures.append(
                replace(picture, source=word_list.staging.stage_picture(picture.source))
            )
        elif picture.source in _get_builtin_scenes():
            pictures.append(picture)
        else:
            word_list.add_warning(0, ImportWarningCode.MISSING_MEDIA, entry.word)
    recording = recording and word_list.staging.stage_sound(recording)
    return replace(entry, pictures=tuple(pictures), recording=recording)


def _parse_picture(stored: Any) -> Picture:
    other_concepts = tuple(
        (sanitize_text(name), probability)
        for name, probability in _get_typed(stored, "also", list)[:100]
    )
    if not all(0 < probability < 1 for _, probability in other_concepts) or stored["kind"] not in (
        "image",
        "art",
    ):
        raise InvalidMediaError(ImportWarningCode.BAD_PICTURE)
    return Picture(
        stored["kind"],
        _get_typed(stored, "source", str),
        other_concepts,
        _get_typed(stored, "test_only", bool),
        sanitize_text(_get_typed(stored, "subject", str)),
    )


@cache
def _get_builtin_scenes() -> frozenset[str]:
    """Return the scenes of all built-in pictures. An imported course may use only these scenes,
    because rendering a scene loads the files that it names.
    """
    return frozenset(
        picture.source
        for course in get_builtin_courses()
        for lesson in course.lessons
        for entry in course.get_lesson_entries(lesson.id)
        for picture in entry.pictures
    )
