"""Temporary storage for the pictures and sounds of a course that is not yet saved."""

import hashlib
import re
import tempfile
import unicodedata
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PureWindowsPath

from keenly_common.temporary import remove_abandoned_files, temporary_directory
from resources.importers.errors import ImportWarningCode, InvalidMediaError
from resources.importers.files import MEGABYTE, TemporaryFileError, check_size

MAX_MEDIA_MB = 30
MAX_TOTAL_MB = 2_000
MAX_FILES = 200_000
PICTURE_SUFFIXES = frozenset(
    (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".svg")
)
SOUND_SUFFIXES = frozenset((".mp3", ".wav", ".ogg", ".oga", ".opus", ".flac", ".m4a", ".webm"))
_SOUND_SIGNATURE = re.compile(
    rb"\xff[\xe0-\xff]|RIFF....WAVE|OggS|fLaC|....ftyp|\x1aE\xdf\xa3", re.DOTALL
)
# A `MediaSource` takes a file name and a maximum byte count, and returns at most that many bytes of
# the file. It raises `KeyError` if the file does not exist.
MediaSource = Callable[[str, int], bytes]


def reject_media_name(name: str, _: int) -> bytes:
    """Raise `KeyError` for every `name`. This is the empty `MediaSource`."""
    raise KeyError(name)


def create_directory_source(*directories: Path) -> MediaSource:
    """Return a `MediaSource` that reads only files inside `directories`, so that an imported word
    list cannot refer to arbitrary files.
    """

    def read_file(name: str, max_bytes: int) -> bytes:
        # Reduce an absolute Windows path to its file name, so that no network share is accessed.
        windows_path = PureWindowsPath(name)
        relative = windows_path.name if windows_path.anchor else windows_path.as_posix()
        for directory in directories:
            for candidate in (name, relative, unicodedata.normalize("NFD", relative)):
                try:
                    if PureWindowsPath(candidate).anchor:
                        continue
                    path = (directory / candidate).resolve()
                    if path.is_relative_to(directory.resolve()) and path.is_file():
                        with path.open("rb") as file:
                            return file.read(max_bytes)
                except OSError, ValueError, RuntimeError:
                    continue
        raise KeyError(name)

    return read_file


class MediaStaging:
    """Staged media files, named by content hash and never by their original names.

    They are stored in a private directory inside `parent_directory`, which defaults to the system's
    temporary directory.
    """

    def __init__(
        self, source: MediaSource = reject_media_name, parent_directory: Path | None = None
    ) -> None:
        self.source = source
        self.parent_directory = parent_directory or Path(tempfile.gettempdir())
        self.paths: dict[str, Path] = {}
        self._directory: Path | None = None
        self._outcomes: dict[tuple[str, object], str | ImportWarningCode] = {}
        self._bytes_read = 0

    def stage_picture(self, name: str) -> str:
        """Sanitise and stage the picture `name`; return its hash. Raises `InvalidMediaError`."""
        from resources.importers.media.pictures import sanitize_picture

        return self._stage_file(name, sanitize_picture)

    def stage_sound(self, name: str) -> str:
        """Validate and stage the sound `name`; return its hash. Raises `InvalidMediaError`."""
        return self._stage_file(name, _validate_sound)

    def set_source(self, source: MediaSource) -> None:
        """Read subsequent files from `source`."""
        self.source = source
        self._outcomes.clear()

    def remove_abandoned_files(self) -> None:
        """Remove the temporary files that terminated processes left in `parent_directory` and in
        the system's temporary directory.
        """
        for directory in {self.parent_directory, Path(tempfile.gettempdir())}:
            remove_abandoned_files(directory)

    @contextmanager
    def copy_temporarily(self, chunks: Iterable[bytes]) -> Iterator[Path]:
        """Yield the path of a private file that contains `chunks`. Raises `TemporaryFileError`."""
        with ExitStack() as stack:
            with self._wrap_write_errors():
                path = stack.enter_context(temporary_directory(self.parent_directory)) / "copy"
                path.touch()
            # Iterate over `chunks` outside `_wrap_write_errors`, so that a read error is not
            # reported as a `TemporaryFileError`.
            for chunk in chunks:
                with self._wrap_write_errors(), path.open("ab") as file:
                    file.write(chunk)
            yield path

    @contextmanager
    def _wrap_write_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TemporaryFileError(
                error.errno, error.strerror, str(self.parent_directory)
            ) from error

    def _stage_file(self, name: str, sanitize: Callable[[bytes], bytes]) -> str:
        key = (name, sanitize)
        if key not in self._outcomes:
            try:
                self._outcomes[key] = self._store_content(sanitize(self._read_source(name)))
            except InvalidMediaError as error:
                self._outcomes[key] = error.code
        outcome = self._outcomes[key]
        if isinstance(outcome, ImportWarningCode):
            raise InvalidMediaError(outcome)
        return outcome

    def _read_source(self, name: str) -> bytes:
        try:
            data = self.source(name, MAX_MEDIA_MB * MEGABYTE + 1)
        except KeyError:
            raise InvalidMediaError(ImportWarningCode.MISSING_MEDIA) from None
        self._bytes_read += len(data)
        check_size(self._bytes_read, MAX_TOTAL_MB)
        if len(data) > MAX_MEDIA_MB * MEGABYTE:
            raise InvalidMediaError(ImportWarningCode.LARGE_MEDIA)
        return data

    def _store_content(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        with self._wrap_write_errors():
            if self._directory is None:
                stack = ExitStack()
                self._directory = stack.enter_context(temporary_directory(self.parent_directory))
                weakref.finalize(self, stack.close)
            (self._directory / digest).write_bytes(data)
        self.paths[digest] = self._directory / digest
        return digest


def _validate_sound(data: bytes) -> bytes:
    """Return `data` if it has the signature of a supported audio format, or raise
    `InvalidMediaError`.

    The check rejects a playlist with an audio file extension, whose URLs a media player would open.
    """
    start = 0
    while data[start : start + 3] == b"ID3" and len(data) > start + 10:
        start += 10 + sum(
            byte << 7 * (3 - i) for i, byte in enumerate(data[start + 6 : start + 10])
        )
    if not _SOUND_SIGNATURE.match(data, start) and not _SOUND_SIGNATURE.match(
        data[start:].lstrip(b"\0")
    ):
        raise InvalidMediaError(ImportWarningCode.BAD_SOUND)
    return data
