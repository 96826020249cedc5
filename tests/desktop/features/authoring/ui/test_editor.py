import sqlite3
from contextlib import closing

import pytest

from desktop.features.authoring.ui.tables import WordColumn
from desktop.features.home.ui.home_page import HomePage
from resources.library.importing import prepare_import
from tests.desktop.features.authoring.ui.author import (
    click_buttons,
    drop_files,
    get_cell_center,
    get_rows,
    list_stored_courses,
    select_cell,
    write_sample_deck,
)
from tests.support.import_samples import create_picture, write_file
from tests.support.window_driver import Key


@pytest.fixture
def author(window_driver, tmp_path):
    drop_files(window_driver, write_sample_deck(tmp_path))
    click_buttons(window_driver, "Add and edit")
    return window_driver


def load_saved_entries(author):
    [course] = list_stored_courses(author)
    return course.get_lesson_entries(course.lessons[0].id)


def edit_cell(author, row, column, text):
    select_cell(author, row, column)
    author.press_keys(Key.Key_Return)
    author.type_text(text)


def test_a_course_can_be_typed_with_the_keyboard_alone(window_driver):
    click_buttons(window_driver, "Add your own words", "Type them in")
    for text in ("uno", "one", "dos", "two"):
        window_driver.type_text(text)
        window_driver.press_keys(Key.Key_Return)
    click_buttons(window_driver, "Save")
    assert [(e.word, e.get_meaning()) for e in load_saved_entries(window_driver)] == [
        ("uno", "one"),
        ("dos", "two"),
    ]
    assert isinstance(window_driver.page, HomePage)


def test_open_cell_editor_is_saved_and_entry_id_is_preserved(author):
    before = load_saved_entries(author)[1]
    edit_cell(author, 1, WordColumn.WORD, "la gata")
    click_buttons(author, "Save")
    assert (load_saved_entries(author)[1].word, load_saved_entries(author)[1].id) == (
        "la gata",
        before.id,
    )


def test_incomplete_word_is_reported_and_not_saved(author):
    before = load_saved_entries(author)
    click_buttons(author, "Add a word")
    author.type_text("solo")
    click_buttons(author, "Save")
    assert "“solo” is unfinished" in author.get_text() and load_saved_entries(author) == before
    click_buttons(author, "OK", "Remove this word")
    assert len(get_rows(author, WordColumn.WORD)) == len(before)


def test_dropped_picture_is_added_to_its_row_and_can_be_tagged(author, tmp_path):
    path = write_file(tmp_path / "hope.png", create_picture("green"))
    assert drop_files(author, path, position=get_cell_center(author, 3, WordColumn.WORD))
    click_buttons(author, "Picture 1")
    author.press_keys(Key.Key_Home, Key.Key_Space)
    click_buttons(author, "Done", "Save")
    [added] = load_saved_entries(author)[3].pictures
    assert author.window.services.courses.library.read_media(added.source) == create_picture(
        "green"
    )
    assert added.other_concepts == (("dog", 0.25),)


def test_invalid_picture_file_is_rejected(author, tmp_path):
    drop_files(
        author,
        write_file(tmp_path / "a.png", "text"),
        position=get_cell_center(author, 3, WordColumn.WORD),
    )
    assert "This picture is damaged" in author.get_text()


def test_catalogue_pictures_can_be_added(author):
    click_buttons(author, "Find in the catalogue", "Add them all", "Save")
    imported_picture, *catalogue_pictures = load_saved_entries(author)[0].pictures
    assert (
        imported_picture.kind,
        {catalogue_picture.subject for catalogue_picture in catalogue_pictures},
    ) == ("image", {"dog"})


@pytest.mark.parametrize(
    ("button", "suffix"), [("Save to hand out", ".keenly"), ("Save as CSV", ".csv")]
)
def test_export_includes_unsaved_edits(author, tmp_path, set_dialog_path, button, suffix):
    set_dialog_path(tmp_path / "out")
    edit_cell(author, 3, WordColumn.MEANING, "hopefully")
    click_buttons(author, button)
    imported = prepare_import([tmp_path / f"out{suffix}"]).draft
    assert imported.items[3].entry.get_meaning() == "hopefully"
    assert len(imported.get_media_digests()) == 2


def test_unsaved_changes_prompt_on_back_and_close(author):
    before = load_saved_entries(author)
    edit_cell(author, 0, WordColumn.WORD, "x")
    assert not author.window.close()
    click_buttons(author, "Keep editing", "Back", "Don't save")
    assert isinstance(author.page, HomePage) and load_saved_entries(author) == before


def test_editing_and_deleting_do_not_modify_past_sessions(author, data_directory):
    def dump_database():
        with closing(sqlite3.connect(data_directory / "keenly.db")) as database:
            return list(database.iterdump())

    click_buttons(author, "Back", "Pets", "Start")
    for _ in range(6):
        author.advance_step()
    author.window.pop_page()
    before = dump_database()
    assert any(line.startswith('INSERT INTO "events"') for line in before)
    click_buttons(author, "Edit")
    edit_cell(author, 0, WordColumn.WORD, "el can")
    click_buttons(author, "Save")
    assert load_saved_entries(author)[0].word == "el can" and dump_database() == before
    click_buttons(author, "Edit", "Course", "Delete this course", "Delete it")
    assert list_stored_courses(author) == [] and dump_database() == before


def test_deleting_a_course_returns_home_without_signing_out(author):
    click_buttons(author, "Course", "Delete this course", "Delete it")
    assert "Hello, Ana!" in author.get_text() and not list_stored_courses(author)


def test_optional_diacritics_switch_is_saved(author):
    click_buttons(author, "Course", "Accents and vowel marks are optional", "Done", "Save")
    [course] = list_stored_courses(author)
    assert course.diacritics_optional
