"""The result of every reader: the words of a file, and warnings about what was skipped."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from resources.importers.errors import (
    ImportErrorCode,
    ImportFileError,
    ImportWarningCode,
    InvalidMediaError,
)
from resources.importers.media.staging import MediaStaging

MAX_WORDS = 100_000
MAX_WORD_LENGTH = 300
MAX_MEANING_LENGTH = 1_000
MAX_TITLE_LENGTH = 100
MAX_PICTURES = 20
# A `ProgressCallback` receives the completed fraction, from 0 to 1. It can cancel the operation by
# raising an exception.
ProgressCallback = Callable[[float], None]
# An `AnkiReview` is a Unix timestamp in seconds and a rating from 1 (Again) to 4 (Easy).
AnkiReview = tuple[float, int]
# `_INVISIBLE` matches ANSI colour codes, control characters, bidirectional and zero-width marks,
# and surrogates.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e"
    r"\u2066-\u2069\ufeff\ud800-\udfff]"
)


def ignore_progress(_: float) -> None:
    """Discard a progress report."""


def sanitize_text(text: str) -> str:
    """Return `text` as one line of printable characters in NFC, preserving its case."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


@dataclass(frozen=True)
class ImportOptions:
    """The user's import options. `columns` holds the 0-based word and meaning columns."""

    native_language: str = "en"
    columns: tuple[int, int] | None = None
    sheet: str = ""


@dataclass(slots=True)
class ImportedWord:
    """A word as read from a file. `pictures` maps content hashes to file names."""

    line: int
    text: str
    meaning: str
    reading: str = ""
    lesson: str = ""
    pictures: dict[str, str] = field(default_factory=dict)
    recording: str = ""
    uses_catalogue_pictures: bool = False
    history: list[AnkiReview] = field(default_factory=list)

    @property
    def identity(self) -> tuple[str, ...]:
        """The key for detecting duplicate words. It preserves the case of `text`, because German
        "sie" and "Sie" are different words.
        """
        return self.text, self.meaning.casefold(), self.reading


class ImportWarningRecord(NamedTuple):
    """A warning about skipped content. `line` is 0 if it has no line, as for a media file."""

    line: int
    code: ImportWarningCode
    text: str


@dataclass
class WordList:
    """The words, warnings and staged media that a reader accumulates."""

    title: str
    staging: MediaStaging
    unit: Literal["line", "note"] = "line"
    language: str = ""
    meaning_language: str = ""
    words: list[ImportedWord] = field(default_factory=list)
    warnings: list[ImportWarningRecord] = field(default_factory=list)
    # `column_names` and `sheets` list the file's columns and sheets. `applied_options` records
    # which of them were read.
    column_names: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    applied_options: ImportOptions = field(default_factory=ImportOptions)
    _seen: set[tuple[str, ...]] = field(default_factory=set)

    def add_warning(self, line: int, code: ImportWarningCode, text: str) -> None:
        """Record the warning `code` for `line`, with `text` truncated to 80 characters."""
        text = sanitize_text(text[:200])
        self.warnings.append(
            ImportWarningRecord(line, code, text if len(text) < 80 else text[:79] + "…")
        )

    def add_word(
        self, word: ImportedWord, pictures: Iterable[str] = (), sounds: Iterable[str] = ()
    ) -> None:
        """Add `word` and stage its `pictures` and `sounds`, or record a warning if invalid."""
        if len(word.text) + len(word.meaning) + len(word.reading) > 10 * MAX_MEANING_LENGTH:
            self.add_warning(word.line, ImportWarningCode.TOO_LONG, word.text)
            return
        word.text, word.meaning = sanitize_text(word.text), sanitize_text(word.meaning)
        word.reading, word.lesson = (
            sanitize_text(word.reading),
            sanitize_text(word.lesson[:MAX_TITLE_LENGTH]),
        )
        if word.text:
            self._attach_media(word, pictures, sounds)
        if error_code := find_text_error(
            word.text, word.meaning, word.reading, bool(word.pictures)
        ):
            self.add_warning(word.line, error_code, word.text or word.meaning)
            return
        if word.identity in self._seen:
            self.add_warning(word.line, ImportWarningCode.REPEAT, word.text)
        self._seen.add(word.identity)
        self.words.append(word)
        check_word_count(len(self.words))

    def _attach_media(
        self, word: ImportedWord, pictures: Iterable[str], sounds: Iterable[str]
    ) -> None:
        for name in pictures:
            if len(word.pictures) == MAX_PICTURES:
                self.add_warning(word.line, ImportWarningCode.MANY_PICTURES, name)
            elif digest := self._stage_media(self.staging.stage_picture, word.line, name):
                word.pictures[digest] = sanitize_text(name)
        for name in sounds:
            word.recording = word.recording or self._stage_media(
                self.staging.stage_sound, word.line, name
            )

    def _stage_media(self, stage: Callable[[str], str], line: int, name: str) -> str:
        try:
            return stage(name)
        except InvalidMediaError as error:
            self.add_warning(line, error.code, name)
            return ""


def find_text_error(
    word: str, meaning: str, reading: str, has_picture: bool
) -> ImportWarningCode | None:
    """Return the code for a missing or overlong `word`, `meaning` or `reading`, else None."""
    if not word:
        return ImportWarningCode.NO_WORD
    if not meaning and not has_picture:
        return ImportWarningCode.NO_MEANING
    if max(len(word), len(reading)) > MAX_WORD_LENGTH or len(meaning) > MAX_MEANING_LENGTH:
        return ImportWarningCode.TOO_LONG
    return None


def check_word_count(count: int) -> None:
    """Raise `ImportFileError` if `count` exceeds `MAX_WORDS`."""
    if count > MAX_WORDS:
        raise ImportFileError(ImportErrorCode.TOO_MANY_WORDS, limit=f"{MAX_WORDS:,}")
