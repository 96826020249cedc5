from functools import partial
from types import SimpleNamespace

import pytest

from desktop.features.study.ui import participant_login
from desktop.features.study.ui.participant_login import ParticipantLoginPage
from desktop.session import view_states
from tests.support.study_files import STUDY_HEADER, format_arm
from tests.support.window_driver import Key


@pytest.fixture
def launch_study(launch_app, data_directory):
    """Return a function that installs a study and opens it from the login page."""

    def open_study(extra="", arms=None, camera="off", header=STUDY_HEADER):
        (data_directory / "studies").mkdir(exist_ok=True)
        text = f"{header}{extra}\n{arms or format_arm('flashcards')}"
        (data_directory / "studies" / "study.toml").write_text(text, encoding="utf-8")
        driver = launch_app(camera)
        driver.window.services.store.execute("PRAGMA synchronous = OFF")
        driver.click_button("Take part in a study")
        return driver

    return open_study


def submit_number(driver, number):
    driver.type_text(number)
    driver.press_keys(Key.Key_Return)


def complete_step(driver):
    """Complete one session from the participant's home page, and return its outcome."""
    driver.click_button("Start")
    result = driver.advance_until(view_states.ResultState)
    assert "fota" not in driver.get_text()
    driver.click_button("Done")
    return result.outcome


def fetch_rows(driver, sql):
    return driver.window.services.store.fetch_rows(sql)


def test_participant_completes_consent_pretest_lesson_and_delayed_test(launch_study):
    driver = launch_study('pre_test = true\ndelayed_test = "0 minutes"')
    submit_number(driver, "P017")
    assert (
        "You will learn ten words." in driver.get_text() and "Participant 17" in driver.get_text()
    )
    driver.press_keys(Key.Key_Return)
    assert not fetch_rows(driver, "SELECT * FROM learners")
    driver.click_button("Yes, I agree")
    assert complete_step(driver) == "tested"

    driver.click_button("Start")
    assert not {"Translation", "What the tutor thinks", "Tell the tutor"} & set(
        driver.get_button_names()
    )
    assert "I know this already" not in driver.get_button_names()
    driver.advance_until(view_states.TestStartState)
    driver.advance_until(view_states.FailedTestState, correct=False)
    assert "fota" not in driver.get_text()
    driver = launch_study('pre_test = true\ndelayed_test = "0 minutes"')
    submit_number(driver, "17")
    assert [complete_step(driver), complete_step(driver)] == ["passed", "tested"]
    assert (
        "You have finished the study." in driver.get_text()
        and "flashcards" not in driver.get_text()
    )
    driver.click_button("Done")
    assert isinstance(driver.page, ParticipantLoginPage) and not driver.page.field.text()
    assert fetch_rows(driver, "SELECT kind, participant, arm FROM sittings ORDER BY number") == [
        (kind, "17", "flashcards") for kind in ("pretest", "lesson", "delayed")
    ]


def test_declining_or_withdrawing_stores_no_profile(launch_study):
    driver = launch_study()
    for typed in ("abc", "0", "9" * 19):
        submit_number(driver, typed)
        assert "Type the number" in driver.get_text()
    submit_number(driver, "5")
    driver.click_button("No, thanks")
    assert not fetch_rows(driver, "SELECT * FROM learners")
    submit_number(driver, "5")
    driver.click_button("Yes, I agree")
    driver.click_button("Leave the study")
    driver.click_button("Leave and erase")
    assert not fetch_rows(driver, "SELECT * FROM learners")
    submit_number(driver, "5")
    assert "has left the study" in driver.get_text()


def test_delay_is_enforced_only_on_machine_with_lesson_record(launch_study):
    driver = launch_study('delayed_test = "7 days"', header=STUDY_HEADER.replace("30", "0.1"))
    submit_number(driver, "1")
    driver.click_button("Yes, I agree")
    driver.click_button("Start")
    clock = driver.window.services.clock
    now = clock.get_monotonic_time
    clock.max_tick_seconds, clock.get_monotonic_time = 1e9, lambda: now() + 7
    driver.advance_until(view_states.ResultState)
    assert "Next time" not in driver.get_text()
    driver.click_button("Done")
    assert (
        "The later test opens on" in driver.get_text() and "Start" not in driver.get_button_names()
    )
    driver.click_button("Done")

    submit_number(driver, "2")
    driver.click_button("Yes, I agree")
    driver.click_button("I did the lesson on another computer")
    driver.click_button("Take the later test")
    assert driver.runner.session.kind == "delayed"


