import re
import threading

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from desktop.features.authoring.ui.tables import WordsModel
from desktop.features.home.ui.home_page import HomePage
from desktop.ui.error_messages import translate_message
from desktop.ui.tasks import TaskPage
from desktop.ui.widgets import isolate_bidi
from resources.importers.errors import ImportErrorCode, ImportWarningCode
from tests.desktop.features.authoring.ui.author import (
    click_buttons,
    drop_files,
    get_rows,
    list_stored_courses,
    wait_for_task,
    write_sample_deck,
)
from tests.support.import_samples import ANIMALS, create_picture, write_file, write_xlsx


def test_a_dropped_deck_is_previewed_added_and_learned(window_driver, tmp_path):
    assert drop_files(window_driver, write_sample_deck(tmp_path))
    assert get_rows(window_driver, 1, 2)[:2] == [("el perro", "dog"), ("el gato", "cat")]
    assert window_driver.window.isActiveWindow()
    click_buttons(window_driver, "1 left out")
    assert get_rows(window_driver, 0, 1, 2) == [("5", "vacío", ImportWarningCode.NO_MEANING)]
    assert list_stored_courses(window_driver) == []
    click_buttons(window_driver, "Add this course")
    [course] = list_stored_courses(window_driver)
    entries = course.get_lesson_entries("1")
    assert [e.pictures[0].kind if e.pictures else "" for e in entries] == [
        "image",
        "art",
        "art",
        "",
    ]
    context = window_driver.window.context
    assert context.courses.get_home_summary(context.learner.profile).due_count == 1
    click_buttons(window_driver, "Pets", "Start")
    window_driver.advance_step()
    assert window_driver.runner.snapshot.course_id == course.id


def test_pictures_and_history_can_be_declined(window_driver, tmp_path):
    drop_files(window_driver, write_sample_deck(tmp_path))
    click_buttons(
        window_driver, "Add pictures to 2 words", "Keep my Anki progress", "Add this course"
    )
    [course] = list_stored_courses(window_driver)
    assert [len(entry.pictures) for entry in course.get_lesson_entries("1")] == [1, 0, 0, 0]
    context = window_driver.window.context
    assert context.courses.get_home_summary(context.learner.profile).due_count == 0


def test_columns_can_be_swapped_and_back_discards_the_import(window_driver, tmp_path):
    drop_files(window_driver, write_xlsx(tmp_path / "a.xlsx", {"One": ANIMALS}))
    click_buttons(window_driver, "Swap them")
    assert get_rows(window_driver, 2, 1) == ANIMALS
    click_buttons(window_driver, "Back")
    assert isinstance(window_driver.page, HomePage) and list_stored_courses(window_driver) == []


def test_pasted_list_and_dropped_directory_are_imported(window_driver, tmp_path):
    click_buttons(window_driver, "Add your own words")
    QGuiApplication.clipboard().setText("<b>uno</b>\tone\ndos\t<img src=x>")
    click_buttons(window_driver, "Paste a list")
    assert get_rows(window_driver, 1, 2) == [("<b>uno</b>", "one"), ("dos", "<img src=x>")]
    click_buttons(window_driver, "Back")
    for name, colour in (("rojo", "red"), ("azul", "blue")):
        write_file(tmp_path / "Colours" / f"{name}.png", create_picture(colour))
    assert drop_files(window_driver, tmp_path / "Colours")
    click_buttons(window_driver, "Add this course")
    assert [(course.get_title(), course.size) for course in list_stored_courses(window_driver)] == [
        ("Colours", 2)
    ]
    assert isinstance(window_driver.page, HomePage)


def test_import_error_is_displayed_and_returns_home(window_driver, tmp_path):
    drop_files(window_driver, write_file(tmp_path / "deck.apkg", b"PK\3\4 and no more"))
    assert ImportErrorCode.DAMAGED in window_driver.get_text()
    click_buttons(window_driver, "OK")
    assert isinstance(window_driver.page, HomePage) and list_stored_courses(window_driver) == []


def test_conflicting_version_can_be_kept(window_driver, tmp_path):
    drop_files(window_driver, path := write_sample_deck(tmp_path))
    click_buttons(window_driver, "Add this course")
    drop_files(window_driver, path)
    click_buttons(window_driver, "Add pictures to 2 words", "Add this course", "Keep both")
    assert len(list_stored_courses(window_driver)) == 2


def test_lesson_page_rejects_dropped_files(window_driver, tmp_path):
    window_driver.start_lesson()
    assert not drop_files(window_driver, write_sample_deck(tmp_path))


def test_long_task_can_be_cancelled(window_driver):
    def run_until_cancelled(progress):
        while not threading.Event().wait(0.01):
            progress(0.5)

    results = []
    window_driver.window.context.tasks.run_task("Working", run_until_cancelled, results.append)
    assert isinstance(window_driver.page, TaskPage)
    window_driver.click_button("Cancel")
    wait_for_task(window_driver)
    assert isinstance(window_driver.page, HomePage) and results == []


def test_every_import_message_is_translated(window):
    for template in (*ImportErrorCode, *ImportWarningCode):
        values = dict.fromkeys(re.findall(r"{(\w+)}", template), "7")
        window.context.learner.set_language("en")
        english = translate_message(template, **values)
        assert english == template.format(**dict.fromkeys(values, isolate_bidi("7")))
        window.context.learner.set_language("es")
        assert translate_message(template, **values) != english


def test_meaning_only_match_is_suggested_unchecked(window_driver, tmp_path):
    text = "der Hund,dog\ndie Taste,the key\ndie Katze,cat\ndas Boot,the boat\n"
    drop_files(window_driver, write_file(tmp_path / "a.csv", text))
    model = window_driver.window.current_page.findChild(WordsModel)

    def get_check_states():
        states = (model.index(row, 0).data(Qt.ItemDataRole.CheckStateRole) for row in range(4))
        return [{Qt.CheckState.Checked: 1, Qt.CheckState.Unchecked: 0}[state] for state in states]

    assert get_check_states() == [1, 0, 1, 0]
    click_buttons(window_driver, "Add pictures to 2 words", "Add pictures to 2 words")
    assert get_check_states() == [1, 0, 1, 0]
    model.setData(model.index(3, 0), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole)
    click_buttons(window_driver, "Add this course")
    [course] = list_stored_courses(window_driver)
    assert [bool(e.pictures) for e in course.get_lesson_entries("1")] == [True, False, True, True]
