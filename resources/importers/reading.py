"""Detecting the format of an imported file or directory from its content, and reading it."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from resources.importers.anki.package import COLLECTION_FILE_NAMES, read_package
from resources.importers.anki.text import is_anki_text, read_anki_text
from resources.importers.directories import iter_visible_files, read_pictures
from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.importers.files import check_size, check_unpacked_size, read_bytes, wrap_read_errors
from resources.importers.known_words import guess_language, guess_meaning_language
from resources.importers.lists.reader import read_list
from resources.importers.lists.separators import parse_list_table
from resources.importers.media.staging import (
    MAX_FILES,
    MAX_TOTAL_MB,
    PICTURE_SUFFIXES,
    SOUND_SUFFIXES,
    MediaStaging,
    create_directory_source,
    reject_media_name,
)
from resources.importers.tables import MAX_FILE_MB, decode_lines, is_workbook, parse_workbook
from resources.importers.wordlist import (
    MAX_TITLE_LENGTH,
    MAX_WORDS,
    ImportOptions,
    ProgressCallback,
    WordList,
    ignore_progress,
    sanitize_text,
)

# `_MAX_ROWS` exceeds `MAX_WORDS` by 1,000, to allow for titles, headers and skipped rows.
_MAX_ROWS = MAX_WORDS + 1_000
_NON_TABLE_SIGNATURES = (b"%PDF", b"{\\rtf", b"<!doctype", b"<html", b"<?xml", b"SQLite format")


def read_words(
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    progress: ProgressCallback = ignore_progress,
    staging: MediaStaging | None = None,
) -> WordList:
    """Read `paths`: one list, deck or directory, or several media files.

    The result may have no words, in which case its warnings give the reasons. Media are copied to
    `staging`. Raises `ImportFileError`.
    """
    options = options or ImportOptions()
    path = paths[0].absolute()
    word_list = WordList(path.stem.replace("_", " "), staging or MediaStaging())
    if all(file_path.suffix.lower() in PICTURE_SUFFIXES | SOUND_SUFFIXES for file_path in paths):
        word_list.title = path.parent.name
        if any(file_path.absolute().parent != path.parent for file_path in paths):
            raise ImportFileError(ImportErrorCode.SEVERAL_FILES)
        read_pictures(
            path.parent, [file_path.absolute() for file_path in paths], word_list, progress
        )
    elif len(paths) > 1:
        raise ImportFileError(ImportErrorCode.SEVERAL_FILES)
    elif path.is_dir():
        word_list.title = path.resolve().name
        read_pictures(path, iter_visible_files(path), word_list, progress)
    elif not _read_deck(path, word_list, options, progress):
        _read_table(path, word_list, options, progress)
    word_list.staging.set_source(reject_media_name)
    word_list.title = sanitize_text(word_list.title[:MAX_TITLE_LENGTH])
    if word_list.title.islower():
        word_list.title = word_list.title.capitalize()
    word_list.language = word_list.language or guess_language(word_list.words)
    word_list.meaning_language = word_list.meaning_language or guess_meaning_language(
        word_list.words, options
    )
    word_list.warnings.sort(key=lambda warning: warning.line)
    return word_list


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile | None]:
    """Yield the zip archive at `path`, or None if it is not a zip file.

    Raises `ImportFileError` if the archive is corrupt or exceeds the size limits.
    """
    with wrap_read_errors():
        if not path.is_file():
            yield None
            return
        with path.open("rb") as file:
            is_zip = file.read(4) == b"PK\x03\x04"
        if not is_zip:
            yield None
            return
        check_size(path.stat().st_size, MAX_TOTAL_MB)
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > MAX_FILES:
                raise ImportFileError(ImportErrorCode.TOO_MANY_FILES, limit=f"{MAX_FILES:,}")
            check_unpacked_size(archive, MAX_TOTAL_MB)
            yield archive


def _read_deck(
    path: Path, word_list: WordList, options: ImportOptions, progress: ProgressCallback
) -> bool:
    with open_archive(path) as archive:
        if archive is None:
            return False
        names = set(archive.namelist())
        if names.isdisjoint(COLLECTION_FILE_NAMES):
            if names.isdisjoint(("[Content_Types].xml", "content.xml")):
                raise ImportFileError(ImportErrorCode.NOT_A_DECK)
            return False
        read_package(archive, word_list, options, progress)
        return True


def _read_table(
    path: Path, word_list: WordList, options: ImportOptions, progress: ProgressCallback
) -> None:
    data = read_bytes(path, MAX_FILE_MB)
    word_list.staging.set_source(
        create_directory_source(path.parent, path.parent / "collection.media")
    )
    if path.suffix.lower() in (".apkg", ".colpkg", ".keenly"):
        raise ImportFileError(ImportErrorCode.DAMAGED)
    if (
        data[:20]
        .lower()
        .startswith(tuple(signature.lower() for signature in _NON_TABLE_SIGNATURES))
    ):
        raise ImportFileError(ImportErrorCode.NOT_A_TABLE)
    lines = None if is_workbook(data) else decode_lines(data)
    try:
        if lines is None:
            read_list(parse_workbook(data, options.sheet, _MAX_ROWS), word_list, options, progress)
        elif is_anki_text(lines):
            read_anki_text(lines, word_list, options, progress, _MAX_ROWS)
        else:
            read_list(parse_list_table(lines, _MAX_ROWS), word_list, options, progress)
    except ImportFileError as error:
        if error.code is ImportErrorCode.TOO_MANY_ROWS:
            raise ImportFileError(ImportErrorCode.TOO_MANY_WORDS, limit=f"{MAX_WORDS:,}") from error
        raise
