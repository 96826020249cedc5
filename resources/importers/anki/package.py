"""Reading an Anki .apkg or .colpkg file: a zip of a collection, media files and a media index.

Since Anki 2.1.50, these members are compressed with zstd, and the media index is protobuf instead
of JSON.
"""

import json
import unicodedata
import zipfile
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from typing import IO
from urllib.parse import unquote

from resources.importers.anki.collection import read_collection
from resources.importers.anki.notes import read_notes
from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.importers.files import MEGABYTE, check_size
from resources.importers.wordlist import ImportOptions, ProgressCallback, WordList

MAX_COLLECTION_MB = 500
_MAX_INDEX_MB = 30
# `COLLECTION_FILE_NAMES` is ordered from the newest format to the oldest, because a newer package
# also contains a "collection.anki2" that holds only a placeholder note.
COLLECTION_FILE_NAMES = ("collection.anki21b", "collection.anki21", "collection.anki2")
_MAX_PACKAGE_VERSION = 3
_ENTRY_FIELD = _VERSION_FIELD = _NAME_FIELD = 1
_MEMBER_FIELD = 255


def read_package(
    archive: zipfile.ZipFile,
    word_list: WordList,
    options: ImportOptions,
    progress: ProgressCallback,
) -> None:
    """Add the notes and media of `archive` to `word_list`.

    Raises `ImportFileError` if the package is corrupt, too large or of a newer version.
    """
    member_names = set(archive.namelist())
    collection = next(name for name in COLLECTION_FILE_NAMES if name in member_names)
    is_zstd = collection == COLLECTION_FILE_NAMES[0]

    @contextmanager
    def open_member(name: str) -> Iterator[IO[bytes] | zstd.ZstdFile]:
        with archive.open(name) as file:
            try:
                yield zstd.ZstdFile(file) if is_zstd else file
            except (zstd.ZstdError, EOFError) as error:
                raise ImportFileError(ImportErrorCode.DAMAGED) from error

    def read_member(name: str, max_bytes: int) -> bytes:
        with open_member(name) as file:
            return file.read(max_bytes)

    def read_chunks(name: str) -> Iterator[bytes]:
        with open_member(name) as file:
            while chunk := file.read(MEGABYTE):
                progress(0)
                yield chunk

    if "meta" in member_names:
        with archive.open("meta") as file:
            version = dict(_iter_protobuf_fields(file.read(1000))).get(_VERSION_FIELD)
        if isinstance(version, int) and version > _MAX_PACKAGE_VERSION:
            raise ImportFileError(ImportErrorCode.NEWER, program="Anki")
    # Check the decompressed size before writing, so that a decompression bomb uses no disk space.
    size = 0
    for chunk in read_chunks(collection):
        check_size(size := size + len(chunk), MAX_COLLECTION_MB)
    with word_list.staging.copy_temporarily(read_chunks(collection)) as path:
        notes, field_names = read_collection(path)
    index = read_member("media", _MAX_INDEX_MB * MEGABYTE + 1) if "media" in member_names else b""
    check_size(len(index), _MAX_INDEX_MB)
    members = _parse_media_index(index, is_zstd)

    def read_media(name: str, max_bytes: int) -> bytes:
        name = unicodedata.normalize("NFC", name)
        return read_member(members.get(name) or members[unquote(name)], max_bytes)

    word_list.unit = "note"
    word_list.staging.set_source(read_media)
    read_notes(notes, field_names, True, word_list, options, progress)


def _parse_media_index(index: bytes, is_protobuf: bool) -> dict[str, str]:
    """Map each media file name in `index` to its archive member name."""
    try:
        if is_protobuf:
            entries = (
                value
                for number, value in _iter_protobuf_fields(index)
                if number == _ENTRY_FIELD and isinstance(value, bytes)
            )
            names = {
                str(entry.get(_MEMBER_FIELD, position)): bytes.decode(name)
                for position, entry in enumerate(
                    dict(_iter_protobuf_fields(entry)) for entry in entries
                )
                if isinstance(name := entry[_NAME_FIELD], bytes)
            }
        else:
            names = json.loads(index or b"{}")
        return {unicodedata.normalize("NFC", name): member for member, name in names.items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ImportFileError(ImportErrorCode.DAMAGED) from error


def _iter_protobuf_fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    """Yield the field numbers and values of `message`. Supports varint and bytes fields only."""
    offset = 0

    def read_varint() -> int:
        nonlocal offset
        value = 0
        for shift, byte in enumerate(message[offset : offset + 10]):
            value |= (byte & 0x7F) << 7 * shift
            if byte < 0x80:
                offset += shift + 1
                return value
        raise ImportFileError(ImportErrorCode.DAMAGED)

    while offset < len(message):
        number, wire_type = divmod(read_varint(), 8)
        value = read_varint()
        if not number or wire_type not in (0, 2):
            raise ImportFileError(ImportErrorCode.DAMAGED)
        if wire_type == 0:
            yield number, value
        else:
            yield number, message[offset : offset + value]
            offset += value
