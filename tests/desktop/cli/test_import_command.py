import os
import struct
import subprocess
import sys

import pytest

from desktop.app.bootstrap import open_services
from desktop.cli.import_words import import_words
from resources.library import Library
from resources.library.draft import Draft
from resources.library.importing import prepare_import
from tests.support.import_samples import ANIMALS, write_apkg, write_file
from tests.support.managed_store import find_files_containing


@pytest.fixture
def words(tmp_path):
    return write_file(
        tmp_path / "Pets.csv", "Week 3\nword;meaning\n猫;cat\nel pájaro;bird\nojalá;if only"
    )


def test_dry_run_prints_only_words_and_saves_nothing(words, data_directory):
    command = [sys.executable, "-m", "desktop.cli", "import", words, "--dry-run"]
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True, env=environment
    )
    assert run.stdout == "猫\tcat\nel pájaro\tbird\nojalá\tif only\n"
    assert run.stderr == "line 1: “Week 3”: skipped, as it is above the header\n"
    assert list(data_directory.iterdir()) == []


def test_options_are_applied_to_the_course(words, data_directory, capsys):
    import_words(words, title="Mine", language="es", pictures=True)
    course = Library(data_directory).list_courses()[0]
    assert f"keenly --course {course.id}" in capsys.readouterr().out
    assert (course.get_title(), course.language) == ("Mine", "es")
    assert [bool(entry.pictures) for entry in course.get_lesson_entries("1")] == [
        False,
        True,
        False,
    ]


def test_reimport_requires_replace_to_overwrite_edits(words, data_directory):
    library = Library(data_directory)
    import_words(words)
    draft = Draft.from_course(library.list_courses()[0])
    draft.set_title("Edited")
    library.save_course(draft)
    with pytest.raises(ValueError, match="--replace"):
        import_words(words)
    assert library.get_course(draft.id).get_title() == "Edited"
    import_words(words, replace=True)
    assert library.get_course(draft.id).get_title() == "Pets"


def test_history_is_imported_for_the_named_learner(tmp_path, data_directory):
    deck = write_apkg(tmp_path / "d.apkg", ANIMALS, reviews=[(1, 1_700_000_000_000, 3, 1, 2500)])
    with pytest.raises(ValueError, match="No student is called ana"):
        import_words(deck, student="ana")
    assert not Library(data_directory).directory.exists()
    with open_services() as services:
        ana = services.profiles.create_profile("Ana", "🦊")
    import_words(deck, student="ana")
    with open_services() as services:
        assert services.courses.get_home_summary(ana).due_count == 1


def test_deleting_a_learner_removes_imported_history(tmp_path, data_directory):
    deck = write_apkg(tmp_path / "d.apkg", ANIMALS, reviews=[(1, 1_700_000_000_500, 3, 1, 2500)])
    with open_services() as services:
        ana = services.profiles.create_profile("Ana", "🦊")
        import_words(deck, student="Ana")
        assert find_files_containing(data_directory, b"2023-11-14T22:13:20")
        services.profiles.delete_profile(ana)
    for moment in (b"2023-11-14T22:13:20", struct.pack(">d", 1_700_000_000.5)):
        assert not find_files_containing(data_directory, moment)


def test_a_cancelled_import_keeps_neither_the_course_nor_its_history(tmp_path, data_directory):
    def cancel_at_the_end(fraction):
        if fraction == 1:
            raise InterruptedError

    deck = write_apkg(tmp_path / "d.apkg", ANIMALS, reviews=[(1, 1_700_000_000_000, 3, 1, 2500)])
    draft = prepare_import([deck]).draft
    with open_services() as services:
        ana = services.profiles.create_profile("Ana", "🦊")
        with pytest.raises(InterruptedError):
            services.courses.save_with_history(ana, draft, cancel_at_the_end)
        assert services.courses.library.find_stored_course(draft.id) is None
        services.courses.library.save_course(draft)
        assert services.courses.get_home_summary(ana).due_count == 0


def test_empty_file_error_includes_the_path(tmp_path, data_directory):
    with pytest.raises(ValueError, match=r"empty\.csv: No words were found"):
        import_words(write_file(tmp_path / "empty.csv", "word,meaning\n"))
    assert list(data_directory.iterdir()) == []
