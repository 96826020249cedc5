"""Grading typed answers, and comparing words and meanings."""

import re
import unicodedata
from collections.abc import Iterator

from resources.model import Entry
from resources.text.romanization import is_numbered_pinyin, is_romaji
from resources.text.senses import BRACKETED, has_clause_comma, split_senses

# `ARTICLES` maps each language code to its definite articles, and each definite article to the
# indefinite articles of the same gender and number.
ARTICLES: dict[str, dict[str, tuple[str, ...]]] = {
    "de": {"der": ("ein",), "die": ("eine",), "das": ("ein",)},
    "es": {"el": ("un",), "la": ("una",), "los": ("unos",), "las": ("unas",)},
    "fr": {"le": ("un",), "la": ("une",), "l'": (), "les": ("des",)},
    "it": {"il": ("un",), "lo": ("uno",), "la": ("una",), "l'": (), "i": (), "gli": (), "le": ()},
    "nl": {"de": ("een",), "het": ("een",)},
    "pt": {"o": ("um",), "a": ("uma",), "os": ("uns",), "as": ("umas",)},
}

_ENGLISH_PREFIX = re.compile(r"^(?:to|the|an?) (?=\w)")
_KATAKANA_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
# `_VARIANTS` deletes the Arabic tatweel (a typographic elongation) and maps variant characters,
# such as curly apostrophes, to one canonical form.
_VARIANTS = str.maketrans({"ـ": "", "œ": "oe"}) | str.maketrans("’‘ʼ‐-şţکی", "'''  șțكي")
# `_INNER_PUNCTUATION` matches sentence punctuation, except a comma or period between two digits.
_INNER_PUNCTUATION = re.compile(r"(?<!\d)[,.]|[,.](?!\d)|[!?¡¿…،؟、。]")
# `_PLURAL_NOTE`, `_SLASH_ALTERNATIVES` and `_STRESS` match dictionary notation for plurals ("der
# Hund, -e"), variants ("alto/a") and stress ("молоко́"), respectively.
_PLURAL_NOTE = re.compile(r",\s*[-–¨][^,]*$")
_SLASH_ALTERNATIVES = re.compile(r"([^\W\d]+)/-?([^\W\d]+)")
_STRESS = re.compile("(?<=[аеёиоуыэюяіїє])\u0301", re.IGNORECASE)
# The dakuten and handakuten in `_KANA_VOICING` change a kana's consonant, so they are required even
# if `diacritics_optional` is true.
_KANA_VOICING = "\u3099\u309a"


def normalize_word(text: str, language: str = "") -> str:
    """Normalise the case, Unicode form, whitespace and surrounding punctuation of `text`.

    If `language` is "tr" or "az", "I" is lower-cased to the dotless "ı". Stored concept keys are
    derived from the result, so the normalisation must not change.
    """
    text = unicodedata.normalize("NFKC", text).replace("İ", "i")
    if language in ("tr", "az"):
        text = text.replace("I", "ı")
    text = text.casefold().translate(_VARIANTS)
    visible = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    spaced = " ".join(visible.split()).replace("' ", "'")
    return unicodedata.normalize("NFC", spaced.strip(" .!?¡¿。؟…~〜") or spaced)


def get_concept_key(meaning: str) -> str:
    """Return the comparison key of `meaning`, which is equal for "To Drink" and "drink"."""
    return _ENGLISH_PREFIX.sub("", normalize_word(meaning))


def get_senses(meaning: str, word: str = "") -> set[str]:
    """Split `meaning`, the definition of `word`, into senses and return the concept key of each."""
    return {_remove_punctuation(get_concept_key(part)) for part in split_senses(meaning, word)} - {
        ""
    }


def has_shared_sense(first: Entry, second: Entry) -> bool:
    """Return whether `first` and `second` share a sense in every language that both have.

    One language is not enough: English "orange" is both a fruit and a colour.
    """
    languages = first.meanings.keys() & second.meanings.keys() or {"en"}
    return all(
        get_senses(first.get_meaning(code), first.word)
        & get_senses(second.get_meaning(code), second.word)
        for code in languages
    )


