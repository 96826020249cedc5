import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from desktop.session import StoreError
from desktop.session.state import SessionState, format_word_key
from desktop.session.view_states import (
    FailedTestState,
    FeedbackState,
    QuestionState,
    ResultState,
    TeachState,
    TestStartState,
)
from desktop.storage.repositories.sessions import load_document
from desktop.storage.store import Store
from teacher import Policy, StudentModel, Teacher
from tests.support.session_driver import ConstantCamera, SessionDriver


def test_correct_answers_pass_the_lesson(session_driver):
    runner = session_driver.start_session()
    assert isinstance(runner.screen, TeachState) and runner.progress < 0.3
    screens = session_driver.run_until(ResultState)
    test_questions = [
        screen for screen in screens if isinstance(screen, QuestionState) and screen.question_count
    ]
    assert [question.number for question in test_questions] == list(range(1, 11))
    assert len({question.word for question in test_questions}) == 10
    assert all(picture.test_only for question in test_questions for picture in question.pictures)
    result = runner.screen
    assert (result.outcome, len(result.learned_words), runner.progress) == ("passed", 10, 1)
    assert result.seconds == sum(event["seconds"] for event in session_driver.load_events())
    assert session_driver.load_outcomes() == ["passed"]


@pytest.mark.parametrize(
    ("word_count", "miss_count", "should_pass"), [(10, 1, 1), (10, 2, 0), (5, 1, 1), (5, 2, 0)]
)
def test_the_pass_mark_allows_one_miss(session_driver, word_count, miss_count, should_pass):
    session_driver.use_generated_course(word_count)
    session_driver.start_session()
    session_driver.run_until(
        (ResultState, FailedTestState), wrong=lambda question: 0 < question.number <= miss_count
    )
    screen = session_driver.runner.screen
    assert isinstance(screen, ResultState if should_pass else FailedTestState)
    assert (screen.score.correct_count, len(screen.score.missed_words)) == (
        word_count - miss_count,
        miss_count,
    )
    assert session_driver.finish_session().outcome == "passed"


def test_answer_is_committed_before_feedback(session_driver):
    session_driver.start_session()
    session_driver.run_until(QuestionState)
    session_driver.run_step(correct=False)
    feedback = session_driver.runner.screen
    assert not feedback.is_correct and feedback.selected_index != feedback.correct_index
    assert feedback.question.word.translation
    sql = "SELECT kind, correct, response_seconds, seconds FROM events ORDER BY sequence DESC"
    with Store(session_driver.store.path) as second_store:
        assert second_store.fetch_rows(sql)[0] == ("ask", 0, 3, 3)
        session_driver.run_step()
        assert second_store.fetch_rows(sql)[0] == ("ask", 0, 3, 6)


def test_repeated_inputs_record_one_answer(session_driver):
    runner = session_driver.start_session()
    session_driver.enter_test()
    session_driver.view_screen()
    for _ in range(3):
        runner.submit_response(0)
        runner.submit_response(None)
        runner.advance_screen()
    assert runner.screen.number == 2
    assert [event["kind"] for event in session_driver.load_events()].count("test") == 1


def test_invalid_inputs_are_ignored(session_driver):
    runner = session_driver.start_session()
    session_driver.run_until(QuestionState)
    question, previous_rows = runner.screen, session_driver.load_events()
    session_driver.view_screen()
    for index in (-1, 9):
        runner.submit_response(index)
    runner.submit_response("fota")
    runner.advance_screen()
    runner.report_known()
    runner.pause_session()
    runner.submit_response(0)
    runner.resume_session()
    runner.leave_session()
    runner.submit_response(0)
    assert runner.screen is question and session_driver.load_events() == previous_rows


def test_none_response_is_incorrect_and_shows_feedback(session_driver):
    session_driver.start_session()
    session_driver.run_until(QuestionState)
    session_driver.view_screen()
    session_driver.runner.submit_response(None)
    assert (
        isinstance(session_driver.runner.screen, FeedbackState)
        and session_driver.runner.screen.selected_index is None
    )
    assert (
        session_driver.load_events()[-1]["answer"],
        session_driver.load_events()[-1]["correct"],
    ) == (None, 0)


def test_timing_starts_at_first_paint_and_excludes_pauses(session_driver):
    camera = ConstantCamera()
    runner = session_driver.start_session(camera=camera)
    session_driver.clock.advance(1)
    session_driver.view_screen(2)
    runner.pause_session()
    session_driver.view_screen(100)
    runner.resume_session()
    session_driver.run_step()
    (event,) = session_driver.load_events()
    assert (event["onset"], event["seconds"], event["gap_seconds"]) == (1, 5, 100)
    assert (event["time"], event["zone"]) == ("2027-03-02T01:00:01.000Z", "America/Lima")
    assert camera.spans == [((1, 3), (103, 106))] and camera.inputs == [False]


