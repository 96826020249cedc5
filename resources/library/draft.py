"""A mutable course. Stored data is unchanged until `Library.save_course` is called."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from resources import Entry, Picture, find_matching_pictures, get_concept_key
from resources.builtin.catalogue import find_confirmed_pictures
from resources.course.concepts import group_concepts
from resources.importers.errors import (
    ImportErrorCode,
    ImportFileError,
    ImportWarningCode,
    InvalidMediaError,
)
from resources.importers.media.staging import MediaStaging, create_directory_source
from resources.importers.wordlist import (
    MAX_MEANING_LENGTH,
    MAX_PICTURES,
    MAX_TITLE_LENGTH,
    MAX_WORD_LENGTH,
    AnkiReview,
    check_word_count,
    find_text_error,
    sanitize_text,
)
from resources.library.stored import StoredCourse, write_course

MAX_LESSON_WORDS = 12
# Each probability in `Picture.other_concepts` is at most 0.25, and their sum is at most 0.45.
_MAX_OTHER_PROBABILITY, _MAX_TOTAL_OTHER_PROBABILITY = 0.25, 0.45
# Typed answers may omit diacritics by default in Arabic, Hebrew and Persian, whose vowel marks are
# printed in textbooks but rarely typed.
_OPTIONAL_DIACRITIC_LANGUAGES = ("ar", "he", "fa")
_SYNONYM_SEPARATOR = re.compile(r"[;；]| / ")


@dataclass(eq=False)
class DraftLesson:
    """A lesson of a draft, compared by identity."""

    id: str
    title: str


@dataclass(eq=False, slots=True)
class DraftItem:
    """An entry of a draft and its lesson, compared by identity."""

    entry: Entry
    lesson: DraftLesson


def format_spellings(entry: Entry) -> str:
    """Return the label and synonyms of `entry`, joined by semicolons, as in "足; 脚"."""
    return "; ".join((entry.label, *entry.synonyms))


def make_entry(entry_id: str, text: str, meaning: str, reading: str) -> Entry:
    """Create an entry. `text` is the word, optionally followed by synonyms after semicolons."""
    word, *synonyms = [
        part for raw_part in _SYNONYM_SEPARATOR.split(text) if (part := raw_part.strip())
    ] or [text]
    # Keep "to " in the concept key, so that "to answer" and "the answer" are not synonyms.
    verb = "to " if meaning[:3].lower() == "to " else ""
    concept = verb + get_concept_key(meaning) if meaning else f"picture of {word}"
    meanings = {"": meaning} if meaning else {}
    return Entry(entry_id, word, concept, meanings, synonyms=tuple(synonyms), reading=reading)


def create_course_id(title: str, suffix: str = "") -> str:
    """Return a slug of `title` plus 8 characters of `suffix`, which is random by default."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", letters))[:30].strip("-") or "words"
    return f"{slug}-{suffix[:8] or _generate_id()[:8]}"


def _generate_id() -> str:
    return os.urandom(6).hex()


