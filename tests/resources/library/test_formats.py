"""Files saved by earlier versions still load, and corrupt files are handled safely."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from resources import is_correct_answer
from resources.library import Library
from resources.library.draft import Draft
from resources.library.importing import prepare_import
from tests.support.import_samples import create_sound

FIXTURE_DIRECTORY = Path(__file__).parent


def test_a_course_file_of_version_1_opens(data_directory):
    prepared, library = (
        prepare_import([FIXTURE_DIRECTORY / "version_1.keenly"]),
        Library(data_directory),
    )
    course = library.save_course(prepared.draft)
    assert (course.id, course.get_title(), course.language) == ("espanol-cdf0f663", "Español", "es")
    assert ([lesson.get_title() for lesson in course.lessons], prepared.word_list.warnings) == (
        ["Mascotas", "Más"],
        [],
    )
    entries = [entry for lesson in course.lessons for entry in course.get_lesson_entries(lesson.id)]
    assert [(e.word, e.get_meaning(), e.reading, len(e.pictures)) for e in entries] == [
        ("el perro", "dog", "", 2),
        ("el gato", "cat", "", 0),
        ("ojalá", "if only", "oxaˈla", 0),
        ("el pájaro", "", "", 1),
    ]
    dog = entries[0]
    assert is_correct_answer(dog, "el can")
    assert (dog.pictures[0].other_concepts, library.read_media(dog.recording)) == (
        (("cat", 0.25),),
        create_sound(),
    )


def test_a_saved_course_of_version_1_opens(data_directory):
    library = Library(data_directory)
    library.directory.mkdir()
    shutil.copy(FIXTURE_DIRECTORY / "version_1.db", library.directory / "espanol-cdf0f663.db")
    saved = Draft.from_course(library.get_course("espanol-cdf0f663"))
    assert (
        saved.get_content()
        == prepare_import([FIXTURE_DIRECTORY / "version_1.keenly"]).draft.get_content()
    )


def test_corrupt_files_are_read_or_rejected_within_memory_and_time_limits():
    command = [sys.executable, "-m", "tests.resources.library.fuzzing", "0", "40"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=FIXTURE_DIRECTORY.parents[2])
    assert run.returncode == 0, run.stderr[-3000:]
    outcomes = json.loads(run.stdout)
    assert min(outcomes["read"], outcomes["refused"]) > 60
