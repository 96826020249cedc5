"""Compare the catalogue's word lists with Unicode CLDR's names for emoji and numbers."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from resources import is_correct_answer
from resources.art.scene import parse_scene
from resources.builtin import catalogue
from resources.text.answer_matching import normalize_word, remove_diacritics

CLDR = Path("/usr/share/unicode/cldr/common")
pytestmark = pytest.mark.skipif(not CLDR.is_dir(), reason="needs Debian's unicode-cldr-core")

# `UNNAMED_LESSONS` and `UNNAMED` list the lessons and concepts that are skipped because Unicode
# CLDR has no emoji name for them.
UNNAMED_LESSONS = {"day", "moving", "feelings", "opposites", "qualities"}
UNNAMED = {
    *("mother", "father", "grandmother", "grandfather", "pink", "grey", "soup", "head", "hair"),
    *("arm", "table", "cup", "pot", "fridge", "paper", "river", "forest"),
}
# `EMOJI_BY_CONCEPT` gives the emoji to look up in Unicode CLDR for each concept whose pictures
# contain no emoji.
EMOJI_BY_CONCEPT = {
    "man": "👨", "woman": "👩", "boy": "👦", "girl": "👧", "family": "👪", "red": "🟥",
    "blue": "🟦", "green": "🟩", "yellow": "🟨", "orange-colour": "🟧", "purple": "🟪",
    "brown": "🟫", "black": "⬛", "white": "⬜", "lamp": "🛋", "plate": "🍽", "fork": "🍴",
    "glass": "🥛", "bottle": "🍾", "bridge": "🌉", "shop": "🏪", "milk": "🥛",
}  # fmt: skip
# `DIFFERENCES` gives, by language and concept, the Unicode CLDR name in the cases where the
# catalogue deliberately uses a different word.
DIFFERENCES = {
    "en": {"skiing": "ski", "headphones": "headphone", "suitcase": "luggage"},
    "es": {"piano": "teclado musical"},
    "fr": {"coffee": "boisson chaude", "notebook": "bloc-notes à spirale", "chess": "pion d’échec"},
    "de": {"squirrel": "Streifenhörnchen", "skiing": "Ski", "piano": "Klaviatur"},
    "it": {"lightning": "fulmini", "flag": "bandierina rossa"},
    "pt": {"hedgehog": "porco-espinho"},
    "nl": {"toilet-paper": "wc-rol", "skiing": "ski", "suitcase": "bagage"},
    "ja": {"shop": "コンビニ", "box": "小包"},
    "zh": {"milk": "奶", "plate": "盘", "fork": "叉", "glass": "杯"},
    "ar": {
        "woman": "سيدة", "apple": "تفاح أحمر", "water": "مياه صالحة للشرب", "biscuit": "كعكة",
        "chopsticks": "عيدان للأكل", "hedgehog": "قنفد", "rainbow": "ألوان الطيف", "fire": "حريق",
        "light-bulb": "لمبة مضيئة", "plug": "فيشة كهرباء", "suitcase": "حقائب السفر",
    },
}  # fmt: skip


def normalize_name(text):
    return remove_diacritics(normalize_word(text))


def load_emoji_names(language):
    names = {}
    for directory in ("annotations", "annotationsDerived"):
        for annotation in ElementTree.parse(CLDR / directory / f"{language}.xml").iter(
            "annotation"
        ):
            names.setdefault(annotation.get("cp"), set()).update(annotation.text.split(" | "))
    return names


def iter_concept_emoji(concept):
    """Yield the largest emoji in each scene of `concept`."""
    if concept in EMOJI_BY_CONCEPT:
        yield EMOJI_BY_CONCEPT[concept]
        return
    for picture in catalogue.get_pictures(concept):
        if emoji := [layer for layer in parse_scene(picture.source) if not layer.name.isascii()]:
            yield re.sub("o:|\ufe0f", "", max(emoji, key=lambda layer: layer.size).name)


def list_named_concepts():
    return [
        concept
        for lesson in catalogue.get_lessons()
        if lesson.id not in {*UNNAMED_LESSONS, "numbers"}
        for concept in catalogue.get_lesson_concepts(lesson.id)
        if concept not in UNNAMED
    ]


@pytest.mark.parametrize("language", catalogue.LANGUAGES)
def test_words_match_cldr_emoji_names(language):
    names, differing = load_emoji_names(language), {}
    for concept in list_named_concepts():
        entry = catalogue.create_entry(concept, language)
        cldr_names = {
            name for emoji in iter_concept_emoji(concept) for name in names.get(emoji, ())
        }
        assert cldr_names, f"CLDR has no name for {concept}"
        if not any(
            normalize_name(entry.word) in normalize_name(name)
            or is_correct_answer(entry, name, language=language, diacritics_optional=True)
            for name in cldr_names
        ):
            differing[concept] = cldr_names
    expected = DIFFERENCES.get(language, {})
    assert differing.keys() == expected.keys(), differing
    assert all(name in differing[concept] for concept, name in expected.items())


@pytest.mark.parametrize("language", catalogue.LANGUAGES)
def test_number_words_match_cldr_spellings(language):
    rules = list(ElementTree.parse(CLDR / "rbnf" / f"{language}.xml").iter("rbnfrule"))
    for number, concept in enumerate(catalogue.get_lesson_concepts("numbers"), start=1):
        texts = (rule.text for rule in rules if rule.get("value") == str(number))
        spellings = {normalize_name(re.split(r"[;\[]", text)[0]) for text in texts}
        assert normalize_name(catalogue.create_entry(concept, language).word) in spellings
