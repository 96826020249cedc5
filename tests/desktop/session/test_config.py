"""A study's or an assignment's configuration overrides the learner's settings."""

from desktop.session.config import SessionConfig
from desktop.session.view_states import QuestionState, ResultState, TeachState, TestStartState
from tests.support.session_driver import SECONDS_PER_DAY, ConstantCamera


def test_configured_goal_and_pass_mark_persist_across_resume(session_driver):
    config = SessionConfig(goal="spell", forms=("spell",), pass_mark=0.5)
    session_driver.start_session(config=config)
    session_driver.run_step()
    assert session_driver.start_session(config=config).config == config
    screens = session_driver.run_until(ResultState, wrong=lambda question: question.number > 5)
    assert {screen.exercise_type for screen in screens if isinstance(screen, QuestionState)} == {
        "spell"
    }
    assert (session_driver.runner.screen.score.correct_count, session_driver.load_outcomes()) == (
        5,
        ["passed"],
    )


def test_test_only_session_has_no_teaching_or_feedback(session_driver):
    runner = session_driver.start_session(config=SessionConfig(test_only_phase="pretest"))
    assert runner.screen == TestStartState(10, None)
    result = session_driver.finish_session(wrong=lambda question: question.number > 2)
    assert (result.outcome, result.learned_words, result.score) == ("tested", (), None)
    assert [event["kind"] for event in session_driver.load_events()] == ["test"] * 10
    assert isinstance(session_driver.start_session().screen, TeachState)


def test_disabled_options_have_no_effect(session_driver):
    session_driver.start_session()
    session_driver.finish_session()
    reviews = session_driver.count_rows("reviews")
    session_driver.clock.advance(3 * SECONDS_PER_DAY)
    config = SessionConfig(
        translations=False, allow_skip_known=False, carry_over=False, daily_review=False
    )
    first = session_driver.start_session(config=config).screen
    assert (first.is_new, first.can_report_known, first.word.translation) == (True, False, "")
    session_driver.finish_session()
    assert session_driver.count_rows("reviews") == reviews


def test_camera_mode_controls_storage_and_use_of_readings(session_driver):
    attention, readings = {}, {}
    for camera in ("off", "record", "use"):
        session_driver.profile = session_driver.services.profiles.create_profile(camera, "🐼")
        runner = session_driver.start_session(
            camera=ConstantCamera(0.01), config=SessionConfig(camera=camera)
        )
        session_driver.run_step()
        attention[camera], readings[camera] = (
            runner.beliefs.attention,
            session_driver.count_rows("readings"),
        )
    assert attention["off"] == attention["record"] > attention["use"]
    assert readings == {"off": 0, "record": 1, "use": 2}


def test_configured_cues_override_learner_settings(session_driver):
    session_driver.update_settings(cues=False)
    assert session_driver.start_session(config=SessionConfig(cues=("pause",))).lesson.cues == (
        "pause",
    )


def test_builtin_teacher_logs_predictions_for_baseline_teacher(session_driver):
    session_driver.start_session(config=SessionConfig(teacher="heuristic"))
    assert {type(screen) for screen in session_driver.run_until(TestStartState)} == {TeachState}
    session_driver.finish_session()
    assert session_driver.store.fetch_value("SELECT count(p_correct) FROM beliefs") == 10


def test_break_does_not_reset_study_time_limit(session_driver):
    config = SessionConfig(minutes=1, study="pictures")
    session_driver.start_session(config=config)
    session_driver.view_screen(55)
    session_driver.submit_response()
    session_driver.clock.advance(SECONDS_PER_DAY)
    session_driver.start_session(config=config)
    assert session_driver.finish_session().seconds < 70
