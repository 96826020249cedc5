from PySide6.QtWidgets import QAbstractButton

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.enrolment import enrol_roster
from desktop.features.classroom.roster import read_roster
from desktop.features.classroom.service import ClassroomService
from desktop.session.lesson_selection import LessonSelection
from tests.desktop.app.test_pages import assert_fits
from tests.desktop.features.authoring.ui.author import click_buttons
from tests.desktop.features.classroom.ui.test_class import LESSON, open_populated_gradebook
from tests.support.lab_files import write_machine_config
from tests.support.session_driver import START_TIME, SessionDriver


def test_only_confirmed_row_renames_profile(launch_app, set_dialog_path, tmp_path):
    first, second = tmp_path / "5A.csv", tmp_path / "5B.csv"
    first.write_text("Roll no,Name,Class\n1001,Ana Diaz,5A\n1002,Bo Li,5A\n")
    second.write_text("Roll no,Name,Class\n1001,Ana Ruiz,5B\n1002,Dan Ro,5B\n")
    instructor = launch_app()
    services = instructor.window.services
    ana, bo = enrol_roster(services.store, read_roster(first), START_TIME).new
    set_dialog_path(second)
    for name in ("For instructors", "Class list", "Add from a spreadsheet"):
        click_buttons(instructor, name)
    assert "Same id, another name: 2" in instructor.get_text()
    assert_fits(instructor)
    buttons = instructor.find_visible(QAbstractButton)
    instructor.click_button(next(item for item in buttons if item.text() == "Same student"))
    instructor.click_button("Use this list")
    ids = {item.name: item.id for item in services.profiles.list_profiles()}
    assert (ids.pop("Ana Ruiz"), ids.pop("Bo Li"), list(ids)) == (ana.id, bo.id, ["Dan Ro"])


def test_imported_course_is_installed_in_other_account(
    launch_app, set_dialog_path, tmp_path, monkeypatch
):
    (shared := tmp_path / "assigned").mkdir()
    write_machine_config(f"assignments = '{shared}'")
    driver = SessionDriver()
    with driver.services:
        driver.use_generated_course(10)
        driver.classroom.assignments.create_assignment(
            Assignment("Week 1", LessonSelection(driver.course.id, ("l0",)))
        )
        driver.services.profiles.delete_profile(driver.profile)
    instructor = launch_app()
    set_dialog_path(shared / "week")
    for name in ("For instructors", "Assignments", "Save the file…"):
        click_buttons(instructor, name)
    assert "Every account in the lab now has it" in instructor.window.toast_label.text()

    monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "account"))
    student = launch_app()
    student.sign_up()
    student.click_button("Do the next lesson")
    assert student.runner.session.course == driver.course.id


def test_save_actions_replace_only_own_output_files(launch_app, set_dialog_path, tmp_path):
    instructor = open_populated_gradebook(launch_app, 1)
    ClassroomService(instructor.window.services).assignments.save_assignment(
        Assignment("Week 1", LESSON)
    )
    for page, button, suffix in (
        (None, "Save as PDF…", ".pdf"),
        ("Assignments", "Save the file…", ".toml"),
        ("Class list", "Save the list", ".csv"),
    ):
        if page:
            instructor.window.pop_page()
            instructor.click_button(page)
        set_dialog_path(path := tmp_path / f"output{suffix}")
        click_buttons(instructor, button)
        inode = path.stat().st_ino
        click_buttons(instructor, button)
        assert path.stat().st_ino != inode
        path.write_text("my own notes")
        click_buttons(instructor, button)
        assert path.read_text() == "my own notes" and "so it was kept" in instructor.get_text()
        instructor.click_button("OK")
