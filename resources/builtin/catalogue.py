"""The catalogue of concepts: their lessons, their pictures, and their words in each language."""

import csv
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from resources.art.scene import parse_scene
from resources.model import CourseLesson, Entry, Picture
from resources.text.answer_matching import get_senses, get_spelling_keys, normalize_word

CATALOGUE_DIRECTORY = Path(__file__).parent
LANGUAGES = ("en", "es", "fr", "de", "it", "pt", "nl", "ja", "zh", "ar")
# `BACKGROUND_PROBABILITY` is P(concept | picture) for a concept that appears in the picture but is
# not its subject.
BACKGROUND_PROBABILITY = 0.1


@dataclass(frozen=True)
class _ConceptRecord:
    lesson: str
    scenes: list[str]


@cache
def get_lessons() -> tuple[CourseLesson, ...]:
    """Return the catalogue's lessons, in teaching order."""
    return tuple(
        CourseLesson(name, lesson["titles"], len(lesson["scenes"]), Picture("art", lesson["cover"]))
        for name, lesson in _load_catalogue()["lessons"].items()
    )


def get_lesson_concepts(lesson_id: str) -> list[str]:
    """Return the concept ids of `lesson_id`. Raises `KeyError` for an unknown lesson."""
    return list(_load_catalogue()["lessons"][lesson_id]["scenes"])


def get_lesson_id(concept: str) -> str:
    """Return the id of the lesson that contains `concept`. Raises `KeyError` if none does."""
    return _index_concepts()[concept].lesson


def is_concept(name: str) -> bool:
    """Return whether `name` is the id of a catalogue concept."""
    return name in _index_concepts()


@cache
def load_word_list(language: str) -> Mapping[str, Mapping[str, str]]:
    """Return the article, word, reading and synonyms of each concept in `language`."""
    with (CATALOGUE_DIRECTORY / "words" / f"{language}.csv").open(
        encoding="utf-8", newline=""
    ) as file:
        return {row["concept"]: row for row in csv.DictReader(file, restval="")}


def create_entry(concept: str, language: str) -> Entry:
    """Return the entry for `concept` in `language`. Raises `KeyError` for an unknown concept."""
    row = load_word_list(language)[concept]
    return Entry(
        id=concept,
        word=row["word"],
        concept=concept,
        meanings=get_meanings(concept),
        pictures=get_pictures(concept),
        synonyms=_parse_synonyms(row),
        article=row.get("article", ""),
        reading=row.get("reading", ""),
    )


def get_meanings(concept: str) -> dict[str, str]:
    """Return the word for `concept` in each catalogue language."""
    return {language: load_word_list(language)[concept]["word"] for language in LANGUAGES}


@cache
def get_pictures(concept: str) -> tuple[Picture, ...]:
    """Return the pictures of `concept`. The last one is held out for the test."""
    scenes = _index_concepts()[concept].scenes
    return tuple(
        Picture(
            "art",
            scene,
            other_concepts=tuple(
                (other, BACKGROUND_PROBABILITY)
                for other in sorted(_find_scene_concepts(scene) - {concept})
            ),
            test_only=scene == scenes[-1],
            subject=concept,
        )
        for scene in scenes
    )


def is_plausibly_depicted(concept: str, picture: Picture, uses_lesson_rules: bool = True) -> bool:
    """Return whether `concept` is a plausible answer for `picture`, a picture of another concept.

    The per-concept rules in catalogue.toml always apply (a picture of a duck also shows a bird). If
    `uses_lesson_rules` is true, the rules for whole lessons apply too (nearly any object shows a
    colour).
    """
    if not (picture.subject and is_concept(picture.subject) and is_concept(concept)):
        return False
    concept_tags = {concept, *_load_catalogue()["seen_in"].get(concept, ())}
    lesson = get_lesson_id(picture.subject)
    if uses_lesson_rules and lesson != get_lesson_id(concept):
        if get_lesson_id(concept) in _load_catalogue()["seen_in_any_other_lesson"]:
            return True
        concept_tags.update(
            _load_catalogue()["seen_in_other_lessons"].get(get_lesson_id(concept), ())
        )
    picture_tags = {picture.subject, f"lesson:{lesson}"} | _find_scene_concepts(picture.source)
    return not concept_tags.isdisjoint(picture_tags | _get_scene_tags(picture.source))


def find_matching_pictures(meaning: str, language: str = "", word: str = "") -> tuple[Picture, ...]:
    """Return the catalogue pictures for `meaning`, such as "a dog", or () if no concept matches.

    `language` is the language of `meaning`. If it is not in `LANGUAGES`, each of `LANGUAGES` is
    tried in order. `word` is passed to `get_senses`, which splits `meaning` into senses.
    """
    normalized_meaning = normalize_word(meaning)
    # Keep the "to" of a verb, so that "to watch" does not match the noun "watch".
    queries = [normalized_meaning] + [
        f"to {sense}" if f" to {sense}" in f" {normalized_meaning}" else sense
        for sense in sorted(get_senses(meaning, word), key=normalized_meaning.find)
    ]
    for language_code in [language] if language in LANGUAGES else LANGUAGES:
        for sense in queries:
            if concept := _index_concepts_by_word(language_code).get(sense):
                return get_pictures(concept)
    return ()


