from dataclasses import replace

import pytest

from desktop.config.toml_file import read_toml
from desktop.features.classroom.assignments import (
    Assignment,
    AssignmentDirectory,
    read_assignment,
    recognize_assignment,
    write_assignment,
)
from desktop.features.classroom.gradebook import list_assigned_lessons, read_gradebook
from desktop.features.classroom.learner_progress import WordStatus
from desktop.features.classroom.result_sources import SourceCache
from desktop.session.lesson_selection import LessonSelection
from keenly_common.errors import UserError
from keenly_common.outputs import Content
from resources.library import Library
from resources.library.draft import Draft
from resources.library.importing import prepare_import
from tests.desktop.features.classroom.simulated_classroom import LESSON
from tests.support import import_samples


@pytest.fixture
def imported_course(session_driver, tmp_path):
    import_samples.write_file(tmp_path / "sol.png", import_samples.create_picture())
    import_samples.write_file(tmp_path / "sol.wav", import_samples.create_sound(200_000))
    rows = "word,meaning,picture,sound\nsol,sun,sol.png,sol.wav\nmar,sea,,\npan,bread,,\n"
    return session_driver.services.courses.library.save_course(
        prepare_import([import_samples.write_file(tmp_path / "unit.csv", rows)]).draft
    )


def get_progress(simulated_classroom, assignment):
    library = simulated_classroom.instructor.services.courses.library
    (lesson_ref,) = list_assigned_lessons(assignment, library)
    sources = SourceCache(simulated_classroom.instructor.store.path)
    (row,) = read_gradebook(
        sources,
        library,
        lesson_ref,
        simulated_classroom.shared_directory,
        simulated_classroom.instructor.clock.now(),
    ).rows
    return row


def rename_course(library, course_id, title):
    draft = Draft.from_course(library.find_stored_course(course_id))
    draft.set_title(title)
    library.save_course(draft)


def test_assignment_file_embeds_course_and_media(session_driver, imported_course, tmp_path):
    assignment = Assignment("Week 1", LessonSelection(imported_course.id, ("1",)), id="abc")
    write_assignment(
        assignment, path := tmp_path / "lab" / "1.toml", session_driver.services.courses.library
    )
    library = Library(tmp_path / "account")
    assert AssignmentDirectory(tmp_path / "account", library, path.parent).read_files() == (
        {path: assignment},
        {},
    )
    original, installed = map(
        Draft.from_course, (imported_course, library.find_stored_course(imported_course.id))
    )
    assert (
        installed.get_content() == original.get_content()
        and len(installed.get_media_digests()) == 2
    )
    assert all(
        library.read_media(item) == session_driver.services.courses.library.read_media(item)
        for item in original.get_media_digests()
    )
    assert recognize_assignment(path) is Content.DATA

    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_assignment(path, Library(tmp_path / "windows")) == assignment
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(UserError, match="its course is damaged"):
        read_assignment(path, Library(tmp_path / "truncated"))


def test_newer_revision_replaces_only_unedited_copy(session_driver, imported_course, tmp_path):
    author, course_id = session_driver.services.courses.library, imported_course.id
    student, colleague = Library(tmp_path / "student"), Library(tmp_path / "colleague")
    assignment = Assignment("Week 1", LessonSelection(course_id, ("1",)))
    write_assignment(assignment, older := tmp_path / "older.toml", author)
    for library in (student, colleague):
        read_assignment(older, library)
    rename_course(colleague, course_id, "Edited")
    rename_course(author, course_id, "Second")
    write_assignment(assignment, newer := tmp_path / "newer.toml", author)
    for library, expected in ((author, "Second"), (student, "Second"), (colleague, "Edited")):
        for path in (newer, older):
            read_assignment(path, library)
        assert library.find_stored_course(course_id).get_title() == expected


@pytest.mark.parametrize("second_goal", ["recognise", "spell"])
def test_assignments_on_same_lesson_have_separate_progress(simulated_classroom, second_goal):
    ana = simulated_classroom.create_machine("Ana")
    ana.classroom.assignments.create_assignment(Assignment("Week 1", LESSON))
    ana.classroom.assignments.create_assignment(
        Assignment("Week 2", replace(LESSON, goal=second_goal))
    )
    assignments = ana.classroom.assignments.list_assignments()
    for expected in ([True, False], [True, True]):
        ana.start_session()
        ana.finish_session()
        simulated_classroom.submit_results(ana)
        assert [
            bool(item.get_passed_lessons(ana.store, ana.profile.id)) for item in assignments
        ] == expected
        assert [get_progress(simulated_classroom, item).passed for item in assignments] == expected


def test_version_1_pass_counts_only_for_version_1_assignment(session_driver):
    assignments = session_driver.classroom.assignments
    path = assignments.save_assignment(old := Assignment("Week 1", LESSON))
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.store.execute("UPDATE sittings SET assignment = NULL")
    write_assignment(replace(old, title="Week 1, retitled", id=old.key), path)
    assignments.create_assignment(Assignment("Week 2", LESSON))
    passed = [
        item.get_passed_lessons(session_driver.store, session_driver.profile.id)
        for item in assignments.list_assignments()
    ]
    assert passed == [{"ten-words"}, set()]


def test_manually_retitled_copy_gets_new_key(session_driver):
    path = session_driver.classroom.assignments.create_assignment(Assignment("Week 1", LESSON))
    copy = path.with_name("copy.toml")
    copy.write_text(path.read_text().replace("Week 1", "Week 2") + "# mine\n")
    assert len({item.key for item in session_driver.classroom.assignments.list_assignments()}) == 2
    assert recognize_assignment(copy) is Content.FOREIGN


@pytest.mark.parametrize("has_voice", [False, True])
def test_listening_goal_requires_audio(simulated_classroom, has_voice):
    ana, assignment = (
        simulated_classroom.create_machine("Ana"),
        Assignment("Week 1", replace(LESSON, goal="hear")),
    )
    ana.classroom.assignments.save_assignment(assignment)
    ana.start_session(can_speak=has_voice)
    assert ana.finish_session().outcome == "passed"
    simulated_classroom.submit_results(ana)
    row = get_progress(simulated_classroom, assignment)
    assert (row.passed, row.passed_in_writing) == (has_voice, not has_voice)
    assert (WordStatus.KNOWN in row.word_statuses) == has_voice
    assert bool(assignment.get_passed_lessons(ana.store, ana.profile.id)) == has_voice
    assert bool(assignment.get_written_passes(ana.store, ana.profile.id)) != has_voice


def test_assignment_of_many_lessons_stays_within_the_line_limit(tmp_path):
    lesson_ids = tuple(map(str, range(2000)))
    path = tmp_path / "long.toml"
    write_assignment(Assignment("Long", LessonSelection("spanish", lesson_ids)), path)
    assert read_toml(path).values["lessons"] == list(lesson_ids)
