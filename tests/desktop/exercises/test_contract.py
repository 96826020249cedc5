"""The contract that every registered exercise type must meet."""

import csv
import subprocess
import sys

import pytest

from desktop.exercises.registry import EXERCISE_PACKAGES, load_view_class
from desktop.session.view_states import QuestionState, ResultState
from desktop.ui.exercise_view import QuestionView
from teacher.core.exercise_spec import EXERCISE_SPECS
from tests.support.paths import CHECKOUT

parametrize_exercise_type = pytest.mark.parametrize("exercise_type", EXERCISE_PACKAGES)


def answer_correctly(session_driver):
    """Complete the current screen of `session_driver`, taking the correct response from the
    exercise type's own logic.
    """
    runner = session_driver.runner
    session_driver.view_screen()
    if isinstance(runner.screen, QuestionState):
        question = runner.question
        value = question.values[question.correct_index]
        runner.submit_response(
            runner.exercise_logic.simulate_response(question, runner.snapshot, value)
        )
    else:
        runner.advance_screen()


def advance_to_second_test_question(session_driver, exercise_type):
    session_driver.update_settings(goal=exercise_type)
    session_driver.start_session(can_speak=True)
    for _ in range(500):
        if isinstance(screen := session_driver.runner.screen, QuestionState) and screen.number == 2:
            assert screen.exercise_type == exercise_type
            return screen
        answer_correctly(session_driver)
    pytest.fail("The test did not start within 500 screens.")


def test_registry_and_specs_have_the_same_ids():
    assert EXERCISE_PACKAGES.keys() == EXERCISE_SPECS.keys()


@parametrize_exercise_type
def test_type_with_requirements_has_an_unconditional_fallback(exercise_type):
    spec = EXERCISE_SPECS[exercise_type]
    assert not spec.requires or not EXERCISE_SPECS[spec.fallback_id].requires


@parametrize_exercise_type
def test_view_implements_enter_response(exercise_type):
    view_class = load_view_class(exercise_type)
    assert issubclass(view_class, QuestionView)
    assert view_class.enter_response is not QuestionView.enter_response


def test_logic_modules_do_not_import_qt():
    imports = "".join(f"import {package}.logic; " for package in EXERCISE_PACKAGES.values())
    code = f"{imports}import sys; assert 'PySide6' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, check=True)


@parametrize_exercise_type
def test_invalid_response_is_ignored_and_none_is_incorrect(session_driver, exercise_type):
    question = advance_to_second_test_question(session_driver, exercise_type)
    session_driver.view_screen()
    for response in (-1, 99, " "):
        session_driver.runner.submit_response(response)
    assert session_driver.runner.screen is question
    session_driver.runner.submit_response(None)
    event = session_driver.load_events()[-1]
    assert (event["form"], event["correct"], event["answer"]) == (exercise_type, 0, None)


@parametrize_exercise_type
def test_lesson_resumes_passes_replays_and_exports(
    session_driver, exercise_type, run_keenly, tmp_path
):
    question = advance_to_second_test_question(session_driver, exercise_type)
    assert session_driver.start_session(can_speak=True).screen == question
    for _ in range(question.question_count - 1):
        answer_correctly(session_driver)
    assert isinstance(
        session_driver.runner.screen, ResultState
    ) and session_driver.load_outcomes() == ["passed"]
    events = [event for event in session_driver.load_events() if event["form"] == exercise_type]
    assert len(events) >= question.question_count and all(event["correct"] for event in events)

    assert "1 match, 0 differ, 0 skipped" in run_keenly("replay")

    run_keenly("export", tmp_path / "export", "--format", "csv")
    (events_path,) = (tmp_path / "export").rglob("*events*.csv")
    with events_path.open(encoding="utf-8-sig", newline="") as file:
        assert sum(row["form"] == exercise_type for row in csv.DictReader(file)) == len(events)