def test_readings_update_log_and_belief_until_camera_is_detached(session_driver):
    runner = session_driver.start_session(camera=ConstantCamera(0.02))
    for _ in range(3):
        session_driver.run_step()
    low_attention = runner.beliefs.attention
    runner.set_camera(None)
    session_driver.run_until(TestStartState)
    assert (
        session_driver.load_events()[0]["engagement"] == 0.02
        and session_driver.load_events()[-1]["engagement"] is None
    )
    session_driver.profile = session_driver.services.profiles.create_profile("Bo", "🐼")
    runner = session_driver.start_session(camera=ConstantCamera(0.95))
    for _ in range(3):
        session_driver.run_step()
    assert runner.beliefs.attention > low_attention + 0.1


def test_reported_known_word_is_skipped_after_correct_check(session_driver):
    runner = session_driver.start_session()
    word = runner.screen.word
    session_driver.view_screen()
    runner.report_known()
    check = runner.screen
    assert check.is_check and check.word == word
    assert session_driver.start_session().screen == check
    screens = session_driver.run_until(ResultState)
    assert not any(isinstance(screen, TeachState) and screen.word == word for screen in screens)
    assert word in session_driver.runner.screen.learned_words
    assert (
        session_driver.store.fetch_value("SELECT word FROM cards ORDER BY due DESC")
        == word.entry.id
    )


def test_failed_check_keeps_word_probability_low(session_driver):
    runner = session_driver.start_session()
    word = runner.screen.word
    session_driver.view_screen()
    runner.report_known()
    session_driver.run_step(correct=False)
    session_driver.run_step()
    assert dict(runner.beliefs.words)[word] < 0.7


def test_changed_settings_replace_unfinished_session_and_keep_estimates(session_driver):
    word = session_driver.start_session().screen.word
    session_driver.run_step()
    session_driver.update_settings(cues=False)
    probabilities = dict(session_driver.start_session().beliefs.words)
    assert (
        session_driver.load_outcomes() == ["replaced", None]
        and max(probabilities, key=probabilities.get) == word
    )


def test_editing_course_preserves_stored_words(session_driver):
    session_driver.use_generated_course(6)
    session_driver.start_session()
    session_driver.run_step()
    previous_rows = session_driver.store.fetch_rows("SELECT * FROM words")
    session_driver.use_generated_course(8)
    assert len(session_driver.start_session().beliefs.words) == 8
    assert set(previous_rows) < set(session_driver.store.fetch_rows("SELECT * FROM words"))


def test_translations_use_profile_language(session_driver):
    session_driver.profile = session_driver.services.profiles.save_profile(
        replace(session_driver.profile, language="es")
    )
    assert "perro" in " ".join(
        word.translation for word, _ in session_driver.start_session().beliefs.words
    )


def test_estimates_carry_over_only_for_same_learner(session_driver):
    session_driver.use_generated_course(20)
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.start_session(1)
    session_driver.profile = session_driver.services.profiles.create_profile("Bo", "🐼")
    session_driver.start_session(1)
    sql = """SELECT student FROM estimates JOIN sittings ON id = sitting
        WHERE moment = ? AND lesson = ? ORDER BY number"""
    final_estimate = session_driver.store.fetch_value(sql, ("end", "l0"))
    assert final_estimate != "null"
    assert session_driver.store.fetch_rows(sql, ("start", "l1")) == [("null",), (final_estimate,)]


def test_custom_model_and_policy_are_used_and_stored_with_session():
    model, policy = StudentModel().bayesian_core(), Policy.create_greedy(np.random.default_rng(3))
    driver = SessionDriver(model=model, policy=policy)
    with driver.services:
        driver.start_session()
        driver.run_step()
        session = driver.start_session().session
        assert driver.load_outcomes() == [None]
        teacher = SessionState.from_log(driver.store, session).teacher
        assert teacher.policy.to_dict() == policy.to_dict()
        assert load_document(driver.store, session.model) == model.to_dict()


