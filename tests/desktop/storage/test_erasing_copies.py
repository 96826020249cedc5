"""Tests of purging backups and quarantined files, and of the expiry of readings."""

import shutil
import struct
import threading
import time
from contextvars import copy_context
from dataclasses import replace
from datetime import timedelta

import pytest

from desktop.storage import backups, erasure
from desktop.storage.backups import list_backups
from desktop.storage.checks import check_file
from desktop.storage.maintenance import managed_store
from desktop.storage.maintenance.restore import restore_backup
from desktop.storage.repositories.profiles import load_profile
from desktop.storage.store import Store, StoreError
from tests.support.managed_store import corrupt_table, find_files_containing, open_managed_store
from tests.support.polling import wait_until
from tests.support.session_driver import SECONDS_PER_DAY, START_TIME, ConstantCamera


def encode_reading(reading):
    return struct.pack(">d", reading)


def record_session(driver, name, reading):
    driver.profile = driver.services.profiles.create_profile(name, "🐼")
    driver.start_session(camera=ConstantCamera(reading))
    for _ in range(6):
        driver.run_step()
    return driver.profile


@pytest.fixture
def profiles(session_driver):
    """Return two profiles that have camera readings in the store and in two daily backups."""
    pair = (
        record_session(session_driver, "Wilhelmina", 0.7319),
        record_session(session_driver, "Bartholomew", 0.4127),
    )
    for day in range(2):
        with open_managed_store(session_driver.services.directory, day):
            pass
    assert len(find_files_containing(session_driver.services.directory, b"Wilhelmina")) == 3
    return pair


def test_deleting_a_learner_purges_only_that_learner_from_backups(
    session_driver, profiles, data_directory
):
    session_driver.services.profiles.delete_profile(profiles[0])
    assert (
        find_files_containing(data_directory, b"Wilhelmina")
        == find_files_containing(data_directory, encode_reading(0.7319))
        == []
    )
    assert len(find_files_containing(data_directory, encode_reading(0.4127))) == 3
    for backup in list_backups(session_driver.store.path):
        check_file(backup.path)
        with Store(backup.path) as copy:
            assert erasure.is_learner_erased(copy, profiles[0].id)


def test_erasing_readings_purges_backups_and_retains_answers(
    session_driver, profiles, data_directory
):
    session_driver.services.profiles.erase_readings(profiles[0])
    assert find_files_containing(data_directory, encode_reading(0.7319)) == []
    assert len(find_files_containing(data_directory, encode_reading(0.4127))) == 3
    with Store(list_backups(session_driver.store.path)[-1].path) as copy:
        assert copy.fetch_rows("SELECT * FROM events") == session_driver.store.fetch_rows(
            "SELECT * FROM events"
        )


def test_removing_a_learner_purges_all_copies_without_a_marker(
    session_driver, profiles, data_directory
):
    shutil.copy(session_driver.store.path, data_directory / "keenly-set-aside-1.db")
    session_driver.services.profiles.remove_profile(profiles[0])
    for content in (b"Wilhelmina", profiles[0].id.encode(), encode_reading(0.7319)):
        assert find_files_containing(data_directory, content) == []
    assert len(find_files_containing(data_directory, encode_reading(0.4127))) == 4
    assert not erasure.has_deletion_marker(session_driver.store, profiles[0].id)


def test_deleting_a_learner_purges_their_previous_name(session_driver, profiles, data_directory):
    session_driver.services.profiles.delete_profile(
        session_driver.services.profiles.save_profile(replace(profiles[0], name="Mina"))
    )
    assert find_files_containing(data_directory, b"Wilhelmina") == []


def test_purge_deletes_a_corrupt_backup(session_driver, profiles, data_directory):
    newest, oldest = list_backups(session_driver.store.path)
    oldest.path.write_bytes(b"garbled" + oldest.path.read_bytes()[7:])
    session_driver.services.profiles.delete_profile(profiles[0])
    assert list_backups(session_driver.store.path) == [newest] and not find_files_containing(
        data_directory, b"Wilhelmina"
    )


def test_quarantined_file_is_modified_only_if_it_contains_the_erased_learner(
    session_driver, profiles, data_directory
):
    path = session_driver.store.path
    session_driver.services.close()
    path.write_bytes(b"garbled" + path.read_bytes()[7:])
    quarantined_path = restore_backup(path, list_backups(path)[0])
    before = quarantined_path.read_bytes()
    with open_managed_store(data_directory, day=99, keep_readings_days=1) as store:
        erasure.erase_learner(store, "someone else", session_driver.clock.now())
        assert quarantined_path.read_bytes() == before
        erasure.erase_learner(store, profiles[0].id, session_driver.clock.now())
    assert find_files_containing(data_directory, b"Wilhelmina") == []


