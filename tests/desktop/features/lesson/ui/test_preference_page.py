from dataclasses import replace

import pytest
from PySide6.QtWidgets import QAbstractButton

from desktop.features.lesson.ui.preference_page import PreferencePage
from desktop.session import view_states
from desktop.ui.widgets import Field
from tests.support.window_driver import Key


def find_option_buttons(student, title):
    return [
        button
        for button in student.find_visible(QAbstractButton)
        if button.accessibleDescription() == title
    ]


def get_selected_option(student, title):
    [name] = [
        button.accessibleName()
        for button in find_option_buttons(student, title)
        if button.isChecked()
    ]
    return name


def submit_utterance(student, utterance):
    student.send_ime_event(commit=utterance)
    student.click_button("Send")


@pytest.fixture
def preference_driver(window_driver):
    window_driver.start_lesson()
    window_driver.advance_until(view_states.QuestionState)
    window_driver.click_button("Tell the tutor")
    assert isinstance(window_driver.page, PreferencePage)
    return window_driver


def test_parsed_utterance_is_confirmed_and_can_be_undone(preference_driver):
    preference_driver.type_text("too easy, less quizes")
    preference_driver.press_keys(Key.Key_Return)
    assert "Got it: fewer questions, harder questions." in preference_driver.get_text()
    assert (
        get_selected_option(preference_driver, "Questions"),
        get_selected_option(preference_driver, "Difficulty"),
    ) == ("Fewer", "Harder")
    preference_driver.click_button("Undo")
    assert (
        get_selected_option(preference_driver, "Questions")
        == get_selected_option(preference_driver, "Difficulty")
        == "Tutor decides"
    )
    assert not preference_driver.find_button("Undo").isEnabled()


def test_unparsed_utterance_changes_nothing_and_stays_editable(preference_driver):
    submit_utterance(preference_driver, "<b>flibber</b>")
    assert "nothing has changed" in preference_driver.get_text()
    assert preference_driver.page.field.text() == "<b>flibber</b>"
    assert not preference_driver.find_button("Undo").isEnabled()


def test_session_pauses_while_page_is_open(preference_driver):
    runner = preference_driver.page._runner
    question = runner.screen
    assert runner.is_paused
    submit_utterance(preference_driver, "more typing")
    preference_driver.click_button("Done")
    assert preference_driver.screen is question and not runner.is_paused
    preference_driver.advance_step()


def test_unsatisfiable_preference_is_explained(preference_driver):
    preference_driver.window.context.learner.change_settings(muted=True)
    submit_utterance(preference_driver, "more listening")
    assert "Turn the sound on" in preference_driver.get_text()


def test_preferences_persist_to_settings_page_after_restart(preference_driver, launch_app):
    submit_utterance(preference_driver, "no more chimes")
    preference_driver.click_button(find_option_buttons(preference_driver, "Variety")[2])
    assert "more variety" in preference_driver.get_text()
    preference_driver.window.context.learner.change_settings(theme="dark")
    student = launch_app()
    student.click_button("Ana")
    student.click_button("Settings")
    assert (
        get_selected_option(student, "Chimes and breaks"),
        get_selected_option(student, "Variety"),
    ) == ("Fewer", "More")


def test_non_english_profile_has_no_text_field(window_driver):
    window = window_driver.window
    window.context.learner.set_profile(
        window.services.profiles.save_profile(
            replace(window.context.learner.profile, language="es")
        )
    )
    window_driver.page.rebuild_content()
    window_driver.start_lesson()
    window_driver.click_button("Díselo al tutor")
    assert not window_driver.find_visible(Field)
    window_driver.click_button(find_option_buttons(window_driver, "Preguntas")[0])
    assert "Entendido: menos preguntas." in window_driver.get_text()
    assert window_driver.page._runner.preference_tracker.preferences.get_weights()["questions"] < 0


def test_partial_parse_is_reported(preference_driver):
    submit_utterance(preference_driver, "Show me example sentences and stop asking this word")
    assert "nothing has changed" in preference_driver.get_text()
    preference_driver.page.field.clear()
    preference_driver.page.field.setFocus()
    submit_utterance(preference_driver, "less typing, and show me example sentences")
    assert "Got it: less typing. I didn't understand the rest" in preference_driver.get_text()
    assert get_selected_option(preference_driver, "Questions") == "Tutor decides"
