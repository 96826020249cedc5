"""Tests of backups, corruption handling, the application lock and data directory permissions."""

import copy
import os
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest

from desktop.storage import backups, migrations
from desktop.storage.backups import create_backup, list_backups
from desktop.storage.checks import SCHEMA_VERSION, check_file
from desktop.storage.errors import RESTORABLE_ERROR_CODES, StoreError, StoreErrorCode
from desktop.storage.maintenance import managed_store
from desktop.storage.maintenance.restore import find_latest_valid_backup, restore_backup
from desktop.storage.repositories.profiles import create_profile, list_profiles
from desktop.storage.store import Store
from tests.support.managed_store import corrupt_table, open_managed_store
from tests.support.session_driver import START_TIME

requires_posix = pytest.mark.skipif(
    os.name == "nt", reason="needs Unix's permissions or open files"
)


@pytest.fixture
def path(data_directory):
    return data_directory / "keenly.db"


def add_profile(store, name):
    return create_profile(store, name, "🦊", "en", START_TIME)


def launch_and_add_profile(path, name, day=0):
    with open_managed_store(path.parent, day) as store:
        add_profile(store, name)


def get_profile_names(path):
    with Store(path, create=False) as store:
        return [profile.name for profile in list_profiles(store)]


def get_launch_error(directory):
    with pytest.raises(StoreError) as error_info, open_managed_store(directory):
        pass
    return error_info.value


def set_version(path, version):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {version}")


def test_rotation_retains_one_backup_per_day_and_deletes_the_oldest(path):
    for day in range(9):
        launch_and_add_profile(path, f"Morning {day}", day)
    launch_and_add_profile(path, "Evening", 8)
    backup_list = list_backups(path)
    assert [entry.day for entry in backup_list] == [f"2027-03-0{day}" for day in range(9, 2, -1)]
    assert [len(get_profile_names(entry.path)) for entry in backup_list] == [10, 8, 7, 6, 5, 4, 3]


def test_a_large_store_keeps_fewer_backups(path, monkeypatch):
    monkeypatch.setattr(backups, "MAX_TOTAL_BYTES", 1000)
    for day in range(4):
        launch_and_add_profile(path, "Ana", day)
    assert len(list_backups(path)) == 2


def test_latest_backup_is_found_despite_clock_skew(path):
    launch_and_add_profile(path, "Ana")
    launch_and_add_profile(path, "Bo", day=-9000)
    assert get_profile_names(find_latest_valid_backup(path).path) == ["Ana", "Bo"]


def test_backup_is_skipped_when_disk_space_is_low(path, monkeypatch):
    launch_and_add_profile(path, "Ana")
    monkeypatch.setattr(backups, "_MIN_FREE_BYTES", 2**62)
    launch_and_add_profile(path, "Bo", day=1)
    assert [get_profile_names(entry.path) for entry in list_backups(path)] == [["Ana"]]
    assert get_profile_names(path) == ["Ana", "Bo"]


def test_writes_during_a_backup_succeed_and_are_included(path, monkeypatch):
    monkeypatch.setattr(backups, "_PAGES_PER_STEP", 2)
    with Store(path) as store:
        written = []

        def write_between_steps():
            if len(written) < 3:
                writer = threading.Thread(target=lambda: written.append(add_profile(store, "Late")))
                writer.start()
                writer.join()

        create_backup(store._connection, path, date.today(), is_cancelled=write_between_steps)
    assert get_profile_names(find_latest_valid_backup(path).path) == ["Late"] * 3


def test_daily_backup_is_flushed_incrementally(path, monkeypatch):
    with Store(path) as store:
        add_profile(store, "Ana")
        store.execute("INSERT INTO documents VALUES ('large', zeroblob(12000000))")
    sizes, fsync = [0], os.fsync

    def record_fsync(file):
        sizes.append(os.fstat(file).st_size)
        fsync(file)

    monkeypatch.setattr(os, "fsync", record_fsync)
    monkeypatch.setattr(managed_store, "_BACKUP_DELAY_SECONDS", 0)
    with open_managed_store(path.parent) as store:
        store._backup_thread.join()
    assert max(sizes) == find_latest_valid_backup(path).path.stat().st_size > 12_000_000
    assert max(later - earlier for earlier, later in pairwise(sizes)) < 4_000_000


