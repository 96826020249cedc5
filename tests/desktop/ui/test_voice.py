"""Tests against a private speech-dispatcher with eSpeak NG and a null audio output."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QLocale

from desktop.features.classroom.assignments import Assignment
from desktop.features.lesson.ui.lesson_page import LessonPage
from desktop.session.lesson_selection import LessonSelection
from desktop.session.view_states import TeachState
from desktop.ui.devices.voice import Voice
from tests.desktop.ui.audio_servers import SpeechServer, requires_speech_dispatcher
from tests.support.window_driver import Key

pytestmark = requires_speech_dispatcher
CLOSING_WHILE_WAITING = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from desktop.app.bootstrap import open_services
from desktop.config.data_directory import get_data_directory
from desktop.ui.routes import LessonRoute
from desktop.app.main_window import MainWindow
application = QApplication([])
with open_services(get_data_directory()) as services:
    window = MainWindow(services, "off")
    window.context.learner.set_profile(services.profiles.create_profile("Ana", "🦊"))
    window.show()
    course = services.courses.get_course("spanish")
    window.push_page(LessonRoute(course, course.lessons[0].id))
    print(window.current_page.accessibleName())
    QTimer.singleShot(0, window.close)
    application.exec()
"""


def get_voice_threads():
    return [thread for thread in threading.enumerate() if thread.name == "voice"]


@pytest.fixture
def speech_server(tmp_path_factory, monkeypatch, qtbot):
    service = SpeechServer(tmp_path_factory.mktemp("speech"))
    monkeypatch.setenv("SPEECHD_ADDRESS", f"unix_socket:{service.socket}")
    monkeypatch.setattr(Voice, "ENGINE", "speechd")
    monkeypatch.setattr("desktop.ui.voice_page.VOICE_TIMEOUT_SECONDS", 600)
    try:
        qtbot.waitUntil(service.is_ready, timeout=60_000)
        yield service
        service.resume_process()
        qtbot.waitUntil(lambda: not get_voice_threads(), timeout=60_000)
    finally:
        service.kill_process()


@pytest.fixture
def window_driver(speech_server, window_driver):
    """Return `window_driver`, set up after `speech_server` so that the window is closed before the
    server stops.
    """
    return window_driver


def count_sessions(driver):
    return driver.window.services.store.fetch_value("SELECT count(*) FROM sittings")


def test_course_page_lists_voices_in_the_background(speech_server, window_driver):
    window_driver.open_course("spanish")
    window_driver.wait_until(window_driver.window.context.devices.sound.voice.ready.is_set)
    window_driver.press_keys(Key.Key_Return)
    assert isinstance(window_driver.page, LessonPage)
    word = window_driver.advance_until(TeachState).word
    window_driver.wait_until(lambda: speech_server.has_queued_word(word))
    assert "set self synthesis_voice spanish (spain)" in speech_server.read_log().lower()


def test_home_page_lists_voices_for_a_returning_learner(speech_server, window_driver, launch_app):
    services = window_driver.window.services
    course = services.courses.get_course("spanish")
    services.sessions.start_session(
        window_driver.window.context.learner.profile, course, course.lessons[0].id
    )
    window_driver = launch_app()
    assert not get_voice_threads()
    window_driver.click_button("Ana")
    window_driver.wait_until(
        lambda: window_driver.window.context.devices.sound.voice.can_speak("es")
    )
    assert not window_driver.window.context.devices.sound.voice.can_speak("zu")


@pytest.mark.parametrize("system_locale", ["zh_CN", "fil_PH"])
def test_every_voice_is_found_under_any_system_locale(speech_server, window_driver, system_locale):
    previous_locale = QLocale()
    QLocale.setDefault(QLocale(system_locale))
    voice = window_driver.window.context.devices.sound.voice
    try:
        voice.start_loading()
        window_driver.wait_until(voice.ready.is_set)
    finally:
        QLocale.setDefault(previous_locale)
    languages = {
        course.language for course in window_driver.window.services.courses.list_courses()
    } - {""}
    assert len(languages) == 10 and all(map(voice.can_speak, languages))
    for language, name in (
        ("zh", "chinese (mandarin, latin as pinyin)"),
        ("pt", "portuguese (brazil)"),
    ):
        voice.speak_text(language, "a")
        window_driver.wait_until(
            lambda name=name: f"synthesis_voice {name}" in speech_server.read_log().lower()
        )


