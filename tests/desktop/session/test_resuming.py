"""Resuming interrupted sessions, and the time limit."""

import random

import pytest

from desktop.session.view_states import QuestionState, ResultState, TeachState
from tests.support.session_driver import SECONDS_PER_DAY, ConstantCamera


@pytest.mark.parametrize("step_count", [1, 12, 25])
def test_resume_restores_beliefs_and_screen(session_driver, step_count):
    session_driver.start_session(camera=ConstantCamera())
    rng = random.Random(0)
    for _ in range(step_count):
        session_driver.run_step(rng.random() < 0.7)
    session_driver.run_until((TeachState, QuestionState))
    before = session_driver.runner
    session_driver.clock.advance(60)
    after = session_driver.start_session()
    assert (after.screen, after.beliefs) == (before.screen, before.beliefs)
    session_driver.run_step()
    annotation, event = session_driver.load_events()[-2:]
    assert (annotation["kind"], event["gap_seconds"]) == ("resume", 60)
    assert session_driver.load_outcomes() == [None]


def test_a_test_resumes_at_the_same_question(session_driver):
    session_driver.start_session()
    session_driver.enter_test(answer_count=4)
    question = session_driver.runner.screen
    assert session_driver.start_session().screen == question and question.number == 5
    assert session_driver.finish_session().score.correct_count == 10


def test_session_after_timeout_inherits_recall_estimates(session_driver):
    session_driver.update_settings(minutes=1)
    session_driver.start_session()
    taught = {
        screen.word
        for screen in session_driver.run_until(ResultState)
        if isinstance(screen, TeachState)
    }
    result = session_driver.runner.screen
    assert result.outcome == "time_up" and 60 <= result.seconds <= 66
    assert (
        set(result.learned_words) <= taught
        and len(result.learned_words + result.unlearned_words) == 10
    )
    session_driver.clock.advance(SECONDS_PER_DAY)
    probabilities = dict(session_driver.start_session().beliefs.words)
    assert max(probabilities[word] for word in taught) > 0.4
    assert (
        session_driver.load_outcomes() == ["time_up", None]
        and session_driver.count_rows("cards") == 0
    )


def test_started_test_continues_past_time_limit(session_driver):
    session_driver.start_session()
    session_driver.enter_test()
    session_driver.view_screen(3600)
    assert session_driver.finish_session().outcome == "passed"


def test_long_break_resets_time_limit(session_driver):
    session_driver.update_settings(minutes=1)
    session_driver.start_session()
    session_driver.view_screen(55)
    session_driver.submit_response()
    session_driver.clock.advance(SECONDS_PER_DAY)
    session_driver.start_session()
    assert session_driver.finish_session().seconds >= 115
