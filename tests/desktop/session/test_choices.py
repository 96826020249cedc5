"""In a course that mixes pictures and text cards, whether a choice is a picture or text never
reveals the correct answer.
"""

import pytest

from desktop.session.config import SessionConfig
from desktop.session.replay import replay_session
from desktop.session.view_states import QuestionState, ResultState
from resources.library.draft import Draft, DraftItem, DraftLesson, make_entry

MEANINGS = ["dog", "apple", "car", "book", "key", "moon", "hat", "guitar", "chair", "pencil"]


def collect_questions(session_driver, picture_count, **config_fields):
    lesson = DraftLesson("l0", "Part 0")
    items = [
        DraftItem(make_entry(f"w{index}", f"palabra{index}", meaning, ""), lesson)
        for index, meaning in enumerate(MEANINGS)
    ]
    draft = Draft("list-0123abcd", "List", "es", items=items)
    for item in items[:picture_count]:
        draft.add_pictures(item, draft.find_catalogue_pictures(item))
    session_driver.course = session_driver.services.courses.library.save_course(draft)
    runner, questions = session_driver.start_session(config=SessionConfig(**config_fields)), []
    while not isinstance(screen := runner.screen, ResultState):
        if isinstance(screen, QuestionState):
            questions.append((screen, screen.pictures[runner.question.correct_index]))
        session_driver.run_step()
    assert screen.outcome == "passed" and {
        bool(question.question_count) for question, _ in questions
    } == {True, False}
    assert (
        max(step.max_difference[0] for step in replay_session(session_driver.store, runner.session))
        < 0.001
    )
    return questions


@pytest.mark.parametrize(
    ("picture_count", "teacher"), [(1, "keenly"), (9, "keenly"), (5, "flashcards")]
)
def test_choices_are_all_pictures_or_all_text(session_driver, picture_count, teacher):
    for question, correct_picture in collect_questions(
        session_driver, picture_count, teacher=teacher
    ):
        assert len({picture.kind for picture in question.pictures}) == 1
        assert len(set(question.pictures)) == len(question.pictures)
        assert (
            correct_picture.kind == "art"
            or correct_picture.source == question.word.entry.get_meaning()
        )


def test_choices_match_word_kind_when_enough_distractors_exist(session_driver):
    for question, _ in collect_questions(session_driver, 5):
        assert {picture.kind for picture in question.pictures} == {question.word.picture.kind}