@dataclass
class Draft:
    """A course that is being imported or edited."""

    id: str
    title: str
    language: str = ""
    meaning_language: str = ""
    diacritics_optional: bool = False
    items: list[DraftItem] = field(default_factory=list)
    # `history` maps entry ids to imported Anki reviews. It is personal data, so it is not saved
    # with the course.
    history: dict[str, list[AnkiReview]] = field(default_factory=dict)
    staging: MediaStaging = field(default_factory=MediaStaging)

    @classmethod
    def from_course(cls, course: StoredCourse) -> Self:
        """Load every entry of `course`. Raises `ImportFileError` if its file is corrupt."""
        lessons: dict[str, DraftLesson] = {}
        items = [
            DraftItem(entry, lessons.setdefault(lesson_id, DraftLesson(lesson_id, title)))
            for lesson_id, title, entry in course.iter_entries()
        ]
        return cls(
            course.id,
            course.get_title(),
            course.language,
            course.meaning_language,
            course.diacritics_optional,
            items,
        )

    def group_by_lesson(self) -> dict[DraftLesson, list[Entry]]:
        """Return the entries of each lesson, in order."""
        lessons: dict[DraftLesson, list[Entry]] = {}
        for item in self.items:
            lessons.setdefault(item.lesson, []).append(item.entry)
        return lessons

    def get_content(self) -> tuple[object, ...]:
        """Return a value that is equal for drafts with the same learner-visible content."""
        return self.title, self.language, self.diacritics_optional, self._get_lesson_rows()

    def write_database(self, path: Path) -> None:
        """Write the draft to `path`, as the SQLite file that `StoredCourse` reads."""
        metadata = (self.title, self.language, self.meaning_language, self.diacritics_optional)
        write_course(path, metadata, self._get_lesson_rows())

    def _get_lesson_rows(self) -> list[tuple[str, str, list[Entry]]]:
        return [
            (lesson.id, lesson.title, entries) for lesson, entries in self.group_by_lesson().items()
        ]

    def get_media_digests(self) -> set[str]:
        """Return the content hashes of all imported pictures and recordings."""
        entries = [item.entry for item in self.items]
        pictures = {
            picture.source
            for entry in entries
            for picture in entry.pictures
            if picture.kind == "image"
        }
        return pictures | {entry.recording for entry in entries} - {""}

    def find_incomplete_item(self) -> DraftItem | None:
        """Return the first item with a missing or overlong word or meaning, or None."""
        for item in self.items:
            entry = item.entry
            if find_text_error(
                entry.word, entry.get_meaning(), entry.reading, bool(entry.pictures)
            ):
                return item
        return None

    def check_teachable(self) -> None:
        """Raise `ImportFileError` if an item is incomplete, the draft exceeds `MAX_WORDS`, or it
        has too few distinct words to supply distractors.
        """
        check_word_count(len(self.items))
        if item := self.find_incomplete_item():
            raise ImportFileError(
                ImportErrorCode.UNFINISHED, text=item.entry.word or item.entry.get_meaning()
            )
        entries = [item.entry for item in self.items]
        if (
            len({entry.concept for entry in entries}) < 2
            or len({entry.word for entry in entries}) < 2
        ):
            raise ImportFileError(ImportErrorCode.TOO_FEW_WORDS)
        if len(entries) <= MAX_LESSON_WORDS:
            # Every concept needs a distractor. For example, a draft whose only meanings are "big"
            # and "big, large" has none, because they share a sense.
            concepts = group_concepts(entries)
            relaxed = (concept.relax_lesson_rules(concepts) for concept in concepts)
            if not all(any(map(concept.can_use_as_distractor, concepts)) for concept in relaxed):
                raise ImportFileError(ImportErrorCode.TOO_FEW_WORDS)

    def set_title(self, title: str) -> None:
        """Set the sanitised `title`, unless it is empty."""
        self.title = sanitize_text(title[:MAX_TITLE_LENGTH]) or self.title

    def set_language(self, language: str) -> None:
        """Set the language code to `language`, and reset `diacritics_optional` to its default for
        that language.
        """
        self.language, self.diacritics_optional = (
            language,
            language in _OPTIONAL_DIACRITIC_LANGUAGES,
        )

    def add_word(self) -> DraftItem:
        """Append and return an empty item, in a new lesson if the last one is full."""
        lessons = self.group_by_lesson()
        lesson = next(reversed(lessons), None)
        if lesson is None or len(lessons[lesson]) >= MAX_LESSON_WORDS:
            used_titles = {existing.title for existing in lessons}
            numbers = range(len(lessons) + 1, 2 * len(lessons) + 2)
            lesson = DraftLesson(
                _generate_id(),
                next(str(number) for number in numbers if str(number) not in used_titles),
            )
        self.items.append(DraftItem(make_entry(_generate_id(), "", "", ""), lesson))
        return self.items[-1]

    def remove_words(self, items: Iterable[DraftItem]) -> None:
        """Remove `items` from the draft."""
        removed = set(items)
        self.items[:] = [item for item in self.items if item not in removed]

    def edit_word(self, item: DraftItem, text: str, meaning: str, reading: str) -> None:
        """Set the `text`, `meaning` and `reading` of `item`. The entry id is unchanged, which
        preserves learners' progress.
        """
        old = item.entry
        text, reading = (sanitize_text(value)[:MAX_WORD_LENGTH] for value in (text, reading))
        new = make_entry(old.id, text, sanitize_text(meaning)[:MAX_MEANING_LENGTH], reading)
        item.entry = replace(new, pictures=old.pictures, recording=old.recording)
        if all(other.entry.concept != old.concept for other in self.items):
            self._rename_picture_concept(old.concept, new.concept)

    def move_word(self, item: DraftItem, lesson_title: str) -> None:
        """Move `item` to the lesson titled `lesson_title`, creating the lesson if necessary."""
        if title := sanitize_text(lesson_title[:MAX_TITLE_LENGTH]):
            item.lesson = self._find_lesson(title) or DraftLesson(_generate_id(), title)

    def rename_lesson(self, lesson: DraftLesson, title: str) -> None:
        """Set the `title` of `lesson`. If another lesson has that title, the two are merged."""
        title = sanitize_text(title[:MAX_TITLE_LENGTH]) or lesson.title
        other = self._find_lesson(title) or lesson
        other.title = title
        for item in self.items:
            item.lesson = other if item.lesson is lesson else item.lesson

    def stage_picture(self, path: Path) -> Picture:
        """Stage the picture file at `path` and return it. Raises `InvalidMediaError`."""
        self.staging.set_source(create_directory_source(path.resolve().parent))
        return Picture("image", self.staging.stage_picture(path.resolve().name))

    def find_catalogue_pictures(self, item: DraftItem) -> tuple[Picture, ...]:
        """Return the catalogue pictures that match both the word and the meaning of `item` or, if
        there are none, those that match only its meaning.
        """
        if not (meaning := item.entry.get_meaning()):
            return ()
        confirmed = self.find_confirmed_pictures(item)
        return confirmed or find_matching_pictures(meaning, self.meaning_language, item.entry.word)

    def find_confirmed_pictures(self, item: DraftItem) -> tuple[Picture, ...]:
        """Return the catalogue pictures that match both the word and the meaning of `item`."""
        return find_confirmed_pictures(item.entry, self.language, self.meaning_language)

    def add_pictures(self, item: DraftItem, pictures: Iterable[Picture]) -> None:
        """Add `pictures` to `item`, skipping duplicates. Raises `InvalidMediaError` if `item` would
        have more than `MAX_PICTURES` pictures.
        """
        existing_sources = {picture.source for picture in item.entry.pictures}
        new = {
            picture.source: picture
            for picture in pictures
            if picture.source not in existing_sources
        }
        if len(existing_sources) + len(new) > MAX_PICTURES:
            raise InvalidMediaError(ImportWarningCode.MANY_PICTURES)
        item.entry = replace(item.entry, pictures=(*item.entry.pictures, *new.values()))

    def remove_pictures(self, item: DraftItem, pictures: Iterable[Picture]) -> None:
        """Remove `pictures` from `item`."""
        removed = set(pictures)
        remaining = tuple(picture for picture in item.entry.pictures if picture not in removed)
        item.entry = replace(item.entry, pictures=remaining)

    def set_picture_concept(
        self, item: DraftItem, picture_index: int, concept: str, is_shown: bool
    ) -> None:
        """Set whether picture `picture_index` of `item` also shows `concept`.

        A picture is never a distractor for a concept that it shows.
        """
        pictures = list(item.entry.pictures)
        concepts = [name for name, _ in pictures[picture_index].other_concepts if name != concept]
        concepts += [concept] * is_shown
        probability = min(
            _MAX_OTHER_PROBABILITY, _MAX_TOTAL_OTHER_PROBABILITY / max(1, len(concepts))
        )
        pictures[picture_index] = replace(
            pictures[picture_index], other_concepts=tuple((name, probability) for name in concepts)
        )
        item.entry = replace(item.entry, pictures=tuple(pictures))

    def _find_lesson(self, title: str) -> DraftLesson | None:
        return next((item.lesson for item in self.items if item.lesson.title == title), None)

    def _rename_picture_concept(self, old: str, new: str) -> None:
        for item in self.items:
            if any(
                name == old for picture in item.entry.pictures for name, _ in picture.other_concepts
            ):
                pictures = (
                    replace(
                        picture,
                        other_concepts=tuple(
                            (new if name == old else name, probability)
                            for name, probability in picture.other_concepts
                        ),
                    )
                    for picture in item.entry.pictures
                )
                item.entry = replace(item.entry, pictures=tuple(pictures))
