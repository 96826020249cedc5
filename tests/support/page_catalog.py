"""Navigates to every page of the application, so that a test can make assertions on each."""

from pathlib import Path

from desktop.app.error_page import show_error_page
from desktop.features.home.ui.progress_page import ProgressPage
from desktop.features.profiles.ui.camera_page import offer_to_erase_readings
from desktop.features.profiles.ui.credits_page import CreditsPage
from desktop.session.view_states import FailedTestState, QuestionState, ResultState, TestStartState
from desktop.storage.errors import StoreError, StoreErrorCode
from desktop.ui.routes import SettingsRoute
from tests.support.window_driver import Key


def raise_disk_full():
    raise StoreError(StoreErrorCode.FULL, Path.home() / "Keenly" / "keenly.db")


def visit_all_pages(driver, course="ten-words", language="en", **settings):
    """Navigate `driver` to each page, and yield the page's name while it is shown. `driver` must
    control a newly launched application with no profiles and with a camera.
    """
    window = driver.window
    window.context.learner.set_language(language)
    driver.page.rebuild_content()
    yield "welcome"
    driver.sign_up()
    window.context.learner.change_settings(**settings)
    yield "first home"
    driver.open_course(course)
    yield "course"
    driver.press_keys(Key.Key_Return)
    yield "consent"
    driver.press_keys(Key.Key_Tab, Key.Key_Return)
    yield "preview"
    driver.press_keys(Key.Key_Return)
    yield "teach"
    driver.advance_until(QuestionState)
    yield "ask"
    driver.advance_step(correct=False)
    yield "wrong"
    driver.click_button(driver.page.toolbar.belief_button)
    driver.advance_until(QuestionState)
    yield "beliefs"
    driver.advance_step()
    yield "right"
    driver.click_button(driver.page.toolbar.belief_button)
    driver.press_keys(Key.Key_Escape)
    yield "pause"
    driver.press_keys(Key.Key_Escape)
    driver.page.apply_input(raise_disk_full)
    yield "unsaved"
    driver.page.resume_session()
    driver.advance_until(TestStartState)
    yield "test start"
    driver.advance_step()
    yield "test"
    driver.advance_until(FailedTestState, correct=False)
    yield "not yet"
    driver.advance_until(ResultState)
    yield "result"
    driver.press_keys(Key.Key_Return, Key.Key_Escape)
    yield "home"
    context = window.context
    window.push_page(ProgressPage(context))
    yield "progress"
    window.push_page(CreditsPage(window))
    yield "credits"
    window.push_page(SettingsRoute())
    yield "settings"
    offer_to_erase_readings(context)
    yield "erase"
    show_error_page(context, KeyError())
    yield "mishap"
    window.pop_to_root()
    yield "profiles"
