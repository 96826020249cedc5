"""Tests of a merge whose process is killed or that runs out of disk space."""

import os
import shutil
import subprocess
import sys

import pytest

from desktop.sync.merge import merge_files
from tests.support.managed_store import find_files_containing, open_managed_store

MERGE_UNTIL_KILLED = """
import os, sys
from pathlib import Path
from desktop.sync.merge import merge_files
from desktop.storage.store import Store
merge_files(Store(Path(sys.argv[1])), [Path(sys.argv[2])], lambda done: done > 0.2 and os._exit(9))
"""
MERGE_WITH_FULL_DISK = """
import os, sys
from contextlib import suppress
from pathlib import Path
from desktop.sync.merge import merge_files
from desktop.storage.store import Store, StoreError
small, directory, source = map(Path, sys.argv[1:])
with Store(directory / "keenly.db") as store:
    for free_bytes in (0, 40_000, 150_000):
        with suppress(OSError):
            (small / "filler").write_bytes(bytes(1 << 20))
        os.truncate(small / "filler", (small / "filler").stat().st_size - free_bytes)
        try:
            print(merge_files(store, [source]).errors)
        except StoreError as error:
            print(error.code.name, error.path == store.path)
"""


@pytest.fixture
def source(create_store_machine):
    source = create_store_machine()
    learner = source.create_learner("Zenobia")
    for _ in range(40):
        source.log_lesson(learner, reading=0.5, outcome=None)
    return source


@pytest.mark.parametrize("next_run", ["merge", "window"])
def test_a_killed_merge_leaves_one_private_copy_that_the_next_run_removes(
    source, create_store_machine, tmp_path, next_run
):
    destination, system_directory = create_store_machine(), tmp_path / "system"
    system_directory.mkdir()
    command = [
        sys.executable,
        "-c",
        MERGE_UNTIL_KILLED,
        destination.store.path,
        source.save_bundle(),
    ]
    environment = os.environ | {"TMPDIR": str(system_directory)}
    assert subprocess.run(command, env=environment, check=False).returncode == 9
    assert not list(system_directory.iterdir())
    (temporary_directory,) = destination.directory.glob(".keenly-*")
    assert sys.platform == "win32" or not temporary_directory.stat().st_mode & 0o077
    if next_run == "merge":
        merge_files(destination.store, [create_store_machine().directory])
    else:
        with open_managed_store(destination.directory):
            pass
    assert find_files_containing(destination.directory, b"Zenobia") == []


@pytest.mark.parametrize("is_bundle", [False, True])
@pytest.mark.parametrize(
    ("full_location", "expected"), [("temporary", "[]"), ("data", "FULL True")]
)
def test_full_disk_is_not_reported_as_corruption(
    source, tmp_path, is_bundle, full_location, expected
):
    (mount_point := tmp_path / "small").mkdir()
    mount = 'mount -t tmpfs -o size=512k tmpfs "$0" && exec "$@"'
    prefix = ["unshare", "-Urm", "sh", "-c", mount, mount_point]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], check=False).returncode:
        pytest.skip("A small file system needs an unprivileged mount namespace.")
    directory = (mount_point if full_location == "data" else tmp_path) / "data"
    path = source.save_bundle() if is_bundle else source.directory
    command = [*prefix, sys.executable, "-c", MERGE_WITH_FULL_DISK, mount_point, directory, path]
    environment = os.environ | dict.fromkeys(("TMPDIR", "SQLITE_TMPDIR"), str(mount_point))
    output = subprocess.check_output(command, env=environment, text=True)
    assert output.splitlines() == [expected] * 3
