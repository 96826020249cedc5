"""Helpers that drive the authoring pages in window tests."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

from desktop.ui.tasks import TaskPage
from tests.support.import_samples import create_picture, create_sound, write_apkg

_DROP_ACTIONS = (Qt.DropAction.CopyAction,)
_MOUSE_STATE = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)


def wait_for_task(student):
    student.wait_until(lambda: not isinstance(student.page, TaskPage))
    student.process_events()


def click_buttons(student, *names):
    for name in names:
        student.click_button(name)
        wait_for_task(student)


def drop_files(student, *paths, position=None):
    """Send drag and drop events for `paths` to the window; return whether it accepted them."""
    student.process_events()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    position = position or student.window.rect().center()
    enter = QDragEnterEvent(QPointF(position), *_DROP_ACTIONS, data, *_MOUSE_STATE)
    QApplication.sendEvent(student.window.windowHandle(), enter)
    if enter.isAccepted():
        QApplication.sendEvent(
            student.window.windowHandle(),
            QDropEvent(QPointF(position), *_DROP_ACTIONS, data, *_MOUSE_STATE),
        )
        wait_for_task(student)
    return enter.isAccepted()


def get_table(student):
    [view] = student.find_visible(QTableView)
    return view


def get_rows(student, *columns):
    model = get_table(student).model()
    return [
        tuple(model.index(row, column).data() for column in columns)
        for row in range(model.rowCount())
    ]


def get_cell_center(student, row, column):
    view = get_table(student)
    rectangle = view.visualRect(view.model().index(row, column))
    return view.viewport().mapTo(student.window, rectangle.center())


def select_cell(student, row, column):
    QTest.mouseClick(
        student.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=get_cell_center(student, row, column),
    )
    student.process_events()


def list_stored_courses(student):
    library = student.window.services.courses.library
    return [course for course in library.list_courses() if library.find_stored_course(course.id)]


def write_sample_deck(directory):
    """Write a deck with a picture, a recording, catalogue words, history and an invalid note."""
    notes = [
        ("el perro[sound:a.wav]", 'dog<img src="a.png">'),
        ("el gato", "cat"),
        ("el pájaro", "bird"),
        ("ojalá", "if only"),
        ("vacío", ""),
    ]
    return write_apkg(
        directory / "deck.apkg",
        notes,
        media={"a.png": create_picture(), "a.wav": create_sound()},
        decks=["Pets"] * len(notes),
        reviews=[(1, 1_700_000_000_000, 3, 1, 2500)],
    )