@pytest.mark.parametrize("is_linked", [False, True])
def test_outdated_backup_is_renamed_then_truncated_incrementally(path, monkeypatch, is_linked):
    monkeypatch.setattr(backups, "_TRUNCATE_STEP_BYTES", 20_000)
    launch_and_add_profile(path, "Ana")
    (old,) = list_backups(path)
    original_bytes, link, sizes = old.path.read_bytes(), path.with_name("school's copy"), []
    if is_linked:
        link.hardlink_to(old.path)

    def record_partial_sizes():
        if not old.path.exists():
            sizes.extend(entry.stat().st_size for entry in old.path.parent.glob("*.partial"))
        assert not old.path.exists() or old.path.read_bytes() == original_bytes

    with Store(path) as store:
        create_backup(
            store._connection,
            path,
            START_TIME.date(),
            is_cancelled=record_partial_sizes,
            pause_seconds=0.001,
        )
    assert list(old.path.parent.iterdir()) == [find_latest_valid_backup(path).path] != [old.path]
    if is_linked:
        assert link.read_bytes() == original_bytes
    else:
        assert sizes[0] == len(original_bytes)
        assert all(0 < before - after <= 20_000 for before, after in pairwise([*sizes, 0]))


def test_new_store_schema_matches_the_migrations(path):
    layout = """SELECT m.type, tbl_name, m.name, coalesce(c.name, i.name) FROM sqlite_master AS m
        LEFT JOIN pragma_table_info(m.name) AS c LEFT JOIN pragma_index_info(m.name) AS i
        UNION SELECT id, migration_set, name, NULL FROM _sqlite_migrations"""
    with closing(sqlite3.connect(":memory:")) as migrated, Store(path) as new:
        migrations.apply_migrations(migrated)
        assert new.fetch_rows(layout) == migrated.execute(layout).fetchall()


def test_pre_migration_backup_is_created_and_never_rotated(path, monkeypatch):
    launch_and_add_profile(path, "Ana")
    monkeypatch.setattr("desktop.storage.store.SCHEMA_VERSION", SCHEMA_VERSION + 1)

    later = copy.deepcopy(migrations.migrations)
    monkeypatch.setattr(migrations, "migrations", later)

    @later()
    def interrupt_migration(db):
        db.execute("UPDATE learners SET name = 'Migrated'")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Store(path)
    monkeypatch.undo()
    assert get_profile_names(path) == ["Ana"]
    for day in range(1, 10):
        launch_and_add_profile(path, "Bo", day)
    [before] = [entry for entry in list_backups(path) if entry.version == SCHEMA_VERSION]
    assert get_profile_names(before.path) == ["Ana"]


@pytest.mark.parametrize(
    ("corrupt_file", "expected_code"),
    [
        (lambda path: corrupt_table(path, "cards"), StoreErrorCode.DAMAGED),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), StoreErrorCode.DAMAGED),
        (lambda path: path.write_bytes(bytes(8192)), StoreErrorCode.DAMAGED),
        (lambda path: set_version(path, SCHEMA_VERSION + 1), StoreErrorCode.NEWER),
        (lambda path: path.write_bytes(b""), StoreErrorCode.GONE),
    ],
)
def test_unusable_store_is_reported_unmodified_and_quarantined_on_restore(
    path, corrupt_file, expected_code
):
    launch_and_add_profile(path, "Ana")
    corrupt_file(path)
    before = path.read_bytes()
    error = get_launch_error(path.parent)
    assert error.code is expected_code and str(path) in str(error) and path.read_bytes() == before
    quarantined_path = restore_backup(path, find_latest_valid_backup(path))
    launch_and_add_profile(path, "Bo")
    assert get_profile_names(path) == ["Ana", "Bo"] and quarantined_path.read_bytes() == before


def test_deleted_store_with_backups_is_not_recreated_implicitly(path):
    launch_and_add_profile(path, "Ana")
    path.unlink()
    assert get_launch_error(path.parent).code is StoreErrorCode.GONE and not path.exists()
    assert restore_backup(path, None) is None
    with open_managed_store(path.parent) as store:
        assert list_profiles(store) == []
    assert get_profile_names(find_latest_valid_backup(path).path) == ["Ana"]


def test_latest_valid_backup_skips_corrupt_and_newer_files(path):
    for day, name in enumerate(["Ana", "Bo", "Cy"]):
        launch_and_add_profile(path, name, day)
    newest, middle, oldest = list_backups(path)
    set_version(newest.path, SCHEMA_VERSION + 1)
    corrupt_table(middle.path, "events")
    assert find_latest_valid_backup(path) == oldest


def test_corruption_in_a_large_store_blocks_writes_and_preserves_backups(path, monkeypatch):
    launch_and_add_profile(path, "Ana")
    corrupt_table(path, "cards")
    before, valid_backups = path.read_bytes(), list_backups(path)
    monkeypatch.setattr(managed_store, "MAX_SMALL_STORE_BYTES", 0)
    monkeypatch.setattr(managed_store, "_BACKUP_DELAY_SECONDS", 0)
    with open_managed_store(path.parent, day=1) as store:
        store._backup_thread.join()
        with pytest.raises(StoreError, match="damaged"):
            add_profile(store, "Bo")
    assert get_launch_error(path.parent).code is StoreErrorCode.DAMAGED
    assert path.read_bytes() == before and list_backups(path) == valid_backups


