"""Tests of moving a learner between machines, by USB drive or network home directory."""

import os
import time

import pytest

from desktop.features.classroom.submission import submit_results
from desktop.features.transfer import usb_drive
from desktop.storage.repositories.passwords import set_password, verify_password
from desktop.storage.repositories.profiles import create_profile
from desktop.sync.bundle import save_bundle
from tests.support.lab_files import write_machine_config
from tests.support.managed_store import find_files_containing
from tests.support.session_driver import SECONDS_PER_DAY, START_TIME, ConstantCamera, SessionDriver


@pytest.fixture
def second_driver(tmp_path):
    other = SessionDriver(tmp_path / "other computer")
    with other.services:
        yield other


@pytest.fixture
def usb_directory(tmp_path):
    (tmp_path / "usb").mkdir()
    return tmp_path / "usb"


def save_to_drive(driver, usb):
    path = usb_drive.get_bundle_path(usb, driver.profile)
    usb_drive.export_to_drive(driver.store, driver.profile.id, path)
    return path


def test_network_data_directory_is_per_account_and_resumes_the_session(tmp_path, monkeypatch):
    write_machine_config(f"data_folder = '{tmp_path}/{{user}}/Keenly'")
    monkeypatch.delenv("KEENLY_DATA")
    monkeypatch.setenv("LOGNAME", "ada")
    with (monday := SessionDriver()).services:
        monday.start_session()
        monday.enter_test(answer_count=3)
    with (tuesday := SessionDriver()).services:
        assert tuesday.start_session().screen.number == 4
    monkeypatch.setenv("LOGNAME", "bo")
    with (classmate := SessionDriver()).services:
        assert classmate.count_rows("events") == 0


def test_usb_bundle_contains_only_one_learner(session_driver, usb_directory):
    ada = session_driver.profile
    deleted_profile = session_driver.services.profiles.create_profile("Cornelius", "🐸")
    session_driver.services.profiles.delete_profile(deleted_profile)
    session_driver.profile = classmate = session_driver.services.profiles.create_profile(
        "Bartholomew", "🐼"
    )
    session_driver.use_generated_course(10)
    session_driver.start_session(camera=ConstantCamera())
    session_driver.run_step()
    session_driver.profile = ada
    save_to_drive(session_driver, usb_directory)
    assert find_files_containing(usb_directory, ada.id.encode())
    for text in (classmate.id, deleted_profile.id, "Bartholomew", "palabra", "looking_away"):
        assert find_files_containing(usb_directory, text.encode()) == []


def test_usb_round_trip_preserves_session_course_and_password(
    session_driver, second_driver, usb_directory
):
    session_driver.use_generated_course(10)
    set_password(session_driver.store, session_driver.profile.id, "abc", START_TIME)
    session_driver.start_session()
    session_driver.enter_test(answer_count=3)

    second_driver.profile = usb_drive.import_from_drive(
        second_driver.store, save_to_drive(session_driver, usb_directory)
    )
    assert second_driver.profile.locked and not verify_password(
        second_driver.store, second_driver.profile.id, "cba"
    )
    second_driver.course = second_driver.services.courses.get_course(session_driver.course.id)
    assert (
        second_driver.start_session().screen.number == 4
        and second_driver.finish_session().outcome == "passed"
    )

    usb_drive.import_from_drive(session_driver.store, save_to_drive(second_driver, usb_directory))
    assert (
        session_driver.load_outcomes() == ["passed"]
        and session_driver.services.courses.get_home_summary(session_driver.profile).words_known
        == 10
    )
    assert len(list(usb_directory.glob("*.keenly-records"))) == 1


def test_export_first_merges_changes_from_the_drive(session_driver, second_driver, usb_directory):
    path = usb_drive.get_bundle_path(usb_directory, session_driver.profile)
    signature = usb_drive.export_to_drive(session_driver.store, session_driver.profile.id, path)
    second_driver.profile = usb_drive.import_from_drive(second_driver.store, path)
    second_driver.start_session()
    second_driver.run_step()
    save_to_drive(second_driver, usb_directory)
    usb_drive.export_to_drive(session_driver.store, session_driver.profile.id, path, signature)
    assert session_driver.load_events() == second_driver.load_events() != []


def test_course_file_with_a_future_mtime_is_updated(session_driver, second_driver, usb_directory):
    session_driver.use_generated_course(10)
    session_driver.start_session()
    save_to_drive(session_driver, usb_directory)
    [file] = usb_directory.rglob("*.keenly")
    os.utime(file, (time.time() + 4000 * SECONDS_PER_DAY,) * 2)
    session_driver.use_generated_course(12)
    usb_drive.import_from_drive(second_driver.store, save_to_drive(session_driver, usb_directory))
    assert len(second_driver.services.courses.get_course(session_driver.course.id).lessons) == 2


def test_usb_import_rejects_a_submission(session_driver, second_driver, usb_directory):
    submit_results(
        session_driver.store.path,
        session_driver.profile.id,
        usb_directory,
        [session_driver.course.id],
    )
    with pytest.raises(usb_drive.NotSingleLearnerError):
        usb_drive.import_from_drive(second_driver.store, next(usb_directory.iterdir()))


@pytest.mark.parametrize("study", [None, "Pets"])
def test_usb_import_rejects_a_multi_learner_bundle(
    session_driver, second_driver, usb_directory, study
):
    create_profile(session_driver.store, "Bo", "🐼", "en", session_driver.clock.now(), study=study)
    save_bundle(session_driver.store, usb_directory / "all.keenly-records")
    with pytest.raises(usb_drive.NotSingleLearnerError):
        usb_drive.import_from_drive(second_driver.store, usb_directory / "all.keenly-records")
    assert second_driver.count_rows("learners") == 1


def test_usb_import_does_not_restore_an_erased_learner(
    session_driver, usb_directory, data_directory
):
    path = save_to_drive(session_driver, usb_directory)
    session_driver.services.profiles.delete_profile(session_driver.profile)
    with pytest.raises(usb_drive.ErasedLearnerError):
        usb_drive.import_from_drive(session_driver.store, path)
    assert session_driver.count_rows("learners") == 0


def test_profile_name_cannot_cause_path_traversal(session_driver, usb_directory):
    session_driver.profile = session_driver.services.profiles.create_profile("../..\\A:*?", "🐼")
    assert (
        save_to_drive(session_driver, usb_directory)
        == usb_directory / f"Keenly A {session_driver.profile.id[:8]}.keenly-records"
    )


def test_progress_is_monotonic_and_cancellation_modifies_no_file(
    session_driver, second_driver, usb_directory
):
    class CancelledError(Exception):
        pass

    def cancel_near_end(fraction):
        if fraction > 0.9:
            raise CancelledError

    session_driver.use_generated_course(10)
    session_driver.start_session()
    path = save_to_drive(session_driver, usb_directory)
    before = {file: file.read_bytes() for file in usb_directory.rglob("*.*")}
    session_driver.run_step()
    with pytest.raises(CancelledError):
        usb_drive.export_to_drive(
            session_driver.store, session_driver.profile.id, path, progress=cancel_near_end
        )
    assert {file: file.read_bytes() for file in usb_directory.rglob("*.*")} == before
    export_fractions, import_fractions = [], []
    usb_drive.export_to_drive(
        session_driver.store, session_driver.profile.id, path, progress=export_fractions.append
    )
    usb_drive.import_from_drive(second_driver.store, path, import_fractions.append)
    for fractions in (export_fractions, import_fractions):
        assert fractions == sorted(fractions) and fractions[0] < 0.5
        assert fractions[-1] == pytest.approx(1)
