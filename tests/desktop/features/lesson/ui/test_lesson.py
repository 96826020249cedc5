import sys
from datetime import timedelta

import pytest
from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QKeyEvent, QTextLayout
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from desktop.common.clock import SystemClock
from desktop.exercises.choice.choice_button import ChoiceButton
from desktop.features.home.ui.home_page import HomePage
from desktop.features.lesson.ui.belief_panel import BeliefPanel
from desktop.session.view_states import (
    FailedTestState,
    FeedbackState,
    QuestionState,
    ResultState,
    TeachState,
    TestStartState,
)
from desktop.ui.routes import LessonRoute
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import isolate_bidi
from desktop.ui.widgets.text import elide_to_fit
from resources.library.draft import Draft, DraftItem, DraftLesson, make_entry
from tests.support.window_driver import Key


def open_check_question(student, course="ten-words", goal=None):
    """Start `course` with `goal`, report the first word as already known, and return the question
    that verifies that report.
    """
    if goal:
        student.click_button("Settings")
        student.click_button(goal)
        student.press_keys(Key.Key_Escape)
    student.start_lesson(course)
    student.click_button("I know this already")
    return student.screen


def send_auto_repeat(student, key, text=""):
    for _ in range(5):
        for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress):
            repeat = QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier, text, True)
            QApplication.sendEvent(student.window.windowHandle(), repeat)
        student.process_events()


def test_keyboard_completes_lesson_with_focus_in_current_view(window_driver):
    window_driver.tab_to(window_driver.window.services.courses.get_course("ten-words").get_title())
    window_driver.press_keys(Key.Key_Space, Key.Key_Return)
    while not isinstance(window_driver.screen, ResultState):
        focused = window_driver.window.focusWidget()
        assert window_driver.page.view.isAncestorOf(focused)
        assert focused.accessibleName()
        window_driver.advance_step()
    assert window_driver.screen.outcome == "passed"


def test_arrow_keys_focus_choices_and_initial_enter_is_ignored(window_driver):
    question = open_check_question(window_driver)
    window_driver.press_keys(Key.Key_Return, Key.Key_Space, "9")
    assert window_driver.screen is question
    window_driver.press_keys(Key.Key_Right, Key.Key_Right, Key.Key_Return)
    assert window_driver.screen.selected_index == 1


def test_auto_repeat_submits_once(window_driver):
    window_driver.start_lesson()
    window_driver.press_keys(Key.Key_Return)
    second_screen = window_driver.screen
    send_auto_repeat(window_driver, Key.Key_Return)
    assert window_driver.screen is second_screen
    window_driver.advance_until(TestStartState)
    window_driver.press_keys(Key.Key_Return, "1")
    send_auto_repeat(window_driver, Key.Key_1, "1")
    assert window_driver.screen.number == 2


def test_double_click_submits_once(window_driver):
    window_driver.start_lesson()
    window_driver.advance_until(TestStartState)
    window_driver.advance_step()
    handle, left = window_driver.window.windowHandle(), Qt.MouseButton.LeftButton
    position = window_driver.get_position(window_driver.page.view.choices[0])
    for _ in range(2):
        # Pass an explicit `delay` of 10 ms so that QTest timestamps the two clicks within the
        # double-click interval.
        QTest.mousePress(handle, left, pos=position, delay=10)
        QTest.mouseRelease(handle, left, pos=position, delay=10)
        window_driver.process_events()
    assert window_driver.screen.number == 2


def test_wrong_answer_shows_choice_states_and_translation(window_driver):
    question = open_check_question(window_driver)
    correct_index = window_driver.get_correct_position()
    window_driver.advance_step(correct=False)
    indices_by_state = {
        choice.state: choice.number - 1 for choice in window_driver.find_visible(ChoiceButton)
    }
    assert (indices_by_state["right"], indices_by_state["wrong"]) == (
        correct_index,
        window_driver.screen.selected_index,
    )
    assert (
        f"“{question.word.entry.label}” means “{question.word.translation}”."
        in window_driver.get_text()
    )


@pytest.mark.parametrize(("course", "goal"), [("ten-words", None), ("english", "Hear")])
def test_feedback_does_not_move_choices(window_driver, course, goal):
    open_check_question(window_driver, course, goal)
    before = [window_driver.get_position(choice) for choice in window_driver.page.view.choices]
    window_driver.advance_step(correct=False)
    assert [
        window_driver.get_position(choice) for choice in window_driver.page.view.choices
    ] == before


