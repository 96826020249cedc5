"""The built-in courses: ten invented words, and one course for each catalogue language."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache

from resources.builtin import catalogue
from resources.model import Course, CourseLesson, Entry, Picture

TEN_WORDS = "ten-words"

# Each language's name in English and in Spanish.
_LANGUAGE_NAMES = {
    "en": ("English", "Inglés"),
    "es": ("Spanish", "Español"),
    "fr": ("French", "Francés"),
    "de": ("German", "Alemán"),
    "it": ("Italian", "Italiano"),
    "pt": ("Portuguese", "Portugués"),
    "nl": ("Dutch", "Neerlandés"),
    "ja": ("Japanese", "Japonés"),
    "zh": ("Chinese", "Chino"),
    "ar": ("Arabic", "Árabe"),
}
# Typed answers may omit diacritics in Arabic (vowel marks) and Chinese (pinyin tone marks), because
# few keyboards have them.
_OPTIONAL_DIACRITIC_LANGUAGES = ("ar", "zh")


class CatalogueCourse(Course):
    """A built-in course that teaches every catalogue concept in one language."""

    @property
    def size(self) -> int:
        return sum(lesson.size for lesson in self.lessons)

    @property
    def lessons(self) -> Sequence[CourseLesson]:
        return catalogue.get_lessons()

    def get_lesson_entries(self, lesson_id: str) -> Sequence[Entry]:
        return self.get_entries(catalogue.get_lesson_concepts(lesson_id))

    def get_entries(self, ids: Iterable[str]) -> Sequence[Entry]:
        return [
            catalogue.create_entry(name, self.language)
            for name in ids
            if catalogue.is_concept(name)
        ]

    def get_lesson_id(self, entry_id: str) -> str:
        return catalogue.get_lesson_id(entry_id)


class TenWordCourse(Course):
    """The built-in course that has one lesson of ten invented words."""

    @property
    def size(self) -> int:
        return len(_load_ten_words())

    @property
    def lessons(self) -> Sequence[CourseLesson]:
        titles = {"en": "People, animals and actions", "es": "Personas, animales y acciones"}
        cover = Picture("art", "girl.wave@32,42,108 🐕@72,74,44")
        return (CourseLesson(TEN_WORDS, titles, self.size, cover),)

    def get_lesson_entries(self, lesson_id: str) -> Sequence[Entry]:
        if lesson_id != TEN_WORDS:
            raise KeyError(lesson_id)
        return self.get_entries(_load_ten_words())

    def get_entries(self, ids: Iterable[str]) -> Sequence[Entry]:
        return [_load_ten_words()[name] for name in ids if name in _load_ten_words()]

    def get_lesson_id(self, entry_id: str) -> str:
        if entry_id not in _load_ten_words():
            raise KeyError(entry_id)
        return TEN_WORDS


def get_builtin_courses() -> tuple[Course, ...]:
    """Return the ten-word course, then one catalogue course for each language."""
    titles = {"en": "Ten invented words", "es": "Diez palabras inventadas"}
    return (
        TenWordCourse(TEN_WORDS, titles, language="", diacritics_optional=False),
        *(
            CatalogueCourse(
                english.lower(),
                {"en": english, "es": spanish},
                code,
                code in _OPTIONAL_DIACRITIC_LANGUAGES,
            )
            for code, (english, spanish) in _LANGUAGE_NAMES.items()
        ),
    )


@cache
def _load_ten_words() -> dict[str, Entry]:
    words = tomllib.loads(
        (catalogue.CATALOGUE_DIRECTORY / "ten_words.toml").read_text(encoding="utf-8")
    )
    return {
        concept: Entry(
            id=concept,
            word=word["word"],
            concept=concept,
            meanings=catalogue.get_meanings(concept),
            pictures=tuple(
                Picture(
                    "art",
                    picture["scene"],
                    other_concepts=tuple(picture.get("also", {}).items()),
                    test_only=picture.get("test", False),
                )
                for picture in word["pictures"]
            ),
        )
        for concept, word in words.items()
    }
