"""Tests of playback through PulseAudio and speech-dispatcher while output devices are added and
removed. test_sound.py runs them in a subprocess.
"""

import hashlib
import os
import socket
from dataclasses import replace
from pathlib import Path

import pytest

from desktop.features.lesson.ui.lesson_page import LessonPage
from desktop.session.view_states import QuestionState
from desktop.ui.devices import sound as sound_module
from desktop.ui.devices.sound import Sound, synthesize_chime
from desktop.ui.devices.voice import Voice
from resources.library.draft import Draft, DraftItem, DraftLesson, make_entry
from tests.desktop.ui.audio_servers import PulseServer, SpeechServer

DIRECTORY = Path(os.environ["KEENLY_TEST_AUDIO_DIRECTORY"])
REAL_DEVICES, REAL_HAS_ALSA_OUTPUT = vars(Sound)["_devices"], sound_module._has_alsa_output
TIMEOUT_MS = 30_000


@pytest.fixture(scope="module")
def pulse_server():
    server = PulseServer(DIRECTORY)
    yield server
    server.kill_process()


@pytest.fixture
def pulse_without_sinks(pulse_server, monkeypatch, qtbot, tmp_path):
    monkeypatch.setattr(Sound, "_devices", REAL_DEVICES)
    monkeypatch.setattr(sound_module, "_has_alsa_output", REAL_HAS_ALSA_OUTPUT)
    # Create a fake ALSA device file. It must not count as an audio output, because the PulseAudio
    # server does not list it.
    (tmp_path / "pcmC0D0p").touch()
    monkeypatch.setattr(sound_module, "_ALSA_DIRECTORY", tmp_path)
    qtbot.waitUntil(pulse_server.socket.exists, timeout=TIMEOUT_MS)
    pulse_server.remove_all_sinks()
    return pulse_server


@pytest.fixture
def speech_server(pulse_without_sinks, monkeypatch, qtbot):
    server = SpeechServer(DIRECTORY, "pulse")
    monkeypatch.setenv("SPEECHD_ADDRESS", f"unix_socket:{server.socket}")
    monkeypatch.setattr(Voice, "ENGINE", "speechd")
    try:
        qtbot.waitUntil(server.is_ready, timeout=TIMEOUT_MS)
        yield server
    finally:
        server.kill_process()


@pytest.fixture
def window_driver(pulse_without_sinks, window_driver):
    window_driver.wait_until(lambda: not window_driver.window.context.devices.sound.has_output)
    return window_driver


def wait_for_output(qtbot, sound, sink):
    qtbot.waitUntil(
        lambda: sound.can_play_clips and sound._output.id().data() == sink.encode(),
        timeout=TIMEOUT_MS,
    )


def start_listening_question(driver, course_id):
    driver.window.context.learner.change_settings(goal="hear")
    driver.start_lesson(course_id)
    driver.wait_until(lambda: isinstance(driver.page, LessonPage))
    driver.click_button("I know this already")
    assert isinstance(driver.screen, QuestionState)


def save_recorded_course(driver, clip):
    library, lesson = driver.window.services.courses.library, DraftLesson("one", "One")
    draft = Draft("own-0123abcd", "Own", "")
    recording = hashlib.sha256(clip).hexdigest()
    library.get_media_path(recording).parent.mkdir(parents=True, exist_ok=True)
    library.get_media_path(recording).write_bytes(clip)
    entries = (make_entry(word, word, f"thing {word}", "") for word in ("aba", "ibi", "ubu"))
    draft.items += [DraftItem(replace(entry, recording=recording), lesson) for entry in entries]
    course = library.save_course(draft)
    driver.page.rebuild_content()
    return course.id


def test_clips_and_speech_follow_the_default_output(
    speech_server, pulse_without_sinks, window_driver, qtbot
):
    sound = window_driver.window.context.devices.sound
    sound.voice.start_loading()
    window_driver.wait_until(sound.voice.ready.is_set)

    def assert_plays_on(sink):
        wait_for_output(qtbot, sound, sink)
        # Test speech in Mandarin, because Qt's speech-dispatcher plugin does not list eSpeak's
        # Mandarin voice ("cmn").
        for play in (
            lambda: sound.play_clip(synthesize_chime()),
            lambda: sound.speak_entry(make_entry("a", "爸爸", "", ""), "zh"),
        ):
            with pulse_without_sinks.record_sink(sink) as was_audible:
                play()
                qtbot.waitUntil(was_audible, timeout=TIMEOUT_MS)
            sound.stop_playback()
            qtbot.waitUntil(lambda: pulse_without_sinks.is_silent(sink), timeout=TIMEOUT_MS)

    pulse_without_sinks.add_sink("speakers")
    assert_plays_on("speakers")
    pulse_without_sinks.add_sink("headphones")
    assert_plays_on("headphones")
    pulse_without_sinks.remove_sink("headphones")
    assert_plays_on("speakers")
    pulse_without_sinks.remove_sink("speakers")
    window_driver.wait_until(lambda: not sound.has_output)
    pulse_without_sinks.add_sink("headphones")
    assert_plays_on("headphones")


