"""The goal "hear" is met only if every question of the passed test was presented as audio."""

import csv

import pytest

from desktop.export.query import ExportFilter
from desktop.export.registry import export_records
from desktop.session.view_states import FailedTestState, ResultState
from desktop.storage.repositories.listening import get_tested_goal
from tests.support.session_driver import SECONDS_PER_DAY


@pytest.fixture
def session_driver(session_driver):
    session_driver.use_generated_course(4)
    session_driver.update_settings(goal="hear")
    return session_driver


def count_unheard_words(session_driver):
    known = session_driver.services.courses.predict_known_words(
        session_driver.profile, session_driver.course
    )
    return session_driver.services.courses.count_unheard_words(
        session_driver.profile, session_driver.course, known
    )


@pytest.mark.parametrize("written_count", [0, 1, 4])
def test_result_progress_and_export_report_tested_goal(session_driver, tmp_path, written_count):
    runner = session_driver.start_session(can_speak=True)
    session_driver.enter_test(answer_count=4 - written_count)
    runner.set_sound_enabled(False)
    result = session_driver.finish_session()
    expected_goal = "recognise" if written_count else "hear"
    assert (result.outcome, result.score.written_count) == ("passed", written_count)
    assert get_tested_goal(session_driver.store, runner.session.id) == expected_goal
    progress = session_driver.services.courses.get_progress(
        session_driver.profile, session_driver.course
    )
    assert progress.passed_in_writing == ({"l0"} if written_count else set())
    assert count_unheard_words(session_driver) == written_count
    export_records(session_driver.store, tmp_path / "export", "csv", ExportFilter())
    [sessions] = (tmp_path / "export").rglob("table-sessions_data.csv")
    [row] = csv.DictReader(sessions.read_text("utf-8-sig").splitlines())
    assert row["goal"] == expected_goal


def test_voice_enabled_after_start_gives_listening_test(session_driver):
    runner = session_driver.start_session(can_speak=False)
    session_driver.run_step()
    runner.enable_voice()
    assert session_driver.finish_session().score.written_count == 0
    assert get_tested_goal(session_driver.store, runner.session.id) == "hear"


def test_failed_written_test_does_not_affect_later_listening_pass(session_driver):
    runner = session_driver.start_session(can_speak=False)
    session_driver.run_until(FailedTestState, wrong=lambda question: bool(question.question_count))
    assert get_tested_goal(session_driver.store, runner.session.id) == "recognise"
    runner.enable_voice()
    session_driver.run_until(ResultState)
    assert get_tested_goal(session_driver.store, runner.session.id) == "hear"


def test_only_listening_review_counts_as_heard(session_driver):
    session_driver.start_session(can_speak=False)
    session_driver.finish_session()
    for can_speak, unheard_count in ((False, 4), (True, 0)):
        session_driver.clock.advance(90 * SECONDS_PER_DAY)
        session_driver.start_session(None, can_speak=can_speak)
        assert (
            session_driver.finish_session().score.written_count
            == count_unheard_words(session_driver)
            == unheard_count
        )