@pytest.mark.parametrize("goal", ["Recognise", "Spell", "Hear"])
def test_every_exercise_type_has_skip_button(window_driver, goal):
    question = open_check_question(window_driver, "english", goal)
    assert question.exercise_type == goal.lower()
    window_driver.click_button("I don't know")
    assert not window_driver.screen.is_correct
    assert "No problem." in window_driver.get_text()


def test_translation_button_shows_translation(window_driver):
    window_driver.start_lesson()
    translation = window_driver.screen.word.translation
    assert translation not in window_driver.get_text().splitlines()
    window_driver.click_button("Translation")
    assert translation in window_driver.get_text().splitlines()


def test_translation_button_works_after_correct_answer(window_driver):
    translation = open_check_question(window_driver).word.translation
    window_driver.advance_step()
    assert f"means “{translation}”" not in window_driver.get_text()
    window_driver.click_button("Translation")
    assert f"means “{translation}”" in window_driver.get_text()
    window_driver.advance_step()


def get_visual_order(text, word):
    """Return the characters of `word` in their left-to-right display order within `text`."""
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    start = text.index(word)
    runs = {
        index: line.glyphRuns(start + index, 1) for index in range(len(word)) if word[index] != " "
    }
    return [
        word[index] for index in sorted(runs, key=lambda index: runs[index][0].positions()[0].x())
    ]


def test_bidirectional_text_has_same_order_in_prompt_and_feedback(window_driver):
    words = [f"{word} (Mac) 3!" for word in ("מחשב", "מקלדת", "עכבר", "מסך")]
    word = open_check_question(
        window_driver, create_custom_course(window_driver, "he", *words)
    ).word.entry.label
    window_driver.advance_step(correct=False)
    [feedback_text] = [
        label.text() for label in window_driver.find_visible(QLabel) if "means" in label.text()
    ]
    as_prompt = get_visual_order(isolate_bidi(word), word)
    assert as_prompt[0] == "!" and get_visual_order(feedback_text, word) == as_prompt
    assert get_visual_order(f"the {word} means", word) != as_prompt


def test_continue_starts_review_of_due_words(window_driver, monkeypatch):
    window_driver.start_lesson()
    window_driver.advance_until(ResultState)
    window_driver.press_keys(Key.Key_Return, Key.Key_Escape)
    assert "Nothing to review today. 10 words will be back" in window_driver.get_text()
    next_week = SystemClock().now() + timedelta(days=7)
    monkeypatch.setattr(window_driver.window.services.clock, "now", lambda: next_week)
    window_driver.page.rebuild_content()
    assert "10 words to review" in window_driver.get_text()
    window_driver.click_button("Continue")
    assert isinstance(window_driver.screen, QuestionState)
    window_driver.advance_until(ResultState)
    window_driver.click_button("Done")
    assert "Nothing to review today." in window_driver.get_text()


def test_pause_hides_question_and_preserves_typed_text(window_driver):
    question = open_check_question(window_driver, goal="Spell")
    window_driver.type_text("du")
    window_driver.press_keys(Key.Key_Escape)
    assert window_driver.runner.is_paused
    assert "I don't know" not in window_driver.get_button_names()
    window_driver.click_button("Resume")
    assert window_driver.screen is question
    assert window_driver.window.focusWidget().text() == "du"


def test_continue_resumes_lesson_after_restart(window_driver, launch_app):
    window_driver.start_lesson()
    window_driver.advance_until(TestStartState)
    for _ in range(4):
        window_driver.advance_step()
    question = window_driver.screen
    window_driver = launch_app()
    window_driver.click_button("Ana")
    window_driver.click_button("Continue")
    window_driver.advance_until(QuestionState)
    assert (window_driver.screen.number, window_driver.screen.word) == (4, question.word)


def test_failed_test_lists_missed_words_and_lesson_continues(window_driver):
    window_driver.start_lesson()
    window_driver.advance_until(TestStartState)
    missed = window_driver.advance_until(FailedTestState, correct=False).score.missed_words
    assert {word.entry.label for word in missed} <= set(window_driver.get_text().splitlines())
    window_driver.click_button("Keep learning")
    assert isinstance(window_driver.screen, TeachState | QuestionState)


