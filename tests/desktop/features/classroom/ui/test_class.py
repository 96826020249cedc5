from dataclasses import replace

import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.service import ClassroomService
from desktop.features.classroom.ui import gradebook_page
from desktop.features.classroom.ui.submission_worker import SubmissionWorker
from desktop.session import view_states
from desktop.session.lesson_selection import LessonSelection
from desktop.sync.bundle import BUNDLE_SUFFIX, save_bundle
from desktop.ui.routes import AddTomlFileRoute
from tests.desktop.features.authoring.ui.author import click_buttons
from tests.support.lab_files import write_machine_config
from tests.support.session_driver import ConstantCamera, SessionDriver
from tests.support.window_driver import Key

LESSON = LessonSelection("ten-words", ("ten-words",))


@pytest.fixture
def shared_directory(tmp_path, monkeypatch, set_dialog_path):
    (directory := tmp_path / "shared").mkdir()
    set_dialog_path(directory)
    monkeypatch.setattr(gradebook_page, "_REFRESH_INTERVAL_MS", 50)
    return directory


def get_table_rows(instructor):
    model = instructor.page.model
    columns = range(model.columnCount())
    return [[model.index(row, n).data() for n in columns] for row in range(1, model.rowCount())]


def open_gradebook(instructor):
    instructor.click_button("For instructors")
    instructor.click_button("See the class")


def test_assignment_file_reaches_learner_and_results_reach_gradebook(
    launch_app, shared_directory, tmp_path, monkeypatch, data_directory, set_dialog_path
):
    instructor = launch_app()
    for name in ("For instructors", "Assignments", "New assignment"):
        instructor.click_button(name)
    instructor.type_text("Week 3")
    for name in ("70%", "Choose…", "Assign"):
        instructor.click_button(name)
    assert "Pick at least one lesson." in instructor.get_text()
    lessons = instructor.page.lessons
    position = lessons.visualItemRect(lessons.item(0)).center()
    QTest.mouseClick(lessons.viewport(), Qt.MouseButton.LeftButton, pos=position)
    instructor.click_button("Assign")
    set_dialog_path(tmp_path / "week")
    click_buttons(instructor, "Save the file…")

    monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "laptop"))
    student = launch_app()
    student.window.services.store.execute("PRAGMA synchronous = OFF")
    student.sign_up()
    student.window.push_page(AddTomlFileRoute(tmp_path / "week.toml"))
    student.wait_until(lambda: "Week 3" in student.get_text())
    student.press_keys(Key.Key_Escape)
    assert "From your teacher: Week 3" in student.get_text()
    student.click_button("Do the next lesson")
    assert student.runner.session.pass_mark == 0.7
    student.advance_until(view_states.ResultState)
    student.click_button("Done")
    assert "1 of 1 lesson passed" in student.get_text()

    monkeypatch.setenv("KEENLY_DATA", str(data_directory))
    instructor = launch_app()
    open_gradebook(instructor)
    instructor.wait_until(lambda: "1 of 1 student passed" in instructor.get_text())
    ((name, status, *marks),) = get_table_rows(instructor)
    assert (name, status[:6], set(marks)) == ("Ana", "Passed", {"Knows it"})


def test_submission_is_retried_when_directory_becomes_available(window_driver, tmp_path):
    missing_directory = tmp_path / "away"
    ClassroomService(window_driver.window.services).assignments.save_assignment(
        Assignment("Week 1", LESSON, results_directory=missing_directory)
    )
    window_driver.page.rebuild_content()
    worker = window_driver.window.findChild(SubmissionWorker)
    window_driver.wait_until(
        lambda: (
            worker.submit_pending()
            or "not handed in yet" in window_driver.window.toast_label.text()
        )
    )
    missing_directory.mkdir()
    window_driver.wait_until(
        lambda: worker.submit_pending() or list(missing_directory.glob(f"*{BUNDLE_SUFFIX}"))
    )


