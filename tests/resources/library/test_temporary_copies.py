"""An import's temporary files are created in the data directory with owner-only permissions. If the
process is killed, the next import removes them.
"""

import os
import subprocess
import sys

import pytest

from desktop.cli.import_words import import_words
from keenly_common.errors import UserError
from resources.importers.files import TemporaryFileError
from resources.library import Library
from resources.library.importing import prepare_import
from resources.library.spreadsheet import write_csv
from tests.desktop.features.authoring.ui.author import write_sample_deck
from tests.support.import_samples import write_file

# `KILLED_IMPORT` simulates a process that is killed during an import, by replacing one function
# with a call to `os._exit`, which skips all cleanup.
KILLED_IMPORT = """
import os, sys
from pathlib import Path
from unittest.mock import patch
from desktop.cli.import_words import import_words
with patch(sys.argv[2], lambda *_: os._exit(9)):
    import_words(Path(sys.argv[1]))
"""


@pytest.mark.parametrize(
    "function_name",
    ["resources.importers.anki.package.read_collection", "resources.library.draft.write_course"],
)
def test_next_import_removes_private_files_of_killed_import(
    tmp_path, data_directory, function_name
):
    system_directory = tmp_path / "system"
    system_directory.mkdir()
    command = [sys.executable, "-c", KILLED_IMPORT, write_sample_deck(tmp_path), function_name]
    environment = os.environ | {"TMPDIR": str(system_directory)}
    assert subprocess.run(command, env=environment, check=False).returncode == 9
    leftovers = list(data_directory.rglob(".keenly-*"))
    assert leftovers and not list(system_directory.iterdir())
    assert os.name == "nt" or not any(path.stat().st_mode & 0o077 for path in leftovers)
    import_words(write_file(tmp_path / "next.csv", "perro,dog\ngato,cat"))
    assert not list(data_directory.rglob(".keenly-*"))


def test_unwritable_library_raises_temporary_file_error(tmp_path):
    blocked_directory = write_file(tmp_path / "file", "") / "data"
    with pytest.raises(TemporaryFileError) as caught:
        prepare_import([write_sample_deck(tmp_path)], library=Library(blocked_directory))
    assert caught.value.filename == str(blocked_directory)


def test_a_stored_course_is_not_replaced_by_importing_it(tmp_path, data_directory):
    import_words(write_file(tmp_path / "a.csv", "perro,dog\ngato,cat"))
    [path] = (data_directory / "courses").glob("*.db")
    content = path.read_bytes()
    with pytest.raises(UserError):
        import_words(path, replace=True)
    assert path.read_bytes() == content


@pytest.mark.skipif(os.name == "nt", reason="Symbolic links need a privilege on Windows.")
def test_media_are_not_exported_through_a_link(tmp_path, data_directory):
    draft, library = prepare_import([write_sample_deck(tmp_path)]).draft, Library(data_directory)
    write_csv(draft, library, tmp_path / "out.csv")
    media_path = next((tmp_path / "out media").iterdir())
    media_path.unlink()
    media_path.symlink_to(write_file(tmp_path / "notes.txt", "mine"))
    write_csv(draft, library, tmp_path / "out.csv")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_deck_imports_into_a_relative_data_directory(tmp_path, monkeypatch, run_keenly):
    deck = write_sample_deck(tmp_path)
    monkeypatch.chdir(tmp_path)
    run_keenly("import", deck, data="relative")
    assert list(tmp_path.glob("relative/courses/*.db"))
