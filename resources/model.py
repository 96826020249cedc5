"""The course model shared by built-in and imported courses: lessons, entries and pictures."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

PictureKind = Literal["art", "image", "text"]
# `Translations` maps language codes to versions of one text. The key "" denotes an unknown
# language.
Translations = Mapping[str, str]

# `_PICTURE_KEYS` and `_ENTRY_KEYS` are the JSON keys in serialisation order. Stored document ids
# are hashes of that JSON, so the keys must not be renamed.
_PICTURE_KEYS = ("kind", "source", "also", "test_only", "subject")
_ENTRY_KEYS = (
    "id", "word", "concept", "meanings", "pictures", "synonyms", "article", "reading", "recording",
)  # fmt: skip


def _check_keys(data: Mapping[str, Any], keys: Sequence[str]) -> None:
    if unknown_keys := data.keys() - keys:
        raise TypeError(f"Unknown stored keys: {sorted(unknown_keys)}")


def select_translation(texts: Translations, language: str) -> str:
    """Return the value of `texts` for `language`, a code such as "es" or "es_MX". Falls back to
    English, and then to the first value.
    """
    primary_language = language.replace("_", "-").partition("-")[0]
    return texts.get(primary_language) or texts.get("en") or next(iter(texts.values()), "")


@dataclass(frozen=True)
class Picture:
    """A picture of an entry's meaning.

    `source` is a scene for "art" (see `resources.art`), a content hash for "image", and the text
    itself for "text". `other_concepts` gives P(c | y) for the other concepts that the picture
    shows; the remaining probability belongs to its own entry.
    """

    kind: PictureKind
    source: str
    other_concepts: tuple[tuple[str, float], ...] = ()
    test_only: bool = False
    # `subject` is the id of the catalogue concept that the picture depicts, or "". It identifies
    # the picture's content when an imported course reuses it.
    subject: str = ""

    def to_dict(self) -> dict[str, Any]:
        """Return the picture as a JSON-serialisable dict with the keys `_PICTURE_KEYS`."""
        values = (self.kind, self.source, self.other_concepts, self.test_only, self.subject)
        return dict(zip(_PICTURE_KEYS, values, strict=True))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Parse `data`, which may omit empty fields. An unknown key raises `TypeError`."""
        _check_keys(data, _PICTURE_KEYS)
        return cls(
            kind=data["kind"],
            source=data["source"],
            other_concepts=tuple(
                (concept, probability) for concept, probability in data.get("also", ())
            ),
            test_only=data.get("test_only", False),
            subject=data.get("subject", ""),
        )


@dataclass(frozen=True)
class Entry:
    """A word to learn. `id` is stable across edits. Entries with equal `concept` are synonyms."""

    id: str
    word: str
    concept: str
    meanings: Translations = field(hash=False)
    pictures: tuple[Picture, ...] = ()
    synonyms: tuple[str, ...] = ()
    article: str = ""
    reading: str = ""
    # `recording` is the content hash of the word's sound file, or "" if it has none.
    recording: str = ""

    @property
    def label(self) -> str:
        """The word with its article, as displayed and spoken: "el perro", "l'eau"."""
        is_attached = not self.article or self.article.endswith(("'", "’"))
        return self.article + ("" if is_attached else " ") + self.word

    def get_meaning(self, language: str = "en") -> str:
        """Return the meaning in `language`, with the fallbacks of `select_translation`."""
        return select_translation(self.meanings, language)

    def to_dict(self) -> dict[str, Any]:
        """Return the entry as a JSON-serialisable dict with the keys `_ENTRY_KEYS`."""
        pictures = tuple(picture.to_dict() for picture in self.pictures)
        values = (self.id, self.word, self.concept, dict(self.meanings), pictures, self.synonyms)
        optional_texts = (self.article, self.reading, self.recording)
        return dict(zip(_ENTRY_KEYS, (*values, *optional_texts), strict=True))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Parse `data`, which may omit empty fields. An unknown key raises `TypeError`."""
        _check_keys(data, _ENTRY_KEYS)
        return cls(
            id=data["id"],
            word=data["word"],
            concept=data["concept"],
            meanings=data["meanings"],
            pictures=tuple(map(Picture.from_dict, data.get("pictures", ()))),
            synonyms=tuple(data.get("synonyms", ())),
            article=data.get("article", ""),
            reading=data.get("reading", ""),
            recording=data.get("recording", ""),
        )


@dataclass(frozen=True)
class CourseLesson:
    """The metadata of a lesson. `Course.get_lesson_entries` loads its entries."""

    id: str
    titles: Translations = field(hash=False)
    size: int
    cover: Picture | None = None

    def get_title(self, language: str = "en") -> str:
        """Return the title in `language`, with the fallbacks of `select_translation`."""
        return select_translation(self.titles, language)


@dataclass(frozen=True)
class Course(ABC):
    """A course's metadata. Lessons and entries load on demand, so opening takes constant time."""

    id: str
    titles: Translations = field(hash=False)
    # `language` is the language code of the words, such as "es", or "" if it is unknown or
    # invented.
    language: str
    diacritics_optional: bool

    def get_title(self, language: str = "en") -> str:
        """Return the title in `language`, with the fallbacks of `select_translation`."""
        return select_translation(self.titles, language)

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of entries."""

    @property
    @abstractmethod
    def lessons(self) -> Sequence[CourseLesson]:
        """The lessons, in teaching order."""

    @abstractmethod
    def get_lesson_entries(self, lesson_id: str) -> Sequence[Entry]:
        """Return the entries of `lesson_id`. Raises `KeyError` if the lesson does not exist."""

    @abstractmethod
    def get_entries(self, ids: Iterable[str]) -> Sequence[Entry]:
        """Return the entries for `ids`, in that order, omitting ids that do not exist."""

    def select_existing_ids(self, ids: Iterable[str]) -> set[str]:
        """Return the subset of `ids` that are entry ids in this course."""
        return {entry.id for entry in self.get_entries(ids)}

    @abstractmethod
    def get_lesson_id(self, entry_id: str) -> str:
        """Return the id of the lesson that contains `entry_id`. Raises `KeyError` if none does."""
