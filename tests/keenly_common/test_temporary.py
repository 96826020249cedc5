"""Temporary files are private, and the next run removes those of a killed process."""

import os
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from keenly_common.files import write_atomically
from keenly_common.temporary import remove_abandoned_files, temporary_directory

WRITER = """
import sys
from pathlib import Path
from keenly_common.files import write_atomically
with write_atomically(Path(sys.argv[1])) as path:
    path.write_text("names")
    print(path, flush=True)
    input()
"""
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")


def start_writer(path):
    command = [sys.executable, "-c", WRITER, str(path)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline()
    return process


def write_text(path, text):
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text)


def list_names(directory):
    return sorted(path.name for path in directory.iterdir())


def test_next_run_removes_files_of_killed_process_and_keeps_those_of_live_process(tmp_path):
    with start_writer(tmp_path / "live") as live, start_writer(tmp_path / "killed") as killed:
        killed.kill()
        killed.wait()
        assert len(list_names(tmp_path)) == 2
        write_text(tmp_path / "next", "")
        assert len(list(tmp_path.glob(".*"))) == 1
        live.communicate("\n")
    assert list_names(tmp_path) == ["live", "next"]
    assert (tmp_path / "live").read_text() == "names"


@posix_only
def test_temporary_file_is_private_and_finished_file_has_default_permissions(tmp_path):
    (tmp_path / "ordinary").touch()
    with write_atomically(tmp_path / "finished") as path:
        path.touch()
        (root,) = tmp_path.glob(".*")
        assert path.is_relative_to(root)
        assert stat.S_IMODE(root.stat().st_mode) & 0o777 == 0o700
    assert (tmp_path / "finished").stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_concurrent_writers_keep_each_others_files(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda index: write_text(tmp_path / str(index), "x"), range(200)))
    assert list_names(tmp_path) == sorted(map(str, range(200)))


def test_directory_of_another_host_is_removed_only_when_stale(tmp_path):
    root = tmp_path / ".keenly-000000-00000000.tmp"
    root.mkdir()
    (root / "lock").touch()
    remove_abandoned_files(tmp_path)
    assert root.exists()
    for path in (root / "lock", root):
        os.utime(path, (time.time() - 7200,) * 2)
    remove_abandoned_files(tmp_path)
    assert not root.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_legacy_files_are_removed_unless_open(tmp_path):
    (tmp_path / ".keenly-0123abcd" / "data").mkdir(parents=True)
    (tmp_path / ".keenly-0123abcd" / "data" / "table.csv").write_text("names")
    retained_names = [".0123456789abcdef.partial", ".keenly-notes", "thesis.partial"]
    for name in [*retained_names, ".fedcba9876543210.partial"]:
        (tmp_path / name).touch()
    with (tmp_path / retained_names[0]).open("w"), temporary_directory(tmp_path):
        pass
    assert list_names(tmp_path) == retained_names
