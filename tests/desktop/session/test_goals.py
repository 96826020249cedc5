"""Exercise types, audio fallback and cues for each goal."""

from dataclasses import replace

import pytest

from desktop.session.view_states import CueState, QuestionState, ResultState
from tests.support.session_driver import ConstantCamera


def collect_exercise_types(screens, is_test):
    return {
        screen.exercise_type
        for screen in screens
        if isinstance(screen, QuestionState) and bool(screen.question_count) == is_test
    }


@pytest.mark.parametrize("goal", ["recognise", "spell", "hear"])
def test_exercise_types_match_goal(session_driver, goal):
    session_driver.update_settings(goal=goal)
    session_driver.start_session(can_speak=True)
    screens = session_driver.run_until(ResultState)
    assert collect_exercise_types(screens, is_test=True) == {goal}
    assert {goal} <= collect_exercise_types(screens, is_test=False) <= {goal, "recognise"}


@pytest.mark.parametrize(("muted", "can_speak"), [(True, True), (False, False)])
def test_listening_questions_require_audio(session_driver, muted, can_speak):
    session_driver.update_settings(goal="hear", muted=muted)
    session_driver.start_session(can_speak=can_speak)
    session_driver.finish_session()
    assert {event["form"] for event in session_driver.load_events()} == {None, "recognise"}


def test_muting_applies_fallback_to_current_question(session_driver):
    session_driver.update_settings(goal="hear")
    runner = session_driver.start_session(can_speak=True)
    session_driver.enter_test()
    listening_question = runner.screen
    session_driver.view_screen()
    runner.set_sound_enabled(False)
    assert runner.screen == replace(listening_question, exercise_type="recognise")
    assert collect_exercise_types(session_driver.run_until(ResultState), is_test=True) == {
        "recognise"
    }


def test_muted_listening_lesson_can_be_passed(session_driver):
    session_driver.update_settings(goal="hear")
    session_driver.start_session(can_speak=True).set_sound_enabled(False)
    assert session_driver.finish_session().outcome == "passed"
    assert "hear" not in {event["form"] for event in session_driver.load_events()}


@pytest.mark.parametrize("cues", [True, False])
def test_cues_are_silent_when_muted_and_can_be_disabled(session_driver, cues):
    session_driver.update_settings(cues=cues, muted=True, minutes=8)
    session_driver.start_session(camera=ConstantCamera(0.01))
    cue_states = [
        screen
        for screen in session_driver.run_until(ResultState, wrong=lambda _: True)
        if isinstance(screen, CueState)
    ]
    assert bool(cue_states) == cues and not any(cue_state.is_audible for cue_state in cue_states)