def is_correct_answer(
    entry: Entry, typed: str, *, language: str = "", diacritics_optional: bool = False
) -> bool:
    """Return whether `typed` is the word, a synonym or the reading of `entry` in `language`.

    A reading may be in kana or Latin letters. The article may be omitted, as may diacritics if
    `diacritics_optional`, but an incorrect article or diacritic is rejected.
    """
    language = re.split("[-_]", language)[0]
    answer = _remove_punctuation(normalize_word(typed, language))
    if not answer:
        return False
    if language == "en":
        answer = _ENGLISH_PREFIX.sub("", answer)
    is_equal = _is_equal_with_optional_diacritics if diacritics_optional else str.__eq__
    spellings = [
        _convert_to_hiragana(spelling) for spelling in _iter_accepted_spellings(entry, language)
    ]
    if any(is_equal(_convert_to_hiragana(answer), spelling) for spelling in spellings):
        return True
    typed_reading = _normalize_reading(answer)
    # If `entry.word` is a phrase with a comma, the commas in `entry.reading` are punctuation, so
    # only semicolons separate alternative readings.
    parts = (
        entry.reading.split(";") if has_clause_comma(entry.word) else split_senses(entry.reading)
    )
    readings = [
        _normalize_reading(_remove_punctuation(normalize_word(part)))
        for part in (entry.reading, *parts)
        if part
    ]
    if language == "zh":
        # Pinyin input methods use v for ü.
        typed_reading = re.sub("v|u:", "ü", typed_reading)
    if language == "ja" and any(is_romaji(typed_reading, kana) for kana in spellings + readings):
        return True
    return any(
        is_equal(typed_reading, reading) or is_numbered_pinyin(typed_reading, reading)
        for reading in readings
    )


def get_spelling_keys(entry: Entry, language: str) -> set[str]:
    """Return the keys of the accepted spellings of `entry` in `language`, for matching entries."""
    keys = {
        _convert_to_hiragana(spelling) for spelling in _iter_accepted_spellings(entry, language)
    }
    return set(map(remove_diacritics, keys)) if language == "ar" else keys


def remove_diacritics(text: str) -> str:
    """Return `text` without accents, vowel signs and tone marks."""
    return "".join(letter for letter, _ in _split_diacritics(text))


def _iter_accepted_spellings(entry: Entry, language: str) -> Iterator[str]:
    for written in (entry.word, entry.label, *entry.synonyms):
        for variant in _expand_variants(written):
            spelling = _remove_punctuation(normalize_word(variant, language))
            yield _ENGLISH_PREFIX.sub("", spelling) if language == "en" else spelling
            if language == "ar":
                yield f"ال{spelling}"
            for definite, indefinites in ARTICLES.get(language, {}).items():
                prefix = definite if definite.endswith("'") else f"{definite} "
                if spelling.startswith(prefix):
                    noun = spelling.removeprefix(prefix)
                    yield noun
                    yield from (f"{article} {noun}" for article in indefinites)


def _expand_variants(written: str) -> set[str]:
    stripped = _PLURAL_NOTE.sub("", _STRESS.sub("", written))
    # Russian commonly writes ё as е.
    variants = {written, stripped, stripped.replace("ё", "е")}
    variants |= {BRACKETED.sub("", variant) for variant in variants} | {
        re.sub("[()]", "", variant) for variant in variants
    }
    return variants | {
        _SLASH_ALTERNATIVES.sub(replacement, variant)
        for variant in variants
        for replacement in (r"\1", _expand_second_alternative)
    }


def _expand_second_alternative(match: re.Match[str]) -> str:
    """Return the second alternative of `match`: "la" for "el/la", "alta" for "alto/a"."""
    first, second = match.groups()
    if len(second) >= len(first) - 1:
        return second
    return (re.sub("os?$", "", first) if second[0] == "a" else first) + second


def _remove_punctuation(text: str) -> str:
    return " ".join(_INNER_PUNCTUATION.sub(" ", text).split()) or text


def _convert_to_hiragana(text: str) -> str:
    return text.translate(_KATAKANA_TO_HIRAGANA)


def _normalize_reading(reading: str) -> str:
    return re.sub("[ '・]", "", _convert_to_hiragana(reading))


def _split_diacritics(text: str) -> list[tuple[str, set[str]]]:
    letters: list[tuple[str, set[str]]] = []
    for character in unicodedata.normalize("NFD", text):
        if letters and unicodedata.category(character) == "Mn" and character not in _KANA_VOICING:
            letters[-1][1].add(character)
        else:
            letters.append((character, set()))
    return letters


def _is_equal_with_optional_diacritics(first: str, second: str) -> bool:
    # Either `first` or `second` may omit diacritics, because the learner may type vowel marks that
    # the course's spelling lacks.
    return remove_diacritics(first) == remove_diacritics(second) and all(
        first_diacritics <= second_diacritics or second_diacritics <= first_diacritics
        for (_, first_diacritics), (_, second_diacritics) in zip(
            _split_diacritics(first), _split_diacritics(second), strict=True
        )
    )
