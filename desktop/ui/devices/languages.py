"""Matches the language tags of system voices to a course's language."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QLocale

# `_PREFERRED_REGIONS` maps "en" to "gb", because the English course uses British English and Qt's
# default territory for English is the United States.
_PREFERRED_REGIONS = {"en": "gb"}
# A "zh" tag with one of `_CANTONESE_SUBTAGS` denotes Cantonese. Windows and macOS tag their
# Cantonese voices zh-HK, and older eSpeak versions use zh-yue.
_CANTONESE_SUBTAGS = {"hk", "mo", "yue"}


def _split_tag(tag: str) -> list[str]:
    return re.split(r"[-_]", tag.lower())


def get_language_code(tag: str) -> str:
    """Return the canonical code of the language spoken under `tag`, where "zh" is Mandarin."""
    primary, *subtags = _split_tag(tag)
    if primary == "cmn":
        return "zh"
    if primary == "zh" and _CANTONESE_SUBTAGS.intersection(subtags):
        return "yue"
    language = QLocale(primary).language()
    return primary if language == QLocale.Language.C else QLocale.languageToCode(language)


def select_voice_tag(voice_tags: Iterable[str], language: str) -> str | None:
    """Return the tag in `voice_tags` that best matches `language`, or None if none matches.

    Tags with the language's preferred region or a "pinyin" subtag rank first. Among tags of equal
    rank, the one with the fewest subtags is selected.
    """
    code = get_language_code(language)
    default_region = QLocale.territoryToCode(QLocale(language).territory()).lower()
    region = _PREFERRED_REGIONS.get(language, default_region)

    def rank_tag(tag: str) -> tuple[bool, int]:
        subtags = _split_tag(tag)[1:]
        # Prefer a tag with the "pinyin" subtag, because the plain "cmn" voice of eSpeak 1.51
        # pronounces tone numbers in English: it reads 爸爸 as "ba four ba four".
        return region not in subtags and "pinyin" not in subtags, len(subtags)

    matching_tags = (tag for tag in voice_tags if code and get_language_code(tag) == code)
    return min(matching_tags, key=rank_tag, default=None)
