"""Exporting a course as a CSV file that spreadsheets open and Keenly can import."""

import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from keenly_common.temporary import temporary_directory
from resources.importers.lists.cells import CATALOGUE_PLACEHOLDER, FILE_NAME_SEPARATOR, write_cells
from resources.importers.wordlist import ProgressCallback, ignore_progress
from resources.library.draft import Draft, format_spellings
from resources.library.library import Library

_SUFFIX_BY_SIGNATURE = {
    rb"\x89PNG": "png",
    rb"\xff\xd8": "jpg",
    rb"<svg": "svg",
    rb"RIFF": "wav",
    rb"OggS": "ogg",
    rb"fLaC": "flac",
    rb"....ftyp": "m4a",
    rb"\x1aE": "webm",
}


def write_csv(
    draft: Draft, library: Library, path: Path, progress: ProgressCallback = ignore_progress
) -> None:
    """Write `draft` to `path`, and its media from `library` to a sibling directory."""
    draft.check_teachable()
    names = {}
    media = sorted(draft.get_media_digests())
    with temporary_directory(path.parent) as directory:
        for index, digest in enumerate(media):
            progress(index / len(media))
            source = library.get_draft_media_path(draft, digest)
            names[digest] = f"{path.stem} media/{digest[:16]}.{_detect_suffix(source)}"
            (path.parent / names[digest]).parent.mkdir(exist_ok=True)
            # Copy to a temporary file and rename it, because copying directly to the destination
            # would follow a symbolic link and overwrite its target.
            shutil.copyfile(source, directory / digest).replace(path.parent / names[digest])
    write_cells(path, _iter_rows(draft, names))


def _iter_rows(draft: Draft, names: Mapping[str, str]) -> Iterator[tuple[str, ...]]:
    language_columns = (("word", draft.language), ("meaning", draft.meaning_language))
    headings = [f"{name} ({language})" if language else name for name, language in language_columns]
    yield *headings, "reading", "lesson", "picture", "sound"
    for lesson, entries in draft.group_by_lesson().items():
        for entry in entries:
            pictures = dict.fromkeys(
                names.get(picture.source, CATALOGUE_PLACEHOLDER) for picture in entry.pictures
            )
            texts = (format_spellings(entry), entry.get_meaning(), entry.reading, lesson.title)
            yield *texts, FILE_NAME_SEPARATOR.join(pictures), names.get(entry.recording, "")


def _detect_suffix(path: Path) -> str:
    with path.open("rb") as file:
        prefix = file.read(8)
    matches = (
        suffix
        for signature, suffix in _SUFFIX_BY_SIGNATURE.items()
        if re.match(signature, prefix, re.DOTALL)
    )
    return next(matches, "mp3")