@pytest.mark.parametrize("action", ["delete_profile", "remove_profile"])
def test_interrupted_purge_completes_at_the_next_launch(
    session_driver, profiles, data_directory, monkeypatch, action
):
    with monkeypatch.context() as patch:
        patch.setattr(erasure.rows, "purge_deleted_data", lambda store: None)
        getattr(session_driver.services.profiles, action)(profiles[0])
    assert find_files_containing(data_directory, b"Wilhelmina")
    with open_managed_store(data_directory):
        assert find_files_containing(data_directory, b"Wilhelmina") == []


@pytest.mark.parametrize(
    "small_bytes", [managed_store.MAX_SMALL_STORE_BYTES, 0], ids=["small", "large"]
)
def test_readings_expire_after_the_configured_retention_period(
    session_driver, profiles, data_directory, monkeypatch, small_bytes
):
    session_driver.clock.advance(10 * SECONDS_PER_DAY)
    recent_profile = record_session(session_driver, "Cornelius", 0.5813)
    answers = session_driver.store.fetch_rows("SELECT * FROM events")
    monkeypatch.setattr(managed_store, "MAX_SMALL_STORE_BYTES", small_bytes)
    with open_managed_store(data_directory, day=29, keep_readings_days=30):
        assert session_driver.services.profiles.has_readings(profiles[0])
    with open_managed_store(data_directory, day=31, keep_readings_days=30):
        assert not session_driver.services.profiles.has_readings(profiles[0])
    assert (
        find_files_containing(data_directory, encode_reading(0.7319))
        == find_files_containing(data_directory, encode_reading(0.4127))
        == []
    )
    assert (
        session_driver.services.profiles.has_readings(recent_profile)
        and session_driver.store.fetch_rows("SELECT * FROM events") == answers
    )
    assert session_driver.store.fetch_value("SELECT count(DISTINCT sitting) FROM beliefs") == 1
    session_driver.profile = profiles[0]
    session_driver.start_session()
    assert session_driver.finish_session().outcome == "passed"


def record_session_on_day(driver, day, reading):
    """Record a session with `reading`, with the clock offset by `day` days."""
    driver.clock.start = START_TIME + timedelta(day)
    return record_session(driver, "Cornelius", reading)


@pytest.mark.parametrize("day", [4000, -9000])
def test_reading_with_an_implausible_date_is_purged_from_all_copies(
    session_driver, profiles, data_directory, day
):
    record_session_on_day(session_driver, day, 0.5813)
    with open_managed_store(data_directory, 1, keep_readings_days=30):
        assert find_files_containing(data_directory, encode_reading(0.5813)) == []
        assert session_driver.services.profiles.has_readings(profiles[0])


def test_clock_skew_of_hours_expires_no_readings(session_driver, data_directory):
    learner = record_session_on_day(session_driver, 0.6, 0.5813)
    with open_managed_store(data_directory, keep_readings_days=30):
        assert session_driver.services.profiles.has_readings(learner)


@pytest.mark.parametrize("skew_days", [-2, -25, -9000])
def test_negative_clock_skew_expires_no_readings(
    session_driver, profiles, data_directory, skew_days
):
    readings = session_driver.count_rows("readings")
    for day in (skew_days, 1, skew_days + 1, 29):
        with open_managed_store(data_directory, day, keep_readings_days=30):
            assert session_driver.count_rows("readings") == readings
    with open_managed_store(data_directory, day=31, keep_readings_days=30):
        assert session_driver.count_rows("readings") == 0


@pytest.mark.parametrize("size", [managed_store.MAX_SMALL_STORE_BYTES, 0], ids=["small", "large"])
def test_readings_expire_in_a_quarantined_file(
    session_driver, profiles, data_directory, monkeypatch, size
):
    monkeypatch.setattr(managed_store, "MAX_SMALL_STORE_BYTES", size)
    record_session_on_day(session_driver, 10, 0.5813)
    record_session_on_day(session_driver, 19, 0.2971)
    answers = session_driver.store.fetch_rows("SELECT * FROM events")
    session_driver.services.close()
    quarantined_path = restore_backup(
        session_driver.store.path, list_backups(session_driver.store.path)[0]
    )
    readings = (0.7319, 0.5813, 0.2971)
    for day, expected_readings in (
        (20, readings),
        (31, readings[1:]),
        (41, readings[2:]),
        (50, ()),
    ):
        with open_managed_store(data_directory, day, keep_readings_days=30):
            pass
        assert (
            tuple(
                reading
                for reading in readings
                if encode_reading(reading) in quarantined_path.read_bytes()
            )
            == expected_readings
        )
    with Store(quarantined_path) as store:
        assert store.fetch_rows("SELECT * FROM events") == answers
    assert not erasure.get_purge_marker_path(quarantined_path).exists()


