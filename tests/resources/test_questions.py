"""Every practice and test question has exactly one correct answer."""

import json
from functools import cache
from itertools import combinations
from random import Random

import pytest

from resources import TEN_WORDS, Snapshot, get_builtin_courses
from resources.art.scene import parse_scene
from resources.builtin import catalogue
from resources.text.answer_matching import normalize_word
from teacher import Ask, Outcome, Teacher, Test

COURSES = {course.language: course for course in get_builtin_courses()}
CONCEPTS = list(catalogue.load_word_list("en"))
# `VISIBLE_CONCEPT_PAIRS` holds the pairs (a, b) for which concept a is visible in every picture of
# concept b.
VISIBLE_CONCEPT_PAIRS = {
    ("bird", "duck"), ("bird", "chicken"), ("bird", "owl"), ("bird", "penguin"), ("fish", "shark"),
    ("man", "father"), ("woman", "mother"), ("man", "family"), ("car", "taxi"), ("tree", "forest"),
    ("bread", "sandwich"), ("meat", "hamburger"), ("cup", "coffee"), ("cloud", "rain"),
    ("sea", "island"), ("happy", "laugh"), ("sad", "cry"), ("eye", "head"), ("foot", "leg"),
    ("shoe", "boot"), ("red", "strawberry"), ("yellow", "banana"), ("big", "elephant"),
    ("slow", "snail"), ("sing", "singer"), ("cook", "chef"), ("swim", "fish"),
    ("bear", "teddy-bear"),
}  # fmt: skip


@cache
def get_spellings(entry):
    return {normalize_word(text) for text in (entry.word, entry.reading, *entry.synonyms) if text}


@cache
def get_art_names(picture):
    return {
        name for layer in parse_scene(picture.source) for name in (layer.name, layer.held) if name
    }


def assert_one_correct_answer(snapshot, word, pictures):
    """Assert that exactly one of `pictures` is a correct answer for `word`. The check uses the
    entries and scenes of `snapshot`, not its table of concept probabilities.
    """
    course = COURSES[snapshot.language]
    asked = course.get_entries(snapshot.entry_ids[word])
    own_sources = {picture.source for entry in asked for picture in entry.pictures}
    offered = [snapshot.pictures[picture] for picture in pictures]
    (correct,) = [p for p in pictures if word in snapshot.concept_probabilities[p]]
    assert snapshot.concept_probabilities[correct][word] >= 0.25
    assert len({picture.source for picture in offered}) == len(pictures)
    owners = {
        picture.source: other
        for entry in snapshot.entries
        for other in course.get_entries([entry.id])
        for picture in other.pictures
    }
    for picture in set(offered) - {snapshot.pictures[correct]}:
        assert not own_sources & {picture.source, *get_art_names(picture)}
        other = owners.get(picture.source)
        for entry in asked if other else ():
            assert not get_spellings(entry) & get_spellings(other)
            assert (entry.id, other.id) not in VISIBLE_CONCEPT_PAIRS


def check_questions_for_every_word(snapshot, seed):
    teacher, rng = Teacher(snapshot.create_lesson(), seed=seed), Random(seed)
    for word in range(snapshot.word_count):
        test = snapshot.create_test_question(word, rng)
        assert len(test.pictures) == 4
        assert snapshot.pictures[test.pictures[test.correct_index]].test_only
        usable = [
            picture for picture, row in enumerate(snapshot.concept_probabilities) if word not in row
        ]
        every_choice = [test.pictures[test.correct_index], *usable]
        for pictures in (teacher.create_check_question(word).pictures, test.pictures, every_choice):
            assert len(pictures) > 1
            assert_one_correct_answer(snapshot, word, pictures)


@pytest.mark.parametrize("language", COURSES)
def test_every_lesson_question_has_one_correct_answer(language):
    for seed, lesson in enumerate(COURSES[language].lessons):
        snapshot = Snapshot.from_lesson(COURSES[language], lesson.id)
        assert snapshot.word_count == lesson.size
        check_questions_for_every_word(snapshot, seed)


@pytest.mark.parametrize("language", catalogue.LANGUAGES)
def test_reviews_of_overlapping_words_have_one_correct_answer(language):
    entries = COURSES[language].get_entries(CONCEPTS)
    spellings = {entry.id: get_spellings(entry) for entry in entries}
    pairs = [(a, b) for a, b in combinations(CONCEPTS, 2) if spellings[a] & spellings[b]]
    pairs += sorted(VISIBLE_CONCEPT_PAIRS)[
        catalogue.LANGUAGES.index(language) :: len(catalogue.LANGUAGES)
    ]
    for seed, pair in enumerate(pairs):
        check_questions_for_every_word(Snapshot.from_entries(COURSES[language], pair), seed)


@pytest.mark.parametrize(("seed", "language"), list(enumerate(catalogue.LANGUAGES)))
def test_teacher_questions_in_mixed_review_have_one_correct_answer(seed, language):
    rng = Random(seed)
    snapshot = Snapshot.from_entries(COURSES[language], rng.sample(CONCEPTS, 12))
    check_questions_for_every_word(snapshot, seed)
    teacher, question_count = Teacher(snapshot.create_lesson(goal="hear"), seed=seed), 0
    while question_count < 15:
        action, answers = teacher.choose(), ()
        if isinstance(action, Ask):
            assert_one_correct_answer(snapshot, action.word, action.pictures)
            answers, question_count = (rng.choice(action.pictures),), question_count + 1
        elif isinstance(action, Test):
            answers = tuple(rng.choices(range(snapshot.word_count), k=snapshot.word_count))
        teacher.observe(action, Outcome(3.0, answers))


def test_a_word_with_two_meanings_is_reviewed_once():
    snapshot = Snapshot.from_entries(COURSES["nl"], ["sofa", "dog", "bank"])
    assert snapshot.entry_ids == (("sofa", "bank"), ("dog",))
    assert snapshot.entries[0].get_meaning() == "sofa; bank"


def test_one_english_meaning_does_not_make_two_words_interchangeable():
    snapshot = Snapshot.from_entries(COURSES["nl"], ["orange", "orange-colour"])
    assert [snapshot.find_typed_concept(0, text) for text in ("sinaasappel", "oranje", "x")] == [
        0,
        1,
        None,
    ]


@pytest.mark.parametrize(
    ("word_count", "required_count"), [(1, 1), (2, 1), (9, 8), (10, 9), (12, 11)]
)
def test_default_pass_mark_is_90_percent_or_one_error(word_count, required_count):
    assert (
        Snapshot.from_entries(COURSES["de"], CONCEPTS[:word_count]).create_lesson().needed
        == required_count
    )


@pytest.mark.parametrize(("language", "lesson"), [("", TEN_WORDS), ("ar", "people")])
def test_snapshot_round_trips_through_json(language, lesson):
    snapshot = Snapshot.from_lesson(COURSES[language], lesson)
    assert Snapshot.from_dict(json.loads(json.dumps(snapshot.to_dict()))) == snapshot
    with pytest.raises(ValueError, match="newer version"):
        Snapshot.from_dict(snapshot.to_dict() | {"version": 99})


def test_review_of_deleted_entries_is_rejected():
    with pytest.raises(ValueError, match="None of these words"):
        Snapshot.from_entries(COURSES["es"], ["unicorn"])