def test_time_limit_ends_session_with_result_view(window_driver):
    window_driver.window.context.learner.change_settings(minutes=0.001)
    window_driver.start_lesson()
    window_driver.qtbot.wait(100)
    assert window_driver.advance_until(ResultState).outcome == "time_up"
    assert "Good work." in window_driver.get_text()
    window_driver.click_button("Done")
    window_driver.click_button("Back")
    assert isinstance(window_driver.page, HomePage)


def test_belief_panel_starts_hidden_and_masks_words_in_typed_questions(window_driver):
    word = open_check_question(window_driver, goal="Spell").word.entry.label
    assert not window_driver.find_visible(BeliefPanel)
    window_driver.click_button("What the tutor thinks")
    assert {"Why this step?", "Attention"} <= set(window_driver.get_text().splitlines())
    assert word not in window_driver.get_text()
    window_driver.click_button("I don't know")
    assert {entry.label for entry in window_driver.runner.snapshot.entries} <= set(
        window_driver.get_text().splitlines()
    )


def test_belief_panel_hides_reason_after_test(window_driver):
    window_driver.start_lesson()
    window_driver.click_button("What the tutor thinks")
    window_driver.advance_until(TestStartState)
    assert "ready for the test" in window_driver.get_text()
    window_driver.advance_until(FailedTestState, correct=False)
    assert (
        "ready for the test" not in window_driver.get_text()
        and "Chance to pass" in window_driver.get_text()
    )
    window_driver.advance_step()
    assert "Why this step?" in window_driver.get_text()
    window_driver.advance_until(ResultState)
    assert (
        "Chance to pass" not in window_driver.get_text()
        and "How well you know" in window_driver.get_text()
    )


def test_input_method_confirmation_does_not_submit(window_driver):
    question = open_check_question(window_driver, "japanese", "Spell")
    window_driver.send_ime_event(commit="x")
    window_driver.send_ime_event(preedit="いぬ")
    window_driver.press_keys(Key.Key_Return)
    assert window_driver.screen is question
    field = window_driver.window.focusWidget()
    field.clear()
    window_driver.send_ime_event(commit=question.word.entry.word)
    QTest.keyClick(field, Key.Key_Return)
    assert window_driver.screen is question
    window_driver.qtbot.wait(200)
    window_driver.press_keys(Key.Key_Return)
    assert isinstance(window_driver.screen, FeedbackState)
    assert window_driver.screen.is_correct


def test_muting_replaces_spoken_prompt_with_text(window_driver):
    spoken = []
    voice = window_driver.window.context.devices.sound.voice
    voice.start_loading()
    voice.engine.speech.sayingWord.connect(lambda word, *_: spoken.append(word))
    word = open_check_question(window_driver, "english", "Hear").word.entry.label
    window_driver.wait_until(lambda: word.split()[0] in spoken)
    assert word not in window_driver.get_text().splitlines()
    window_driver.click_button("Turn sound off")
    assert window_driver.screen.exercise_type == "recognise"
    assert word in window_driver.get_text().splitlines()
    assert "Listen" not in window_driver.get_button_names()


def test_missing_qt_audio_modules_disable_listening_questions(window_driver, monkeypatch):
    monkeypatch.delitem(sys.modules, "desktop.ui.devices.qt_speech", raising=False)
    for module in ("PySide6.QtMultimedia", "PySide6.QtTextToSpeech"):
        monkeypatch.setitem(sys.modules, module, None)
    assert open_check_question(window_driver, "english", "Hear").exercise_type == "recognise"
    assert "Listen" not in window_driver.get_button_names()
    assert not window_driver.window.context.devices.sound.can_play_clips


def test_no_timer_is_active_on_home_page_or_when_paused(window_driver):
    def list_active_timers():
        return [timer for timer in window_driver.window.findChildren(QTimer) if timer.isActive()]

    assert not list_active_timers()
    window_driver.start_lesson()
    window_driver.click_button("Pause")
    assert not list_active_timers()


def create_custom_course(student, language, *words):
    lesson = DraftLesson("one", "One")
    items = [
        DraftItem(make_entry(f"w{index}", word, f"thing{index}", ""), lesson)
        for index, word in enumerate(words)
    ]
    course = student.window.services.courses.library.save_course(
        Draft("own-0123abcd", "Own", language, items=items)
    )
    student.page.rebuild_content()
    return course.id


