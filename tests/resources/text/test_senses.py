"""Tests of splitting a translation into senses: a comma-separated list has several senses, but a
single phrase that contains a comma has one.
"""

import pytest

from resources import Snapshot, is_correct_answer
from resources.library import Library
from resources.library.draft import make_entry
from resources.library.importing import prepare_import, suggest_pictures
from resources.text.answer_matching import get_senses


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("Ja, danke", "Yes, thank you"),
        ("ja, bitte", "yes, please"),
        ("non merci", "no, thank you"),
        ("Nein, danke", "No, gracias"),
        ("Wasser, bitte", "water, please"),
        ("Guten Morgen, Anna", "Good morning, Anna"),
        ("ich glaube, es regnet", "I think, it is raining"),
        ("Si llueve me quedo", "If it rains, I stay."),
        ("はい、どうぞ", "Yes, here you are"),
        ("你好，老师", "hello, teacher"),
        ("雨なら行きません", "If it rains, I won't go."),
        ("zweitausend", "2,000"),
        ("ein Viertel", "1/4"),
        ("trinkt", "he/she/it drinks"),
        ("tall", "alto/a"),
        ("student", "el/la estudiante"),
        ("忙しい", "busy (people, days)"),
    ],
)
def test_phrase_has_one_sense(word, meaning):
    assert len(get_senses(meaning, word)) == 1


@pytest.mark.parametrize(
    ("word", "meaning", "expected"),
    [
        ("groß", "big, large", "big|large"),
        ("groß", "Big, large.", "big|large"),
        ("groß, riesig", "big, huge", "big|huge"),
        ("groß", "big/large", "big|large"),
        ("bitte", "please, you're welcome!", "please|you're welcome"),
        ("por favor", "please, kindly", "please|kindly"),
        ("いいえ", "no, not at all", "no|not at all"),
        ("ああ", "Ah!, Oh!", "ah|oh"),
        ("午後", "afternoon, P.M.", "afternoon|p m"),
        ("das Kino, -s", "movie theater, cinema", "movie theater|cinema"),
        ("das Kino, die Kinos", "movie theater, cinema", "movie theater|cinema"),
        ("der Arzt, die Ärzte", "medical doctor, physician", "medical doctor|physician"),
        ("gehen, ging, gegangen", "to go, to walk", "go|walk"),
        ("o", "he/she", "he|she"),
        ("Nein, danke", "No, thank you; no, thanks", "no thank you|no thanks"),
    ],
)
def test_list_is_split_into_senses(word, meaning, expected):
    assert get_senses(meaning, word) == set(expected.split("|"))


def import_rows(tmp_path, *rows):
    (path := tmp_path / "a.tsv").write_text("\n".join(["German\tEnglish", *rows]), "utf-8")
    return prepare_import([path]).draft


PHRASES = ("Ja, danke\tYes, thank you", "Nein, danke\tNo, thank you")


def test_phrases_sharing_a_clause_are_distinct_concepts(tmp_path):
    assert Library(tmp_path).save_course(import_rows(tmp_path, *PHRASES)).size == 2


def test_another_word_is_accepted_only_with_a_shared_sense(tmp_path):
    draft = import_rows(tmp_path, *PHRASES, "danke\tthank you", "groß\tbig, large", "riesig\tlarge")
    course = Library(tmp_path).save_course(draft)
    snapshot = Snapshot.from_lesson(course, course.lessons[0].id)
    typed = ("ja danke", "Nein, danke", "danke")
    assert [snapshot.find_typed_concept(0, answer) for answer in typed] == [0, 1, 2]
    assert snapshot.find_typed_concept(3, "riesig") == 3


def test_phrase_gets_no_picture_suggestion_for_one_clause(tmp_path):
    draft = import_rows(tmp_path, "Wasser, bitte\tWater, please", "Hund\tdog, hound")
    assert [item.entry.word for item in suggest_pictures(draft)] == ["Hund"]


def test_one_clause_of_a_reading_is_rejected():
    phrase = make_entry("id", "はい、お願いします", "yes, please", "はい、おねがいします")
    assert is_correct_answer(phrase, "hai onegaishimasu", language="ja")
    assert not is_correct_answer(phrase, "はい", language="ja")
    assert is_correct_answer(make_entry("id", "四", "four", "し、よん"), "よん", language="ja")
