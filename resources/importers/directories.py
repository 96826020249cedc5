"""Importing media whose file names are words: "perro 2.jpg", "gato - cat.png", "perro.mp3"."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from resources.importers.errors import ImportErrorCode, ImportFileError, ImportWarningCode
from resources.importers.media.staging import (
    MAX_FILES,
    PICTURE_SUFFIXES,
    SOUND_SUFFIXES,
    create_directory_source,
)
from resources.importers.wordlist import (
    ImportedWord,
    ProgressCallback,
    WordList,
    check_word_count,
    sanitize_text,
)

_COPY_SUFFIX = re.compile(
    r"(?:[ -]+(?:copy|copia|kopie))?(?:[ -]*\(\d+\)|[ -]*\d+)?$", re.IGNORECASE
)
_CAMERA_FILE_NAME = re.compile(
    r"(?:img|image|dsc[nf]?|pxl|photo|screenshot|p)?[\d .-]+", re.IGNORECASE
)
_MEANING_SEPARATOR = re.compile(r" [-–] | ?= ?")
_SYSTEM_FILE_NAMES = frozenset(("thumbs.db", "desktop.ini", "__macosx"))


def iter_visible_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` recursively, skipping hidden and system files.

    Raises `ImportFileError` if there are more than `MAX_FILES` files and subdirectories.
    """
    count = 0
    for parent, directories, files in os.walk(directory):
        directories[:] = filter(_is_visible, directories)
        count += len(directories) + len(files)
        if count > MAX_FILES:
            raise ImportFileError(ImportErrorCode.TOO_MANY_FILES, limit=f"{MAX_FILES:,}")
        yield from (Path(parent, name) for name in files if _is_visible(name))


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_FILE_NAMES


def read_pictures(
    directory: Path, files: Iterable[Path], word_list: WordList, progress: ProgressCallback
) -> None:
    """Add a word to `word_list` for each distinct picture name in `files`, under `directory`.

    A subdirectory's name is used as the lesson title. For a picture with a camera-generated name
    such as "IMG_0042", it is used as the word instead.
    """
    pictures: dict[tuple[str, str], list[str]] = defaultdict(list)
    sounds: dict[str, list[str]] = defaultdict(list)
    words: dict[tuple[str, str], ImportedWord] = {}
    for path in sorted((file.relative_to(directory) for file in files), key=_get_natural_sort_key):
        word = _parse_word(path)
        if path.suffix.lower() in PICTURE_SUFFIXES:
            key = word.lesson, word.text.casefold()
            first = words.setdefault(key, word)
            first.meaning = first.meaning or word.meaning
            pictures[key].append(path.as_posix())
        elif path.suffix.lower() in SOUND_SUFFIXES:
            sounds[word.text.casefold()].append(path.as_posix())
        else:
            word_list.add_warning(0, ImportWarningCode.OTHER_FILE, path.as_posix())
    check_word_count(len(words))
    word_list.staging.set_source(create_directory_source(directory))
    for index, (key, word) in enumerate(words.items()):
        progress(index / len(words))
        word_list.add_word(word, pictures[key], sounds.get(key[1], ()))
    for spelling in sorted(sounds.keys() - {spelling for _, spelling in words}):
        word_list.add_warning(0, ImportWarningCode.OTHER_FILE, sounds[spelling][0])


def _parse_word(path: Path) -> ImportedWord:
    *directories, name = (
        sanitize_text(part.replace("_", " ")) for part in (*path.parent.parts, path.stem)
    )
    if directories and (
        _CAMERA_FILE_NAME.fullmatch(name)
        or _strip_numbering(name).casefold() == directories[-1].casefold()
    ):
        name = directories.pop()
    text, *meaning = _MEANING_SEPARATOR.split(_strip_numbering(name), maxsplit=1)
    return ImportedWord(0, text, "".join(meaning), lesson=" · ".join(directories))


def _strip_numbering(name: str) -> str:
    """Remove a leading sequence number and a trailing copy number from `name`."""
    return _COPY_SUFFIX.sub("", re.sub(r"^\d+[.)]? (?:- )?", "", name)) or name


def _get_natural_sort_key(path: Path) -> list[str]:
    parts = re.split(r"(\d+)", path.with_suffix("").as_posix().casefold())
    return [*(part.zfill(12) if part.isdigit() else part for part in parts), "", path.name]