def test_speech_continues_after_the_service_restarts(speech_server, window_driver):
    voice = window_driver.window.context.devices.sound.voice
    voice.start_loading()
    window_driver.wait_until(voice.ready.is_set)
    speech_server.restart_process()
    window_driver.wait_until(speech_server.is_ready)
    voice.speak_text("es", "el perro")
    window_driver.wait_until(lambda: "Queueing message |el perro|" in speech_server.read_log())


def test_voice_loading_can_be_cancelled_and_otherwise_starts_the_lesson(
    speech_server, window_driver
):
    speech_server.suspend_process()
    window_driver.start_lesson("spanish")
    assert "Finding a voice…" in window_driver.get_text()
    window_driver.click_button("Cancel")
    window_driver.wait_until(lambda: "Start" in window_driver.get_button_names())
    assert count_sessions(window_driver) == 0
    window_driver.click_button("Start")
    speech_server.resume_process()
    window_driver.wait_until(lambda: isinstance(window_driver.page, LessonPage))
    assert "Listen" in window_driver.get_button_names() and count_sessions(window_driver) == 1


def test_voice_becomes_available_after_the_wait_is_skipped(speech_server, window_driver):
    speech_server.suspend_process()
    window_driver.start_lesson("spanish")
    window_driver.click_button("Don't wait")
    assert (
        isinstance(window_driver.page, LessonPage)
        and "Listen" not in window_driver.get_button_names()
    )
    speech_server.resume_process()
    window_driver.wait_until(lambda: "Listen" in window_driver.get_button_names())
    assert count_sessions(window_driver) == 1


@pytest.mark.parametrize("assigned", [False, True])
def test_wait_cannot_be_skipped_with_a_listening_goal(speech_server, window_driver, assigned):
    services = window_driver.window.services
    if assigned:
        lessons = (services.courses.get_course("spanish").lessons[0].id,)
        window_driver.window.features.classroom.assignments.save_assignment(
            Assignment("Week 1", LessonSelection("spanish", lessons, "hear"))
        )
    else:
        window_driver.window.context.learner.change_settings(goal="hear")
    speech_server.suspend_process()
    window_driver.start_lesson("spanish")
    assert window_driver.get_button_names() == ["Cancel"]


def test_unresponsive_speech_server_does_not_block_the_lesson(
    speech_server, window_driver, monkeypatch
):
    monkeypatch.setattr("desktop.ui.voice_page.VOICE_TIMEOUT_SECONDS", 0.2)
    speech_server.suspend_process()
    window_driver.start_lesson("spanish")
    window_driver.wait_until(lambda: isinstance(window_driver.page, LessonPage))
    assert "Listen" not in window_driver.get_button_names()
    speech_server.resume_process()
    window_driver.wait_until(lambda: "Listen" in window_driver.get_button_names())
    window_driver.wait_until(lambda: speech_server.has_queued_word(window_driver.screen.word))
    speech_server.suspend_process()
    for _ in range(5):
        window_driver.advance_step()
    assert window_driver.window.services.store.fetch_value("SELECT count(*) FROM events") >= 3


def test_engine_starts_only_after_unmuting(speech_server, window_driver):
    window_driver.window.context.learner.change_settings(muted=True)
    window_driver.start_lesson("spanish")
    assert isinstance(window_driver.page, LessonPage) and not get_voice_threads()
    window_driver.click_button("Turn sound on")
    window_driver.wait_until(lambda: speech_server.has_queued_word(window_driver.screen.word))
    assert (
        "Listen" in window_driver.get_button_names() and window_driver.runner.capabilities.has_voice
    )


def test_engine_does_not_start_if_the_machine_config_disables_sound(
    speech_server, launch_app, tmp_path, monkeypatch
):
    (tmp_path / "lab.toml").write_text("sound = false\n")
    monkeypatch.setenv("KEENLY_LAB", str(tmp_path / "lab.toml"))
    driver = launch_app()
    driver.sign_up()
    driver.start_lesson("spanish")
    assert isinstance(driver.page, LessonPage) and not get_voice_threads()


def test_a_course_with_no_language_starts_no_engine(window_driver):
    window_driver.start_lesson("ten-words")
    assert isinstance(window_driver.page, LessonPage) and not get_voice_threads()


@pytest.mark.parametrize("hung", [False, True])
def test_closing_the_window_during_voice_loading_exits_cleanly(speech_server, hung):
    if hung:
        speech_server.suspend_process()
    command = [sys.executable, "-c", CLOSING_WHILE_WAITING]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert (result.returncode, result.stdout) == (0, "Finding a voice…\n"), result.stderr