@pytest.mark.parametrize(("teacher", "expects_prompt"), [("keenly", True), ("keenly-blind", False)])
def test_only_camera_arm_requests_consent_and_declining_keeps_arm(
    launch_study, teacher, expects_prompt
):
    driver = launch_study(arms=format_arm(teacher), camera=None)
    submit_number(driver, "1")
    driver.click_button("Yes, I agree")
    driver.click_button("Start")
    assert ("May Keenly use the camera?" in driver.get_text()) == expects_prompt
    if expects_prompt:
        driver.click_button("No, thanks")
    driver.advance_step()
    assert ("Use the camera…" in driver.get_button_names()) == expects_prompt
    assert driver.runner.session.arm == teacher and not fetch_rows(driver, "SELECT * FROM readings")


@pytest.mark.parametrize(
    ("teacher", "camera"), [("keenly", "use"), ("keenly", "record"), ("keenly-blind", "record")]
)
def test_camera_consent_text_matches_arm_mode(launch_study, teacher, camera):
    driver = launch_study(arms=format_arm(teacher, f'camera = "{camera}"'), camera=None)
    submit_number(driver, "1")
    driver.click_button("Yes, I agree")
    for button in ("Start", "Use the camera…"):
        driver.click_button(button)
        text = driver.get_text()
        assert ("choose what to show you next" in text) == (camera == "use")
        assert ("does not change what you are shown" in text) == (camera == "record")
        assert "the researchers collect them" in text and "on this computer" not in text
        driver.click_button("No, thanks")


def test_disabled_camera_skips_consent_prompt(launch_study):
    driver = launch_study(arms=format_arm("keenly", 'camera = "record"'), camera="off")
    assert "it is off on this computer" in driver.get_text()
    submit_number(driver, "1")
    driver.click_button("Yes, I agree")
    driver.click_button("Start")
    assert "camera" not in " ".join([driver.get_text(), *driver.get_button_names()]).lower()


def test_listening_study_requires_audio(launch_study):
    driver = launch_study(
        'goal = "hear"\nlessons = [1]', header=STUDY_HEADER.replace("ten-words", "Japanese")
    )
    submit_number(driver, "1")
    assert "can't say the words aloud" in driver.get_text()


def test_a_researcher_adds_a_file_and_pilots_it(launch_app, tmp_path, set_dialog_path):
    path = tmp_path / "mine.toml"
    set_dialog_path(path)
    driver = launch_app()
    assert "Take part in a study" not in driver.get_button_names()
    driver.click_button("For instructors")
    driver.click_button("Studies")
    path.write_text(STUDY_HEADER + format_arm("flashcard"))
    driver.click_button("Add a study's file…")
    assert "line 8" in driver.get_text()
    driver.click_button("OK")
    path.write_text(STUDY_HEADER + format_arm("flashcards"))
    driver.click_button("Add a study's file…")
    driver.click_button("Pilot")
    submit_number(driver, "1")
    driver.click_button("Yes, I agree")
    driver.click_button("Start")
    assert driver.runner.session.purpose == "pilot"
    driver.click_button("Pause")
    driver.click_button("Finish for now")
    driver.press_keys(Key.Key_Escape, Key.Key_Escape)
    assert "Take part in a study" in driver.get_button_names()


def test_example_study_can_be_saved_and_piloted_from_window(launch_app, tmp_path, set_dialog_path):
    driver = launch_app()
    set_dialog_path(tmp_path / "mine.toml")
    for name in ("For instructors", "Studies", "Save an example…", "Add a study's file…", "Pilot"):
        driver.click_button(name)
    assert isinstance(driver.page, ParticipantLoginPage)


@pytest.mark.parametrize(
    ("scope", "is_loopback_only", "expected"),
    [
        ("network", False, "open to other computers"),
        ("machine", True, "stay on this computer"),
        ("machine", False, "only a firewall"),
    ],
)
def test_the_number_page_names_the_marker_scope(
    launch_study, monkeypatch, scope, is_loopback_only, expected
):
    # Stub the marker stream, because a real Lab Streaming Layer outlet would be visible on the test
    # machine's network.
    create_markers = partial(SimpleNamespace, is_loopback_only=is_loopback_only, is_recorded=False)
    monkeypatch.setattr(
        participant_login, "MarkerStream", lambda scope: create_markers(scope=scope)
    )
    assert expected in launch_study(f'markers = "{scope}"').get_text()
