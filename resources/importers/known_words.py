"""Inferring a list's language and missing meanings from the built-in courses."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from resources import Entry, get_builtin_courses, get_concept_key
from resources.importers.wordlist import ImportedWord, ImportOptions, WordList, sanitize_text

# `_SCRIPTS` maps a language code to a regular expression for its script and the fraction of words
# that must match. "ja" precedes "zh", because Japanese also uses Han characters.
_SCRIPTS = {
    "ja": (r"[\u3040-\u30ff]", 0.1),
    "zh": (r"[\u3400-\u9fff]", 0.8),
    "ko": (r"[\uac00-\ud7af]", 0.8),
    "el": (r"[\u0370-\u03ff]", 0.8),
    "he": (r"[\u05d0-\u05ea]", 0.8),
    "th": (r"[\u0e01-\u0e5b]", 0.8),
}


@cache
def _load_vocabularies() -> dict[str, dict[str, Entry]]:
    return {
        course.language: {
            spelling.casefold(): entry
            for lesson in course.lessons
            for entry in course.get_lesson_entries(lesson.id)
            for spelling in (entry.word, entry.label)
        }
        for course in get_builtin_courses()
        if course.language
    }


def _count_vocabulary_matches(texts: Sequence[str]) -> Counter[str]:
    spellings = {text.casefold() for text in texts}
    return Counter(
        {
            code: len(spellings & vocabulary.keys())
            for code, vocabulary in _load_vocabularies().items()
        }
    )


def guess_language(words: Sequence[ImportedWord]) -> str:
    """Return the language code of `words`, or "" if it is uncertain. An incorrect code would select
    the wrong text-to-speech voice.
    """
    sample = words[:2000]
    for language, (script, min_fraction) in _SCRIPTS.items():
        letter = re.compile(script)
        if sum(
            bool(letter.search(word.text + word.reading)) for word in sample
        ) > min_fraction * len(sample):
            return language
    (best, best_count), (_, second_count) = _count_vocabulary_matches(
        [word.text for word in sample]
    ).most_common(2)
    return best if best_count >= max(2, 2 * second_count, len(sample) / 100) else ""


def guess_meaning_language(words: Sequence[ImportedWord], options: ImportOptions) -> str:
    """Return the language code of the meanings of `words`, preferring `options.native_language` in
    a tie.

    The language determines which pictures are suggested: "pie" is a pastry in English and a foot in
    Spanish.
    """
    matches = _count_vocabulary_matches([get_concept_key(word.meaning) for word in words[:2000]])
    return max(
        matches, key=lambda code: (matches[code], code == options.native_language, code == "en")
    )


def fill_catalogue_meanings(
    words: Sequence[ImportedWord], word_list: WordList, native_language: str
) -> None:
    """Set the meaning, in `native_language`, of each of `words` that is in the catalogue, and set
    its `uses_catalogue_pictures`. Also sets `word_list.language` if any word is found.
    """
    matches = _count_vocabulary_matches([sanitize_text(word.text) for word in words])
    language = word_list.language or max(matches, key=matches.__getitem__)
    vocabulary = _load_vocabularies().get(language, {})
    for word in words:
        if entry := vocabulary.get(sanitize_text(word.text).casefold()):
            word.meaning, word.uses_catalogue_pictures = entry.get_meaning(native_language), True
            word.reading = word.reading or entry.reading
            word_list.language = language