def find_confirmed_pictures(
    entry: Entry, language: str = "", meaning_language: str = ""
) -> tuple[Picture, ...]:
    """Return the pictures of the only concept that matches both the word and meaning of `entry`.

    The result is empty if no concept or several match. A meaning alone is ambiguous: "das Licht"
    and "leicht" are both "light". An empty `language` or `meaning_language` matches any language.
    """
    entry_senses = get_senses(entry.get_meaning(), entry.word)
    rows = [
        row
        for code in _get_candidate_languages(language)
        for key in get_spelling_keys(entry, code)
        for row in _index_rows_by_spelling(code).get(key, ())
        if any(
            entry_senses & _get_senses(row["concept"], meaning_code)
            for meaning_code in _get_candidate_languages(meaning_language)
        )
    ]
    # Prefer rows that match `entry.word` exactly, because "die Orange" (the fruit) and "orange"
    # (the colour) have the same normalised spelling.
    exact_rows = [row for row in rows if entry.word in (row["word"], _get_label(row))]
    concepts = {row["concept"] for row in exact_rows or rows}
    return get_pictures(concepts.pop()) if len(concepts) == 1 else ()


def _get_candidate_languages(language: str) -> tuple[str, ...]:
    return tuple(code for code in LANGUAGES if language.partition("-")[0] in ("", code))


@cache
def _index_rows_by_spelling(language: str) -> dict[str, list[Mapping[str, str]]]:
    index: dict[str, list[Mapping[str, str]]] = {}
    for concept, row in load_word_list(language).items():
        catalogue_entry = create_entry(concept, language)
        # Index the reading as a synonym, because an imported word list may spell the word in kana
        # or pinyin.
        catalogue_entry = replace(
            catalogue_entry,
            synonyms=(*catalogue_entry.synonyms, catalogue_entry.reading or catalogue_entry.word),
        )
        for key in get_spelling_keys(catalogue_entry, language):
            index.setdefault(key, []).append(row)
    return index


@cache
def _get_senses(concept: str, language: str) -> frozenset[str]:
    row = load_word_list(language)[concept]
    return frozenset().union(
        *map(get_senses, (row["word"], _get_label(row), *_parse_synonyms(row)))
    )


def _get_label(row: Mapping[str, str]) -> str:
    """Return the word of `row` with its article."""
    return f"{row.get('article', '')} {row['word']}".strip()


@cache
def _load_catalogue() -> dict[str, Any]:
    return tomllib.loads((CATALOGUE_DIRECTORY / "catalogue.toml").read_text(encoding="utf-8"))


@cache
def _index_concepts() -> dict[str, _ConceptRecord]:
    return {
        concept: _ConceptRecord(name, scenes)
        for name, lesson in _load_catalogue()["lessons"].items()
        for concept, scenes in lesson["scenes"].items()
    }


def _parse_synonyms(row: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(filter(None, row["synonyms"].split(";")))


@cache
def _index_concepts_by_word(language: str) -> dict[str, str]:
    """Map each normalised word of `language` to its concept id.

    If several concepts share a word, a headword takes precedence over a synonym, and an earlier row
    of the word list over a later row.
    """
    by_synonym: dict[str, str] = {}
    by_word: dict[str, str] = {}
    for concept, row in reversed(list(load_word_list(language).items())):
        by_word |= {normalize_word(word): concept for word in (row["word"], _get_label(row))}
        by_synonym |= {normalize_word(word): concept for word in _parse_synonyms(row)}
        by_synonym |= dict.fromkeys(get_senses(row["word"]), concept)
    return by_synonym | by_word


def _normalize_art_name(name: str) -> str:
    """Remove the emoji set prefix and the variation selector from `name`."""
    return name.removeprefix("o:").replace("\ufe0f", "")


@cache
def _get_scene_tags(scene: str) -> frozenset[str]:
    """Return the names of the emoji and drawings in `scene`, and the traits of its figures."""
    names = (name for layer in parse_scene(scene) for name in (layer.name, layer.held) if name)
    return frozenset(tag for name in names for tag in _normalize_art_name(name).split("."))


@cache
def _find_scene_concepts(scene: str) -> frozenset[str]:
    return frozenset(
        _index_concepts_by_art()[tag]
        for tag in _get_scene_tags(scene)
        if tag in _index_concepts_by_art()
    )


@cache
def _index_concepts_by_art() -> dict[str, str]:
    """Map each single-layer scene to the concept that it depicts."""
    return {
        _normalize_art_name(scene): concept
        for concept, record in _index_concepts().items()
        for scene in record.scenes
        if " " not in scene
    }