def test_accent_keys_insert_letters(window_driver):
    word = open_check_question(
        window_driver, create_custom_course(window_driver, "es", "añil", "paño"), "Spell"
    ).word.entry.word
    before, after = word.split("ñ")
    window_driver.type_text(before)
    window_driver.click_button("ñ")
    window_driver.type_text(after)
    window_driver.press_keys(Key.Key_Return)
    assert window_driver.screen.is_correct


def test_feedback_reports_missing_diacritic(window_driver):
    word = open_check_question(
        window_driver, create_custom_course(window_driver, "es", "añil", "paño"), "Spell"
    ).word.entry.word
    window_driver.type_text(word.replace("ñ", "n"))
    window_driver.press_keys(Key.Key_Return)
    assert not window_driver.screen.is_correct and "Look at the accents" in window_driver.get_text()


def test_text_card_instruction_asks_for_meaning(window_driver):
    open_check_question(window_driver, create_custom_course(window_driver, "es", "ojalá", "apenas"))
    assert "Pick the meaning of" in window_driver.get_text()


def test_result_lists_meanings_of_words_without_pictures(window_driver):
    window_driver.start_lesson(create_custom_course(window_driver, "es", "ojalá", "apenas"))
    window_driver.advance_until(ResultState)
    assert {"ojalá", "thing0", "apenas", "thing1"} <= set(window_driver.get_text().splitlines())


def test_translation_equal_to_word_is_hidden(window_driver):
    open_check_question(window_driver, "english", "Spell")
    assert "Translation" not in window_driver.get_button_names()
    window_driver.click_button("I don't know")
    assert "means" not in window_driver.get_text()


def test_speech_uses_kana_reading_but_not_pinyin(window, monkeypatch):
    spoken_texts = []
    monkeypatch.setattr(
        window.context.devices.sound.voice,
        "speak_text",
        lambda language, text: spoken_texts.append(text),
    )
    window.context.devices.sound.speak_entry(make_entry("a", "父", "father", "ちち"), "ja")
    window.context.devices.sound.speak_entry(make_entry("b", "爸爸", "father", "bàba"), "zh")
    assert spoken_texts == ["ちち", "爸爸"]


def test_review_result_starts_next_round(window_driver, monkeypatch):
    window = window_driver.window
    window.services.store.execute("PRAGMA synchronous = OFF")
    course = window.services.courses.get_course("spanish")
    for lesson in course.lessons[:2]:
        window.push_page(LessonRoute(course, lesson.id))
        window_driver.advance_until(ResultState)
        window_driver.click_button("Done")
    next_week = SystemClock().now() + timedelta(days=7)
    monkeypatch.setattr(window.services.clock, "now", lambda: next_week)
    window_driver.page.rebuild_content()
    window_driver.click_button("Continue")
    first_result = window_driver.advance_until(ResultState)
    assert (
        f"{22 - len(first_result.learned_words)} more words to review today."
        in window_driver.get_text()
    )
    while "Next round" in window_driver.get_button_names():
        window_driver.click_button("Next round")
        window_driver.advance_until(ResultState)
    window_driver.click_button("Done")
    assert (
        isinstance(window_driver.page, HomePage)
        and window.services.courses.get_home_summary(window.context.learner.profile).due_count == 0
    )


SENTENCE = "Although it poured all day we went to the forest to look for mushrooms " * 6


def test_long_text_is_elided_to_fit_rectangle(window):
    metrics, box = QFontMetrics(theme.create_font(13)), QRect(0, 0, 150, 80)
    start, flags = elide_to_fit(metrics, box, SENTENCE)
    assert start.endswith("…") and len(start) > 50 and flags & Qt.TextFlag.TextWordWrap
    assert box.contains(metrics.boundingRect(box, flags, start))
    start, flags = elide_to_fit(metrics, box, "x" * 300)
    assert len(start) > 40 and box.contains(metrics.boundingRect(box, flags, start))


def test_long_feedback_preserves_choice_height(window_driver):
    lesson = DraftLesson("one", "One")
    items = [
        DraftItem(
            make_entry(f"w{index}", f"{index} {SENTENCE[:200]}", f"{index} {SENTENCE}", ""), lesson
        )
        for index in range(2)
    ]
    window_driver.window.services.courses.library.save_course(
        Draft("own-0123abcd", "Own", "de", items=items)
    )
    window_driver.page.rebuild_content()
    open_check_question(window_driver, "own-0123abcd")
    before = window_driver.page.view.choices[0].height()
    window_driver.advance_step(correct=False)
    assert window_driver.page.view.choices[0].height() > 0.9 * before
