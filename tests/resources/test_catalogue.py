import re
import unicodedata
from collections import Counter

import pytest

from resources import TEN_WORDS, Snapshot, find_matching_pictures, get_builtin_courses
from resources.builtin import catalogue
from resources.text.answer_matching import ARTICLES, remove_diacritics

COURSES = {course.language: course for course in get_builtin_courses()}
CONCEPTS = [
    name for lesson in catalogue.get_lessons() for name in catalogue.get_lesson_concepts(lesson.id)
]
NON_NOUN_LESSONS = {"colours", "numbers", "day", "moving", "feelings", "opposites", "qualities"}


def test_catalogue_has_300_concepts_in_lessons_of_8_to_12():
    assert len(set(CONCEPTS)) == len(CONCEPTS) == COURSES["es"].size >= 300
    for lesson in catalogue.get_lessons():
        assert 8 <= lesson.size <= 12
        assert lesson.titles.keys() == {"en", "es"}


def test_each_concept_has_three_unique_pictures_and_one_held_out():
    scenes = Counter(p.source for concept in CONCEPTS for p in catalogue.get_pictures(concept))
    assert [scene for scene, uses in scenes.items() if uses > 1] == []
    for concept in CONCEPTS:
        pictures = catalogue.get_pictures(concept)
        assert len(pictures) >= 3
        assert sum(picture.test_only for picture in pictures) == 1


def test_every_catalogue_tag_is_defined():
    tables = catalogue._load_catalogue()
    lessons = {lesson.id for lesson in catalogue.get_lessons()}
    scene_tags = {
        part
        for c in CONCEPTS
        for p in catalogue.get_pictures(c)
        for part in catalogue._get_scene_tags(p.source)
    }
    tags = {*CONCEPTS, *scene_tags, *(f"lesson:{lesson}" for lesson in lessons)}
    assert tables["seen_in"].keys() <= set(CONCEPTS)
    assert {*tables["seen_in_other_lessons"], *tables["seen_in_any_other_lesson"]} <= lessons
    listed = [*tables["seen_in"].values(), *tables["seen_in_other_lessons"].values()]
    assert {tag for row in listed for tag in row} - tags == set()


@pytest.mark.parametrize("language", catalogue.LANGUAGES)
def test_word_list_is_complete_and_normalized(language):
    assert list(catalogue.load_word_list(language)) == CONCEPTS
    for entry in COURSES[language].get_entries(CONCEPTS):
        for text in (entry.word, *entry.synonyms):
            assert text
            assert text == unicodedata.normalize("NFC", text.strip())


@pytest.mark.parametrize("language", ARTICLES)
def test_nouns_and_only_nouns_have_articles(language):
    for entry in COURSES[language].get_entries(CONCEPTS):
        assert bool(entry.article) != (catalogue.get_lesson_id(entry.id) in NON_NOUN_LESSONS), (
            entry.label
        )
        if language == "de":
            assert entry.word[0].isupper() == bool(entry.article)


def test_kanji_have_a_reading_in_kana():
    for entry in COURSES["ja"].get_entries(CONCEPTS):
        assert re.fullmatch("[ぁ-ゖァ-ヺー]+", entry.reading or entry.word), entry.word


def test_chinese_has_a_pinyin_syllable_for_each_character():
    for entry in COURSES["zh"].get_entries(CONCEPTS):
        assert entry.reading != remove_diacritics(entry.reading), "tones are marked"
        syllables = re.findall("[aeiou]+", remove_diacritics(entry.reading))
        assert len(syllables) == len(entry.word), entry.word


def test_arabic_words_have_vowel_diacritics():
    for entry in COURSES["ar"].get_entries(CONCEPTS):
        assert re.search("[\u064b-\u0652]", entry.word), entry.word


def test_ten_word_course_matches_the_paper_and_has_multi_concept_pictures():
    snapshot = Snapshot.from_lesson(COURSES[""], TEN_WORDS)
    assert {entry.word: entry.get_meaning() for entry in snapshot.entries} == {
        "duzetuzi": "man", "fota": "woman", "nokidono": "boy", "mininami": "girl",
        "pipesu": "dog", "mekizo": "cat", "xisaxepe": "bird", "botazi": "rabbit",
        "koto": "to eat", "notesabi": "to drink",
    }  # fmt: skip
    table = snapshot.create_lesson().pictures
    assert min(Counter(table.argmax(axis=1)).values()) >= 5
    girl, drink = ([entry.id for entry in snapshot.entries].index(c) for c in ("girl", "drink"))
    assert ((table[:, girl] > 0.25) & (table[:, drink] > 0.25)).any()


@pytest.mark.parametrize(
    ("meaning", "language", "concept"),
    [
        ("A Dog", "", "dog"),
        ("to jog, to run", "en", "run"),
        ("drink", "en", "drink"),
        ("truck", "", "lorry"),
        ("el pie", "es", "foot"),
        ("pie", "en", None),
        ("watch", "en", "watch"),
        ("to watch", "en", None),
        ("to look, to watch", "en", None),
        ("", "", None),
    ],
)
def test_pictures_are_matched_to_a_meaning(meaning, language, concept):
    subjects = {picture.subject for picture in find_matching_pictures(meaning, language)}
    assert subjects == {concept} - {None}
