"""The window's handling of storage errors and unhandled exceptions."""

import sys
from contextlib import contextmanager

import pytest

from benchmarks.random_input import InputFuzzer
from desktop.app.main import install_exception_hook
from desktop.common.error_log import LOG_NAME
from desktop.features.lesson.ui import lesson_page as lesson_screen
from desktop.session.view_states import FeedbackState, QuestionState, ResultState, TeachState
from tests.support.window_driver import Key


@contextmanager
def simulate_full_disk(store):
    """Make event inserts in `store` fail as if the disk were full, by limiting its page count and
    adding a trigger that allocates pages for each event.
    """
    store.execute("CREATE TABLE ballast (bytes)")
    store.execute(
        "CREATE TRIGGER fill AFTER INSERT ON events "
        "BEGIN INSERT INTO ballast VALUES (zeroblob(200000)); END"
    )
    store.execute(f"PRAGMA max_page_count = {store.fetch_value('PRAGMA page_count')}")
    yield "full"
    store.execute("DROP TRIGGER fill")
    store.execute("PRAGMA max_page_count = 1000000")


@contextmanager
def simulate_read_only_store(store):
    store.execute("PRAGMA query_only = ON")
    yield "read-only"
    store.execute("PRAGMA query_only = OFF")


@contextmanager
def simulate_missing_directory(store):
    if sys.platform == "win32":
        pytest.skip("Windows does not let an open folder be moved")
    directory = store.path.parent
    moved_directory = directory.rename(directory.with_name(f"{directory.name} away"))
    yield "folder"
    moved_directory.rename(directory)


@pytest.fixture
def driver_with_exception_hook(window_driver, monkeypatch):
    """Return `window_driver` with Keenly's exception hook installed instead of pytest's."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    install_exception_hook(window_driver.window)
    return window_driver


@pytest.mark.parametrize(
    "simulate_failure", [simulate_full_disk, simulate_read_only_store, simulate_missing_directory]
)
def test_unsaved_answer_is_stored_on_retry(window_driver, simulate_failure):
    store = window_driver.window.services.store
    window_driver.start_lesson()
    question = window_driver.advance_until(QuestionState)
    event_count = store.fetch_value("SELECT count(*) FROM events")
    with simulate_failure(store) as cause:
        window_driver.press_keys(str(window_driver.get_correct_position() + 1))
        assert "not saved yet" in window_driver.get_text() and cause in window_driver.get_text()
        assert window_driver.screen is question and window_driver.runner.is_paused
    window_driver.click_button("Try again")
    assert isinstance(window_driver.screen, FeedbackState) and window_driver.screen.is_correct
    assert store.fetch_value("SELECT count(*) FROM events") == event_count + 1
    assert window_driver.advance_until(ResultState).outcome == "passed"


def test_session_can_be_left_while_the_data_directory_is_missing(driver_with_exception_hook):
    driver_with_exception_hook.start_lesson()
    driver_with_exception_hook.advance_step()
    with simulate_missing_directory(driver_with_exception_hook.window.services.store):
        driver_with_exception_hook.press_keys(Key.Key_Return)
        driver_with_exception_hook.click_button("Try again")
        assert "not saved yet" in driver_with_exception_hook.get_text()
        driver_with_exception_hook.click_button("Finish for now")
        assert driver_with_exception_hook.get_button_names()
    driver_with_exception_hook.window.pop_to_root()
    for name in ("Ana", "Continue"):
        driver_with_exception_hook.click_button(name)
    assert driver_with_exception_hook.runner.step == 2


def test_failed_setting_save_shows_the_error_and_the_stored_value(driver_with_exception_hook):
    driver_with_exception_hook.click_button("Settings")
    with simulate_read_only_store(driver_with_exception_hook.window.services.store) as cause:
        driver_with_exception_hook.click_button("Dark")
        assert cause in driver_with_exception_hook.get_text()
        driver_with_exception_hook.click_button("Go back")
    assert driver_with_exception_hook.find_button("Automatic").isChecked()


def test_unhandled_error_shows_the_error_page_and_logs_no_personal_data(
    driver_with_exception_hook, monkeypatch, data_directory
):
    driver_with_exception_hook.start_lesson()
    with monkeypatch.context() as patch:
        patch.setattr(
            driver_with_exception_hook.runner,
            "advance_screen",
            lambda: {}[driver_with_exception_hook.window.context.learner.profile.name],
        )
        driver_with_exception_hook.click_button("Next")
    assert (
        "Something went wrong" in driver_with_exception_hook.get_text()
        and "KeyError" not in driver_with_exception_hook.get_text()
    )
    log = (data_directory / LOG_NAME).read_text(encoding="utf-8")
    assert "KeyError" in log and "LessonPage.apply_input" in log
    assert "Ana" not in log and "/" not in log and "\\" not in log
    driver_with_exception_hook.click_button("Go back")
    driver_with_exception_hook.advance_step()


def test_repeatedly_failing_page_can_be_left(driver_with_exception_hook, monkeypatch):
    monkeypatch.setattr(
        driver_with_exception_hook.window.services.courses, "predict_known_words", None
    )
    driver_with_exception_hook.click_button("Progress")
    driver_with_exception_hook.click_button("Go back")
    assert "Something went wrong" in driver_with_exception_hook.get_text()
    driver_with_exception_hook.click_button("Go to the first screen")
    assert "Ana" in driver_with_exception_hook.get_button_names()


@pytest.mark.parametrize("in_lesson", [False, True])
def test_random_input_raises_no_error_and_never_blocks_navigation(window_driver, in_lesson):
    if in_lesson:
        window_driver.start_lesson()
    input_generator = InputFuzzer(window_driver.window, seed=1)
    input_generator.send_inputs(150)
    assert len(input_generator.page_counts) >= 4


def test_lesson_pauses_after_the_idle_timeout(window_driver, monkeypatch):
    monkeypatch.setattr(lesson_screen, "_IDLE_TIMEOUT_SECONDS", 1)
    window_driver.start_lesson()
    window_driver.wait_until(lambda: window_driver.runner.is_paused)
    window_driver.click_button("Resume")
    assert isinstance(window_driver.screen, TeachState)