def test_fitted_model_identifies_words_by_export_key(session_driver):
    state = SessionState.from_log(session_driver.store, session_driver.start_session().session)
    model = StudentModel().with_ease({format_word_key(state.snapshot, 3): -2.0})
    session_driver.services.close()
    fitted = SessionDriver(model=model)
    with fitted.services:
        teacher = SessionState.from_log(fitted.store, fitted.start_session().session).teacher
    assert teacher.belief.memory.ease.mean(axis=1) == pytest.approx(-2 * np.eye(10)[3], abs=0.1)


def test_resume_replays_identical_outcomes_to_teacher(session_driver, monkeypatch):
    outcomes, observe = [], Teacher.observe

    def record_outcome(teacher, action, outcome):
        outcomes.append(outcome)
        observe(teacher, action, outcome)

    monkeypatch.setattr(Teacher, "observe", record_outcome)
    session_driver.start_session(camera=ConstantCamera())
    session_driver.run_until(TestStartState)
    live_outcomes, outcomes[:] = outcomes[:], []
    session_driver.start_session()
    assert outcomes == live_outcomes and {outcome.seen for outcome in live_outcomes} == {
        "eyes_closed"
    }


def test_progress_is_monotonic_until_test_ends(session_driver):
    runner, rng, progress_values = session_driver.start_session(), random.Random(0), []
    while not isinstance(runner.screen, FailedTestState | ResultState):
        progress_values.append(runner.progress)
        session_driver.run_step(rng.random() < 0.8)
    assert (
        progress_values == sorted(progress_values)
        and progress_values[0] < 0.1
        and 0.9 < progress_values[-1] < 1
    )


def test_failed_write_leaves_state_unchanged_and_can_be_retried(session_driver):
    runner = session_driver.start_session()
    failure_count = 0
    while not isinstance(screen := runner.screen, ResultState):
        session_driver.view_screen()
        if not isinstance(screen, TestStartState):
            session_driver.store.execute("PRAGMA query_only = ON")
            with pytest.raises(StoreError, match="read-only"):
                session_driver.submit_response()
            session_driver.store.execute("PRAGMA query_only = OFF")
            assert runner.screen is screen
            failure_count += 1
        session_driver.submit_response()
    events = session_driver.load_events()
    assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
    assert failure_count >= len(events) and screen.outcome == "passed"


def test_failed_finalization_does_not_duplicate_last_answer(session_driver):
    session_driver.start_session()
    session_driver.enter_test(answer_count=9)
    session_driver.store.execute("ALTER TABLE cards RENAME TO away")
    with pytest.raises(Exception, match="cards"):
        session_driver.run_step()
    session_driver.store.execute("ALTER TABLE away RENAME TO cards")
    session_driver.run_step()
    assert (
        session_driver.runner.screen.score.correct_count == session_driver.count_rows("cards") == 10
    )
    assert [event["kind"] for event in session_driver.load_events()].count("test") == 10


INPUTS = {
    "step": lambda driver: driver.run_step(),
    "miss": lambda driver: driver.run_step(correct=False),
    "paint": lambda driver: driver.view_screen(),
    "pick": lambda driver: driver.runner.submit_response(1),
    "dont_know": lambda driver: driver.runner.submit_response(None),
    "claim": lambda driver: driver.runner.report_known(),
    "pause": lambda driver: driver.runner.pause_session(),
    "resume": lambda driver: driver.runner.resume_session(),
    "mute": lambda driver: driver.runner.set_sound_enabled(False),
    "reopen": lambda driver: driver.start_session(can_speak=True),
    "camera": lambda driver: driver.start_session(can_speak=True, camera=ConstantCamera()),
    "erase": lambda driver: driver.services.profiles.erase_readings(driver.profile),
}


@settings(derandomize=True, max_examples=25, deadline=None, database=None, phases=[Phase.generate])
@given(
    inputs=st.lists(st.sampled_from(["step"] * 8 + list(INPUTS)), min_size=25, max_size=60),
    goal=st.sampled_from(["recognise", "spell", "hear"]),
    words=st.integers(2, 4),
)
def test_session_can_finish_after_any_input_sequence(tmp_path_factory, inputs, goal, words):
    driver = SessionDriver(tmp_path_factory.mktemp("data"))
    with driver.services:
        driver.store.execute("PRAGMA synchronous = OFF")
        driver.use_generated_course(words)
        driver.update_settings(goal=goal)
        driver.start_session(can_speak=True)
        for name in inputs:
            INPUTS[name](driver)
        driver.runner.resume_session()
        assert driver.finish_session().outcome == "passed"
        total_seconds = sum(event["seconds"] for event in driver.load_events())
        assert driver.services.courses.get_home_summary(driver.profile).seconds == pytest.approx(
            total_seconds
        )