def test_a_ready_voice_asks_no_listening_question_without_an_output(
    pulse_without_sinks, window_driver
):
    """Qt's mock speech engine, like the Windows engine, reports that it is ready even when there is
    no audio output device.
    """
    start_listening_question(window_driver, "english")
    assert (
        window_driver.screen.exercise_type == "recognise"
        and "Listen" not in window_driver.get_button_names()
    )
    first_engine = window_driver.window.context.devices.sound.voice.engine.speech
    pulse_without_sinks.add_sink("headphones")
    window_driver.wait_until(lambda: "Listen" in window_driver.get_button_names())
    assert window_driver.window.context.devices.sound.voice.engine.speech is not first_engine
    # The current question stays a written one after an audio output is added, because the learner
    # has already seen its word.
    assert window_driver.screen.exercise_type == "recognise"
    question = window_driver.advance_until(
        QuestionState, lambda screen: screen.exercise_type == "hear"
    )
    pulse_without_sinks.remove_sink("headphones")
    window_driver.wait_until(lambda: window_driver.screen.exercise_type == "recognise")
    window_driver.process_events()
    assert question.word.entry.label in window_driver.get_text().splitlines()
    assert "Listen" not in window_driver.get_button_names()


def test_recording_plays_and_its_question_falls_back_to_text_without_an_output(
    pulse_without_sinks, window_driver, qtbot
):
    pulse_without_sinks.add_sink("headphones")
    wait_for_output(qtbot, window_driver.window.context.devices.sound, "headphones")
    with pulse_without_sinks.record_sink("headphones") as was_audible:
        start_listening_question(
            window_driver, save_recorded_course(window_driver, synthesize_chime())
        )
        window_driver.wait_until(was_audible)
    assert window_driver.screen.exercise_type == "hear"
    pulse_without_sinks.remove_sink("headphones")
    window_driver.wait_until(lambda: window_driver.screen.exercise_type == "recognise")


def test_a_corrupt_recording_gives_a_written_question(pulse_without_sinks, window_driver, qtbot):
    pulse_without_sinks.add_sink("headphones")
    wait_for_output(qtbot, window_driver.window.context.devices.sound, "headphones")
    start_listening_question(
        window_driver, save_recorded_course(window_driver, b"RIFF" + bytes(100))
    )
    window_driver.wait_until(lambda: window_driver.screen.exercise_type == "recognise")


def test_stopping_speech_does_not_cancel_a_screen_reader(
    speech_server, pulse_without_sinks, window_driver, qtbot
):
    pulse_without_sinks.add_sink("speakers")
    voice = window_driver.window.context.devices.sound.voice
    voice.start_loading()
    window_driver.wait_until(voice.ready.is_set)
    with socket.socket(socket.AF_UNIX) as reader, reader.makefile(newline="\r\n") as replies:
        reader.connect(str(speech_server.socket))
        reader.settimeout(TIMEOUT_MS / 1000)

        def read_until(*codes):
            return next(line[:3] for line in replies if line.startswith(codes))

        reader.sendall(b"SET self NOTIFICATION all on\r\n")
        read_until("220 ")
        reader.sendall(b"SET self PRIORITY message\r\n")
        read_until("202 ")
        reader.sendall(b"SPEAK\r\n")
        read_until("230 ")
        reader.sendall(b"Listen, then pick the picture. Picture one.\r\n.\r\n")
        read_until("701 ")
        voice.speak_text("es", "el perro")
        window_driver.wait_until(lambda: "Queueing message |el perro|" in speech_server.read_log())
        voice.stop()
        # In the speech-dispatcher protocol, event 702 means that a message finished playing, and
        # event 703 that it was cancelled.
        assert read_until("702 ", "703 ") == "702"
    assert "cancel self" in speech_server.read_log().lower()
