from PySide6.QtWidgets import QAbstractButton

from desktop.ui.routes import AddCourseRoute
from desktop.ui.theme.theme import LARGE_TEXT_SCALE
from desktop.ui.widgets import set_tab_order
from tests.desktop.app.test_pages import assert_fits
from tests.desktop.features.authoring.ui.author import click_buttons, drop_files, write_sample_deck
from tests.support.window_driver import Key


def iter_pages(student, directory):
    student.window.push_page(AddCourseRoute())
    yield "start"
    drop_files(student, write_sample_deck(directory))
    yield "preview"
    click_buttons(student, "1 omisión")
    yield "left out"
    click_buttons(student, "Añadir y editar")
    yield "editor"
    for name in ("Imagen 1", "Buscar en el catálogo", "Curso"):
        click_buttons(student, name)
        yield name
        student.press_keys(Key.Key_Escape)


def test_every_page_fits_in_spanish_with_larger_text_and_tab_reaches_each_control(
    window_driver, tmp_path
):
    window = window_driver.window
    window.resize(1024, 600)
    window.context.learner.change_settings(text_scale=LARGE_TEXT_SCALE, theme="dark")
    window.context.learner.set_language("es")
    for name in iter_pages(window_driver, tmp_path):
        window_driver.process_events()
        assert_fits(window_driver)
        reached = set()
        for _ in set_tab_order(window_driver.page):
            window_driver.press_keys(Key.Key_Tab)
            reached.add(window.focusWidget())
        assert all(widget.accessibleName() for widget in reached), name
        assert reached >= {
            b for b in window_driver.find_visible(QAbstractButton) if b.isEnabled()
        }, name
