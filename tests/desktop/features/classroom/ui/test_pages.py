from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.service import ClassroomService
from desktop.session.lesson_selection import LessonSelection
from desktop.storage.repositories.profiles import create_profile
from desktop.ui.theme.theme import LARGE_TEXT_SCALE
from desktop.ui.widgets import set_tab_order
from tests.desktop.app.test_pages import assert_fits
from tests.support.window_driver import Key

MARKUP = "<h1>{0} %n &amp;</h1>"
PAGES = (
    "Assignments",
    "See the class",
    "Class list",
    "Join profiles",
    "Export and report",
    "Studies",
)


def visit_pages(instructor):
    window = instructor.window
    instructor.click_button("For instructors")
    cards = [instructor.get_button_names().index(name) for name in PAGES]
    window.context.learner.set_language("es")
    window.set_theme(dark=True, text_zoom=LARGE_TEXT_SCALE)
    instructor.page.rebuild_content()
    yield "hub"
    for name, card in zip(PAGES, cards, strict=True):
        instructor.click_button(instructor.get_button_names()[card])
        yield name
        if name == "Assignments":
            instructor.click_button("Editar")
            yield "form"
            window.pop_page()
        window.pop_page()
        instructor.process_events()


def test_pages_fit_window_support_tab_and_escape_markup(launch_app):
    services = launch_app().window.services
    for name in (MARKUP, "Maximiliana Featherstonehaugh-Cholmondeley"):
        create_profile(services.store, name, "🦊", "en", services.clock.now(), class_name=MARKUP)
    lessons = LessonSelection("ten-words", ("ten-words",))
    ClassroomService(services).assignments.save_assignment(
        Assignment(MARKUP, lessons, class_name=MARKUP)
    )
    instructor = launch_app()
    for name in visit_pages(instructor):
        instructor.process_events()
        assert_fits(instructor)
        reached = set()
        for _ in set_tab_order(instructor.page):
            instructor.press_keys(Key.Key_Tab)
            reached.add(instructor.window.focusWidget())
        assert reached >= {
            button for button in instructor.find_visible(QAbstractButton) if button.isEnabled()
        }, name
        assert {widget.textFormat() for widget in instructor.find_visible(QLabel)} == {
            Qt.TextFormat.PlainText
        }
        assert not any("<h1>" in widget.toolTip() for widget in instructor.find_visible()), name
        if name in ("Assignments", "Class list"):
            assert MARKUP in instructor.get_text()