def test_gradebook_refreshes_prints_and_hides_readings(
    launch_app, shared_directory, tmp_path, monkeypatch, set_dialog_path
):
    instructor, driver = launch_app(), SessionDriver(tmp_path / "laptop")
    open_gradebook(instructor)
    instructor.wait_until(lambda: "No lessons yet" in instructor.get_text())
    instructor.click_button("Shared folder…")
    with driver.services:
        driver.store.execute("PRAGMA synchronous = OFF")
        driver.profile = driver.services.profiles.save_profile(
            replace(driver.profile, name="<b>Zoë</b> & co")
        )
        driver.update_settings(minutes=0.5)
        driver.start_session(camera=ConstantCamera(0.7319))
        driver.run_step()
        save_bundle(driver.store, shared_directory / f"stick{BUNDLE_SUFFIX}")
        instructor.wait_until(lambda: get_table_rows(instructor))
        assert get_table_rows(instructor)[0][1] == "Working · 1 min"
        driver.finish_session()
        save_bundle(driver.store, shared_directory / f"stick{BUNDLE_SUFFIX}")
    (shared_directory / f"torn{BUNDLE_SUFFIX}").write_bytes(b"torn")
    instructor.wait_until(
        lambda: "1 needs help" in instructor.get_text() and "torn" in instructor.get_text()
    )

    set_dialog_path(tmp_path / "saved")
    click_buttons(instructor, "Save as PDF…")

    # The print dialog is native, so replace it with one that prints to a file.
    def choose_printer(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", choose_printer)
    click_buttons(instructor, "Print…")
    for name in ("saved.pdf", "printed.pdf"):
        page = pypdfium2.PdfDocument((tmp_path / name).read_bytes())[0]
        text = " ".join(page.get_textpage().get_text_bounded().split())
        assert "<b>Zoë</b> & co" in text and "Ran out of time" in text and "duzetuzi" in text
        for output in (text, instructor.get_text(), str(get_table_rows(instructor))):
            assert not any(
                word in output.lower() for word in ("0.73", "73%", "camera", "attention")
            )


def open_populated_gradebook(launch, learner_count):
    services = launch().window.services
    ClassroomService(services).assignments.save_assignment(Assignment("Week 1", LESSON))
    with services.store.open_transaction():
        for number in range(learner_count):
            services.profiles.create_profile(f"Pupil-{number}", "🦊")
    instructor = launch()
    open_gradebook(instructor)
    instructor.wait_until(lambda: instructor.page.model.rowCount() > learner_count)
    return instructor


def test_pdf_lists_each_learner_once_with_headers_on_every_page(
    launch_app, set_dialog_path, tmp_path
):
    instructor = open_populated_gradebook(launch_app, 70)
    set_dialog_path(tmp_path / "class.pdf")
    click_buttons(instructor, "Save as PDF…")
    document = pypdfium2.PdfDocument((tmp_path / "class.pdf").read_bytes())
    pages = [page.get_textpage().get_text_bounded().split() for page in document]
    assert len(pages) > 2 and all("duzetuzi" in page for page in pages)
    names = [word for page in pages for word in page if word.startswith("Pupil")]
    assert sorted(names) == sorted(f"Pupil-{number}" for number in range(70))


def test_cancelled_pdf_export_writes_no_file(launch_app, set_dialog_path, tmp_path):
    instructor = open_populated_gradebook(launch_app, 3000)
    set_dialog_path(tmp_path / "out" / "class.pdf")
    instructor.click_button("Save as PDF…")
    click_buttons(instructor, "Cancel")
    assert "Print…" in instructor.get_button_names() and not (tmp_path / "out").exists()


def test_home_page_prefers_next_assigned_lesson(window_driver):
    services = window_driver.window.services
    services.store.execute("PRAGMA synchronous = OFF")
    first, _, third = (lesson.id for lesson in services.courses.get_course("spanish").lessons[:3])
    ClassroomService(services).assignments.save_assignment(
        Assignment("Week 1", LessonSelection("spanish", (first, third)))
    )
    window_driver.page.rebuild_content()
    window_driver.click_button("Do the next lesson")
    window_driver.advance_until(view_states.ResultState)
    window_driver.click_button("Done")
    assert "Continue" not in window_driver.get_button_names()
    window_driver.press_keys(Key.Key_Return)
    assert window_driver.runner.snapshot.lesson_id == third


def test_assignment_saved_to_shared_directory_is_listed_once(launch_app, tmp_path, set_dialog_path):
    (assignments_directory := tmp_path / "assigned").mkdir()
    write_machine_config(f"assignments = '{assignments_directory}'")
    instructor = launch_app()
    assignments = ClassroomService(instructor.window.services).assignments
    assignments.save_assignment(Assignment("Week 1", LESSON))
    set_dialog_path(assignments_directory / "week")
    for name in ("For instructors", "Assignments", "Save the file…"):
        click_buttons(instructor, name)
    assert list(assignments.read_files()[0]) == [assignments_directory / "week.toml"]


def test_removing_assignment_requires_confirmation(launch_app):
    instructor = launch_app()
    assignments = ClassroomService(instructor.window.services).assignments
    assignments.save_assignment(Assignment("Week 1", LESSON))
    for name in ("For instructors", "Assignments", "Remove", "Keep it", "Remove"):
        instructor.click_button(name)
    assert assignments.list_assignments()
    instructor.click_button("Remove")
    assert not assignments.list_assignments() and "Nothing is assigned yet" in instructor.get_text()