def test_random_corruption_yields_a_valid_store_or_store_error(path):
    launch_and_add_profile(path, "Ana")
    valid_bytes, rng, rejected_count = path.read_bytes(), random.Random(0), 0
    for _ in range(150):
        corrupt_bytes = bytearray(valid_bytes)
        # Oversample the header and schema, where corruption causes the most varied errors.
        offset = rng.randrange(rng.choice([100, 4096, len(valid_bytes) - 8]))
        corrupt_bytes[offset : offset + 4] = rng.randbytes(4)
        path.write_bytes(corrupt_bytes)
        try:
            managed_store.check_store_before_opening(path)
        except StoreError as error:
            assert error.code in RESTORABLE_ERROR_CODES
            rejected_count += 1
        else:
            assert len(get_profile_names(path)) == 1
        assert path.read_bytes() == corrupt_bytes
    assert rejected_count > 30


def test_lock_blocks_a_second_process_allows_reads_and_is_released_on_kill(path):
    launch_and_add_profile(path, "Ana")
    script = "from pathlib import Path; import sys\n"
    script += "from desktop.storage.maintenance.lock import AppLock\n"
    script += "lock = AppLock(Path(sys.argv[1])); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path.parent], **pipes) as first:
        first.stdout.readline()
        assert get_launch_error(path.parent).code is StoreErrorCode.IN_USE
        with pytest.raises(StoreError, match="already open"):
            restore_backup(path, find_latest_valid_backup(path))
        assert get_profile_names(path) == ["Ana"]
        first.kill()
    launch_and_add_profile(path, "Bo")
    (path.parent / "keenly.lock").write_text("debris from a crash")
    launch_and_add_profile(path, "Cy")


@requires_posix
def test_store_reconnects_and_relocks_after_a_remount(tmp_path):
    drive, unmounted_path = tmp_path / "drive", tmp_path / "away"
    with open_managed_store(drive) as store:
        add_profile(store, "Ana")
        drive.rename(unmounted_path)
        for _ in range(2):
            with pytest.raises(StoreError, match="missing"):
                add_profile(store, "Bo")
        with pytest.raises(StoreError, match="missing"):
            Store.open_existing(store.path)
        assert not drive.exists()
        # Simulate a remount: the files have the same paths but new inodes.
        shutil.copytree(unmounted_path, drive)
        add_profile(store, "Bo")
        assert get_launch_error(drive).code is StoreErrorCode.IN_USE
    assert get_profile_names(drive / "keenly.db") == ["Ana", "Bo"]


@requires_posix
def test_data_directory_and_files_have_owner_only_permissions(path):
    path.parent.chmod(0o775)
    launch_and_add_profile(path, "Ana")
    path.chmod(0o644)
    launch_and_add_profile(path, "Bo")
    private_paths = [path.parent, path, path.with_name("backups"), list_backups(path)[0].path]
    assert [stat.S_IMODE(entry.stat().st_mode) for entry in private_paths] == [
        0o700,
        0o600,
        0o700,
        0o600,
    ]


@requires_posix
def test_shared_directory_permissions_are_unchanged(path):
    path.with_name("shared notes.txt").touch()
    path.parent.chmod(0o755)
    launch_and_add_profile(path, "Ana")
    assert [stat.S_IMODE(entry.stat().st_mode) for entry in (path.parent, path)] == [0o755, 0o600]


@pytest.mark.skipif(os.name == "nt" or os.getuid() == 0, reason="this account can write anywhere")
def test_read_only_directory_is_reported_and_remains_readable(path):
    launch_and_add_profile(path, "Ana")
    path.parent.chmod(0o500)
    assert get_launch_error(path.parent).code is StoreErrorCode.READ_ONLY and get_profile_names(
        path
    ) == ["Ana"]


def test_uncreatable_directory_is_reported_as_missing(tmp_path):
    (tmp_path / "home").touch()
    assert get_launch_error(tmp_path / "home" / "Keenly").code is StoreErrorCode.MISSING


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_store_of_each_format_version_opens_with_its_records(version, path):
    from desktop.app.bootstrap import open_services

    shutil.copy(Path(__file__).with_name(f"version_{version}.db"), path)
    check_file(path)
    with open_services() as services, Store(path.with_name("new.db")) as new:
        columns = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
        assert set(services.store.fetch_rows(columns)) == set(new.fetch_rows(columns))
        ana, bo = services.profiles.list_profiles()
        assert (ana.name, ana.class_name, ana.consent, bo.locked) == ("Ana López", "5B", True, True)
        assert services.store.fetch_value(
            "SELECT sum(known) FROM cards"
        ) == 10 and services.profiles.has_readings(ana)
        resumed = services.courses.get_home_summary(bo).next_activity
        assert resumed.kind == "resume"
        services.sessions.start_session(bo, resumed.course, resumed.lesson.id)
        assert services.store.fetch_value("SELECT count(*) FROM tombstones") == 1
