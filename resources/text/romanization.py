"""Matching romaji and numbered pinyin, which learners type without an input method."""

import re
import unicodedata

_PINYIN_TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_HIRAGANA = re.compile("[ぁ-ゖー]+")
# `_ROMAJI_RULES` are applied in order to reduce Hepburn and Kunrei romanisations to one canonical
# spelling, in which long vowels are doubled.
_ROMAJI_RULES = [
    (re.compile(pattern), spelling)
    for pattern, spelling in [
        ("([aeiou])[\u0304\u0302ー]", r"\1\1"),
        ("ou", "oo"),
        ("ei", "ee"),
        ("cch", "tch"),
        ("sh(?=i)", "s"),
        ("ch(?=i)", "t"),
        ("j(?=i)|d(?=u)", "z"),
        ("sh", "sy"),
        ("ch", "ty"),
        ("j", "zy"),
        ("tsu", "tu"),
        ("f", "h"),
        ("wo", "o"),
        ("m(?=[bmp])|nn(?![aeiouy])|nn(?=n)", "n"),
    ]
]


def is_numbered_pinyin(answer: str, reading: str) -> bool:
    """Return whether `answer` ("lü4se4") spells `reading` ("lǜsè").

    The neutral tone is written as 5 or 0, or omitted.
    """
    characters = unicodedata.normalize("NFD", reading)
    tones = [_PINYIN_TONES[character] for character in characters if character in _PINYIN_TONES]
    letters = "".join(character for character in characters if character not in _PINYIN_TONES)
    typed_letters = re.sub("[0-5]", "", unicodedata.normalize("NFD", answer))
    return bool(tones) and (typed_letters, re.findall("[1-4]", answer)) == (letters, tones)


def is_romaji(answer: str, hiragana: str) -> bool:
    """Return whether `answer` ("gyūnyū") spells `hiragana` ("ぎゅうにゅう") in Hepburn/Kunrei."""
    return bool(_HIRAGANA.fullmatch(hiragana)) and _normalize_romaji(answer) == _normalize_romaji(
        _convert_to_romaji(hiragana)
    )


def _convert_to_romaji(hiragana: str) -> str:
    # The Unicode name of a kana contains its romanisation: HIRAGANA LETTER SMALL YA.
    names = (
        kana if kana == "ー" else unicodedata.name(kana).removeprefix("HIRAGANA LETTER ").lower()
        for kana in hiragana
    )
    romaji = re.sub(r"small tu(\w?)", r"\1\1", "".join(names))
    return re.sub("[aeiou]small ", "", re.sub("(?<=[szt])ismall e", "ye", romaji))


def _normalize_romaji(romaji: str) -> str:
    romaji = unicodedata.normalize("NFD", romaji)
    for pattern, spelling in _ROMAJI_RULES:
        romaji = pattern.sub(spelling, romaji)
    return romaji