@pytest.mark.parametrize(("table", "is_edited"), [("consents", True), ("readings", False)])
def test_expiry_edits_a_corrupt_file_if_possible_and_never_deletes_it(
    session_driver, profiles, data_directory, table, is_edited
):
    session_driver.services.close()
    corrupt_table(session_driver.store.path, table)
    quarantined_path = restore_backup(
        session_driver.store.path, list_backups(session_driver.store.path)[0]
    )
    before = quarantined_path.read_bytes()
    with open_managed_store(data_directory, day=31, keep_readings_days=30) as store:
        assert not store.fetch_rows("SELECT * FROM readings")
    after = quarantined_path.read_bytes()
    assert b"Wilhelmina" in after
    assert encode_reading(0.7319) not in after if is_edited else after == before


def test_large_positive_clock_skew_expires_readings_but_no_answers(
    session_driver, profiles, data_directory
):
    answers = session_driver.store.fetch_rows("SELECT * FROM events")
    with open_managed_store(data_directory, day=4000, keep_readings_days=30):
        assert session_driver.count_rows("readings") == 0
    assert session_driver.store.fetch_rows("SELECT * FROM events") == answers


@pytest.mark.parametrize("day", [-9000, -0.1])
def test_zero_day_retention_expires_readings_despite_clock_skew(
    session_driver, profiles, data_directory, day
):
    with open_managed_store(data_directory, day, keep_readings_days=0):
        assert session_driver.count_rows("readings") == 0


def test_zero_day_retention_expires_readings_on_close(session_driver, data_directory):
    with open_managed_store(data_directory, day=1, keep_readings_days=0):
        record_session(session_driver, "Wilhelmina", 0.7319)
        assert find_files_containing(data_directory, encode_reading(0.7319))
    assert find_files_containing(data_directory, encode_reading(0.7319)) == [] and list_backups(
        session_driver.store.path
    )


def test_restore_does_not_undo_an_erasure_with_a_deferred_purge(
    session_driver, profiles, data_directory
):
    def erase_with_deferred_purge():
        erasure.purge_progress_callback.set(lambda _: False)
        session_driver.services.profiles.delete_profile(profiles[0])
        session_driver.services.profiles.erase_readings(profiles[1])

    copy_context().run(erase_with_deferred_purge)
    session_driver.services.close()
    path = session_driver.store.path
    assert erasure.get_purge_marker_path(path).exists()
    restore_backup(path, list_backups(path)[-1])
    with open_managed_store(data_directory) as store:
        assert erasure.is_learner_erased(store, profiles[0].id) and not store.fetch_rows(
            "SELECT * FROM readings"
        )
    assert (
        find_files_containing(data_directory, b"Wilhelmina")
        == find_files_containing(data_directory, encode_reading(0.4127))
        == []
    )


def test_restore_resets_camera_consent(session_driver, profiles):
    session_driver.services.profiles.set_consent(profiles[0], False)
    session_driver.services.close()
    restore_backup(session_driver.store.path, list_backups(session_driver.store.path)[0])
    with Store(session_driver.store.path) as store:
        assert load_profile(store, profiles[0].id).consent is None


def test_erasure_restarts_a_running_backup(session_driver, profiles, monkeypatch):
    """An erasure must stop a running backup first, because Windows cannot delete the partial backup
    file while the backup thread has it open.
    """
    copying, check = threading.Event(), backups.check_pages

    def check_pages_slowly(*arguments):
        if not copying.is_set():
            copying.set()
            time.sleep(0.2)
        check(*arguments)

    monkeypatch.setattr(managed_store, "_BACKUP_DELAY_SECONDS", 0)
    monkeypatch.setattr(backups, "check_pages", check_pages_slowly)
    with open_managed_store(session_driver.services.directory, day=2) as store:
        assert copying.wait(30)
        erasure.erase_learner(store, profiles[0].id, session_driver.clock.now())
        wait_until(lambda: len(list_backups(store.path)) == 3)
        assert (
            find_files_containing(session_driver.services.directory / "backups", b"Wilhelmina")
            == []
        )


def test_store_corruption_during_a_purge_deletes_no_backups(session_driver, profiles):
    session_driver.services.profiles.erase_readings(profiles[0])
    session_driver.services.close()
    before = list_backups(path := session_driver.store.path)
    corrupt_table(path, "erasures")
    with Store(path) as store, pytest.raises(StoreError, match=r"keenly\.db are damaged"):
        erasure.purge_deleted_data(store)
    assert list_backups(path) == before
