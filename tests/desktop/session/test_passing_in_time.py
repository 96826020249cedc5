"""A learner who makes no errors passes within the default time limit."""

import random
from itertools import product

import pytest

from desktop.features.lesson.preference_editor import PreferenceEditor
from desktop.session.config import SessionConfig
from desktop.session.view_states import FeedbackState, QuestionState, ResultState
from teacher.core.actions import FORMS
from tests.support.session_driver import ConstantCamera, SessionDriver

PREFERENCES = (None, "questions", "typing")
"""Each element of `PREFERENCES` is a preference feature whose weight a test sets to -1, or None to
set no preference."""


def take_lesson(driver, choice_seconds, typing_seconds, rng):
    """Answer every question in `driver` correctly until the result screen appears. Response times
    are based on `choice_seconds` or, for typed answers, `typing_seconds`.
    """
    while not isinstance(screen := driver.runner.screen, ResultState):
        is_typed = isinstance(screen, QuestionState) and screen.exercise_type == "spell"
        seconds = typing_seconds if is_typed else choice_seconds
        driver.view_screen(
            1 if isinstance(screen, FeedbackState) else seconds * rng.uniform(0.85, 1.15)
        )
        driver.submit_response()


@pytest.fixture
def session_driver():
    driver = SessionDriver()
    with driver.services:
        yield driver


def start_lesson(driver, goal, forms=None, preference=None, engagement=None):
    if preference:
        editor = PreferenceEditor(driver.services.profiles, driver.profile)
        editor.set_weight(preference, -1)
        driver.profile = editor.profile
    camera = ConstantCamera(engagement) if engagement else None
    driver.start_session(
        camera=camera, config=SessionConfig(goal=goal, forms=forms), can_speak=True
    )


@pytest.mark.parametrize(("seed", "case"), list(enumerate(product(FORMS, PREFERENCES))), ids=str)
def test_slow_typist_without_errors_passes(session_driver, seed, case):
    rng, (goal, preference) = random.Random(seed), case
    start_lesson(session_driver, goal, preference=preference, engagement=(None, 0.85)[seed % 2])
    take_lesson(session_driver, rng.uniform(1.5, 4), rng.uniform(4, 8), rng)
    assert session_driver.runner.screen.outcome == "passed"


@pytest.mark.parametrize("forms", [(), ("recognise",), ("hear", "spell")], ids=str)
def test_a_spelling_test_is_reached_with_restricted_forms(session_driver, forms):
    start_lesson(session_driver, "spell", forms)
    take_lesson(session_driver, 2, 8, random.Random(0))
    assert session_driver.runner.screen.outcome == "passed"
