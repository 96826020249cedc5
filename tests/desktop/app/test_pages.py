import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from desktop.ui.theme.theme import DARK, LARGE_TEXT_SCALE, LIGHT, theme
from desktop.ui.widgets import Art, Button, Dropdown, Field, set_tab_order
from tests.support.page_catalog import visit_all_pages
from tests.support.window_driver import Key


def assert_fits(driver):
    """Assert that no visible widget in the window of `driver` is clipped, except by vertical
    scrolling.
    """
    window = driver.window
    for area in driver.find_visible(QScrollArea):
        assert area.widget().width() <= area.viewport().width()
    for widget in driver.find_visible(QAbstractButton) + driver.find_visible(QLabel):
        rect = QRect(widget.mapTo(widget.parentWidget(), QPoint()), widget.size())
        assert widget.parentWidget().rect().contains(rect), widget.accessibleName() or widget.text()
        if isinstance(widget, Button):
            assert widget.width() >= widget.sizeHint().width(), widget.text()
        elif isinstance(widget, QLabel) and widget.wordWrap():
            assert widget.height() >= widget.heightForWidth(widget.width()), widget.text()
    assert (
        window.current_page.minimumSizeHint().boundedTo(window.size())
        == window.current_page.minimumSizeHint()
    )


@pytest.mark.parametrize(
    ("size", "course", "language", "settings"),
    [
        ((1024, 600), "ten-words", "es", {"text_scale": LARGE_TEXT_SCALE}),
        ((1024, 600), "arabic", "en", {"goal": "spell", "theme": "dark"}),
    ],
)
def test_every_page_fits_and_has_named_controls_in_the_tab_order(
    launch_app, tmp_path, size, course, language, settings
):
    driver = launch_app(tmp_path / "no camera.mp4")
    window = driver.window
    window.resize(*size)
    for name in visit_all_pages(driver, course, language, **settings):
        driver.process_events()
        assert (window.width(), window.height()) == size
        assert_fits(driver)
        start = window.focusWidget()
        assert driver.page.isAncestorOf(start) and start.isVisible(), name
        reached = {start}
        for _ in set_tab_order(driver.page):
            QTest.keyClick(window.windowHandle(), Key.Key_Tab)
            reached.add(window.focusWidget())
        assert all(control.accessibleName() for control in reached), name
        assert reached >= {
            control for control in driver.find_visible(QAbstractButton) if control.isEnabled()
        }, name
        start.setFocus()


def test_a_lesson_fills_a_4k_window(window_driver):
    window_driver.start_lesson()
    [initial_height] = [art.height() for art in window_driver.find_visible(Art)]
    window_driver.window.resize(3840, 2160)
    window_driver.wait_until(lambda: theme.zoom > 2.5)
    window_driver.process_events()
    assert_fits(window_driver)
    assert window_driver.find_visible(Art)[0].height() > 3 * initial_height
    assert window_driver.find_button("Next").height() > 120


def test_settings_apply_immediately_and_persist_per_learner(window_driver, launch_app):
    for name in ("Settings", "Dark", "Larger text", "Chimes, cheers and short breaks", "Sound"):
        window_driver.click_button(name)
    assert window_driver.window.grab().toImage().pixelColor(2, 2).name() == DARK.page.lower()
    window_driver = launch_app()
    assert (theme.colours, theme.text_zoom) == (LIGHT, 1)
    window_driver.click_button("Ana")
    settings = window_driver.window.context.learner.profile.settings
    assert (theme.colours, theme.text_zoom) == (DARK, LARGE_TEXT_SCALE)
    assert (settings.cues, settings.muted) == (False, True)
    window_driver.click_button("Change learner")
    assert (theme.colours, theme.text_zoom) == (LIGHT, 1)


def test_profile_deletion_requires_confirmation(window_driver):
    for name in ("Settings", "Delete my profile"):
        window_driver.click_button(name)
    picture = window_driver.find_button("Erase everywhere").grab().toImage()
    assert picture.pixelColor(12, picture.height() // 2).name() != LIGHT.accent.lower()
    window_driver.press_keys(Key.Key_Return)
    assert window_driver.window.services.profiles.list_profiles()
    for name in ("Delete my profile", "Erase everywhere"):
        window_driver.click_button(name)
    assert not window_driver.window.services.profiles.list_profiles()
    assert "Welcome to Keenly" in window_driver.get_text()


def test_user_text_is_not_parsed_as_markup(launch_app):
    name = "<h1>{0} %n &amp;</h1>"
    driver = launch_app()
    driver.sign_up(name)
    assert f"Hello, {name}!" in driver.get_text()
    driver.click_button("Settings")
    driver.click_button("Delete my profile")
    labels = driver.window.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_the_course_named_on_the_command_line_opens_first(launch_app):
    driver = launch_app(course="spanish")
    driver.sign_up()
    driver.click_button("Start")
    assert driver.runner.snapshot.course_id == "spanish"


def test_search_filters_a_long_profile_list(launch_app):
    services = launch_app().window.services
    for number in range(100):
        services.profiles.create_profile(f"Pupil {number}", "🦊")
    driver = launch_app()
    driver.click_button("Show 89 more")
    assert "Pupil 99" in driver.get_button_names()
    driver.click_button(driver.find_visible(Field)[0])
    driver.type_text("pupil 99")
    assert [name for name in driver.get_button_names() if "Pupil" in name] == ["Pupil 99"]


def test_search_ignores_diacritics_and_enter_opens_the_single_match(launch_app):
    services = launch_app().window.services
    for name in ("Ana López", *(f"Pupil {number}" for number in range(19))):
        services.profiles.create_profile(name, "🦊")
    driver = launch_app()
    assert_fits(driver)
    assert driver.page.scroller.verticalScrollBar().maximum() == 0
    driver.type_text("lopez")
    driver.press_keys(Key.Key_Return)
    assert "Hello, Ana López!" in driver.get_text()


def test_toast_is_hidden_when_a_page_is_pushed(window_driver):
    window_driver.window.show_toast("Saved")
    assert "Saved" in window_driver.get_text()
    window_driver.start_lesson()
    assert "Saved" not in window_driver.get_text()


def test_toast_is_hidden_on_sign_out(window_driver):
    window_driver.window.show_toast("Saved")
    window_driver.click_button("Change learner")
    assert "Saved" not in window_driver.get_text()


def test_long_profile_list_is_paginated(launch_app):
    services = launch_app().window.services
    with services.store.open_transaction():
        for number in range(230):
            services.profiles.create_profile(f"Pupil {number}", "🦊")
    driver = launch_app()
    driver.click_button("Show 200 more")
    driver.click_button("Show 19 more")
    assert sum("Pupil" in name for name in driver.get_button_names()) == 230


def test_long_dropdown_has_a_scroll_bar(window_driver):
    for name in ("Add your own words", "Type them in", "Course"):
        window_driver.click_button(name)
    [languages] = window_driver.find_visible(Dropdown)
    languages.showPopup()
    window_driver.process_events()
    assert languages.view().verticalScrollBar().isVisible()
    assert languages.view().sizeHintForRow(0) >= 30
    languages.hidePopup()


def test_focused_control_is_visible_after_returning_to_a_page(window_driver):
    window_driver.open_course("spanish")
    window_driver.click_button(
        window_driver.window.services.courses.get_course("spanish").lessons[-1].get_title("en")
    )
    window_driver.press_keys(Key.Key_Escape)
    window_driver.click_button("Finish for now")
    assert not window_driver.window.focusWidget().visibleRegion().isEmpty()
