import json

import pytest

from desktop.export.query import ExportFilter
from desktop.export.registry import export_records
from desktop.features.lesson.preference_editor import PreferenceEditor
from desktop.session.config import SessionConfig
from desktop.session.state import SessionState
from desktop.session.strategy_monitor import STRATEGY_EVENT_KINDS, load_current_flags
from desktop.session.view_states import FeedbackState, QuestionState, TestStartState
from teacher.strategy import Flag


def load_event_details(driver, *kinds):
    return [json.loads(row["detail"]) for row in driver.load_events() if row["kind"] in kinds]


def create_editor(driver):
    return PreferenceEditor(driver.services.profiles, driver.profile, driver.runner)


def repeat_first_choice(driver, answer_count):
    while answer_count:
        driver.view_screen()
        if isinstance(driver.runner.screen, QuestionState):
            driver.runner.submit_response(0)
            answer_count -= 1
        else:
            driver.runner.advance_screen()


def count_typed_questions(driver):
    return sum(row["form"] == "spell" for row in driver.load_events())


def test_preference_changes_exercise_selection(session_driver):
    session_driver.start_session()
    session_driver.finish_session()
    assert not count_typed_questions(session_driver)
    session_driver.profile = session_driver.services.profiles.create_profile("Bo", "🦊")
    session_driver.start_session()
    create_editor(session_driver).apply_utterance("I want lots more typing")
    session_driver.finish_session()
    assert count_typed_questions(session_driver)


def test_changes_are_logged_and_undone_in_reverse_order(session_driver):
    session_driver.start_session()
    editor = create_editor(session_driver)
    editor.apply_utterance("too many quizzes")
    editor.apply_utterance("flibber")
    editor.set_weight("cues", 0.7)
    editor.undo_change()
    editor.undo_change()
    logged = load_event_details(session_driver, "wish")
    assert [detail["source"] for detail in logged] == [
        "remark",
        "remark",
        "control",
        "undo",
        "undo",
    ]
    assert logged[0]["phrases"] == ["descriptive"] and logged[0]["change"]["questions"] < 0
    assert logged[1]["phrases"] == [] and not any(logged[1]["change"].values())
    assert logged[3]["weights"] == logged[0]["weights"]
    assert not any(logged[4]["weights"].values()) and not editor.can_undo


def test_replay_reproduces_actions_after_preference_change_during_feedback(session_driver):
    runner = session_driver.start_session()
    session_driver.run_until(FeedbackState)
    create_editor(session_driver).apply_utterance("more typing, more quizzes and make it harder")
    for _ in range(12):
        session_driver.run_step()
        if not isinstance(runner.screen, FeedbackState):
            assert (
                SessionState.from_log(session_driver.store, runner.session).choose_next_action()[0]
                == runner.action
            )
    weights = runner.preference_tracker.preferences.get_weights()
    assert session_driver.start_session().preference_tracker.preferences.get_weights() == weights
    assert len(load_event_details(session_driver, "wish")) == 1


def test_profile_preferences_are_logged_in_next_session(session_driver):
    PreferenceEditor(session_driver.services.profiles, session_driver.profile).set_weight(
        "variety", -0.7
    )
    session_driver.start_session()
    [carried] = load_event_details(session_driver, "wish")
    assert (carried["source"], carried["weights"]["variety"]) == ("carried", -0.7)


@pytest.mark.parametrize(
    "config", [SessionConfig(preferences_enabled=False), SessionConfig(teacher="flashcards")]
)
def test_config_can_disable_preferences(session_driver, config):
    PreferenceEditor(session_driver.services.profiles, session_driver.profile).set_weight(
        "variety", -0.7
    )
    session_driver.start_session(config=config)
    assert not load_event_details(session_driver, "wish")
    with pytest.raises(ValueError, match="preferences disabled"):
        create_editor(session_driver)


def test_preferences_are_session_scoped_without_carry_over(session_driver):
    PreferenceEditor(session_driver.services.profiles, session_driver.profile).set_weight(
        "variety", -0.7
    )
    session_driver.start_session(config=SessionConfig(carry_over=False))
    create_editor(session_driver).apply_utterance("no chimes")
    assert session_driver.runner.preference_tracker.preferences.get_weights()["variety"] == 0
    assert (
        PreferenceEditor(
            session_driver.services.profiles, session_driver.profile
        ).preferences.get_weights()["cues"]
        == 0
    )


def test_repeated_key_is_flagged_and_logged_once_across_resume(session_driver):
    session_driver.use_generated_course(20, words_per_lesson=20)
    session_driver.update_settings(minutes=60)
    runner = session_driver.start_session()
    while sum(row["kind"] == "ask" for row in session_driver.load_events()) < 30:
        session_driver.run_step()
    assert load_current_flags(session_driver.store, runner.session.id) == ()
    repeat_first_choice(session_driver, 20)
    session_driver.run_step()
    assert Flag.ONE_KEY in load_current_flags(session_driver.store, runner.session.id)
    assert load_event_details(session_driver, "shift")
    before = load_event_details(session_driver, *STRATEGY_EVENT_KINDS)
    session_driver.start_session()
    session_driver.run_step()
    assert load_event_details(session_driver, *STRATEGY_EVENT_KINDS) == before
    session_driver.finish_session()
    assert load_current_flags(session_driver.store, runner.session.id) == ()
    logged = session_driver.store.fetch_rows("SELECT detail FROM events WHERE kind = 'flags'")
    assert any(Flag.ONE_KEY in detail for (detail,) in logged)


def test_repeated_key_is_flagged_during_test(session_driver):
    session_driver.use_generated_course(20, words_per_lesson=20)
    session_driver.update_settings(minutes=60)
    runner = session_driver.start_session()
    session_driver.run_until(TestStartState)
    repeat_first_choice(session_driver, 15)
    assert Flag.ONE_KEY in load_current_flags(session_driver.store, runner.session.id)


def test_config_can_disable_strategy_tracking(session_driver):
    session_driver.start_session(config=SessionConfig(strategy_tracking_enabled=False))
    repeat_first_choice(session_driver, 25)
    assert not load_event_details(session_driver, *STRATEGY_EVENT_KINDS)


@pytest.mark.parametrize("with_text", [False, True])
def test_export_includes_annotations_and_utterance_only_on_request(
    session_driver, tmp_path, with_text
):
    session_driver.start_session()
    create_editor(session_driver).apply_utterance("Zebulon says: too many quizzes")
    repeat_first_choice(session_driver, 25)
    export_records(session_driver.store, tmp_path, "csv", ExportFilter(text=with_text))
    written = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.csv"))
    assert "descriptive" in written and "one_key" in written
    assert ("Zebulon" in written) == with_text
