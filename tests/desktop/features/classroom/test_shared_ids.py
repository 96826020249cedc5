"""Tests of rosters that assign the same school id to different learners."""

import itertools

import pytest

from desktop.config import MachineConfig
from desktop.features.classroom.enrolment import enrol_roster, plan_enrolment
from desktop.features.classroom.provisioning import provision_account
from desktop.features.classroom.roster import RejectionReason, read_roster
from desktop.features.classroom.submission import retract_results
from desktop.features.transfer.usb_drive import import_from_drive
from desktop.storage.erasure import erase_learner, remove_learner
from desktop.storage.repositories.profiles import list_profiles
from desktop.storage.store import Store
from desktop.sync.bundle import BUNDLE_SUFFIX, save_bundle
from desktop.sync.merge import merge_files
from keenly_common.outputs import ProtectedFileError
from tests.support.session_driver import START_TIME

HEADER = "Roll no,Name,Class\n"
ANA, CEM = "1001,Ana Diaz,5A\n", "1001,Cem Ak,5B\n"


@pytest.fixture
def write_roster_file(tmp_path):
    numbers = itertools.count()

    def write_rows(rows):
        path = tmp_path / f"list {next(numbers)}.csv"
        path.write_text(HEADER + rows, encoding="utf-8")
        return path

    return write_rows


@pytest.fixture
def create_machine(simulated_classroom, write_roster_file):
    """Return a function that creates a simulated machine, imports each of `rosters` into it, and
    runs one lesson step as the learner that each roster adds.
    """

    def create_driver(*rosters, has_aliases=True):
        driver = simulated_classroom.create_machine("Nobody")
        driver.services.profiles.delete_profile(driver.profile)
        for rows in rosters:
            (entry,) = enrol_roster(
                driver.store, read_roster(write_roster_file(rows)), START_TIME
            ).new
            driver.profile = next(
                profile
                for profile in driver.services.profiles.list_profiles()
                if profile.id == entry.id
            )
            driver.start_session()
            driver.run_step()
        if not has_aliases:
            driver.store.execute("DELETE FROM aliases")
        return driver

    return create_driver


def count_sessions(store):
    sql = "SELECT count(*) FROM sittings WHERE learner = ?"
    return [
        (profile.name, store.fetch_value(sql, (profile.id,))) for profile in list_profiles(store)
    ]


@pytest.mark.parametrize("school_id", ["7", "1001", "202700001001", "AB-1001"])
@pytest.mark.parametrize("has_aliases", [True, False])
def test_second_roster_does_not_overwrite_profiles(
    create_machine, write_roster_file, school_id, has_aliases
):
    ana, cem = (rows.replace("1001", school_id) for rows in (ANA, CEM))
    driver = create_machine(ana, has_aliases=has_aliases)
    for rows in (cem, ana, cem, cem + ana):
        assert not enrol_roster(
            driver.store, read_roster(write_roster_file(rows)), START_TIME
        ).changed
        assert count_sessions(driver.store) == [("Ana Diaz", 1), ("Cem Ak", 0)]
    assert driver.services.profiles.list_profiles()[0] == driver.profile


def test_provisioned_roster_renames_no_profile(create_machine, write_roster_file):
    driver = create_machine(ANA)
    assert not provision_account(
        driver.store, MachineConfig(class_list=write_roster_file(CEM)), START_TIME, "en"
    )
    assert count_sessions(driver.store) == [("Ana Diaz", 1), ("Cem Ak", 0)]


def test_command_renames_only_with_rename_flag(invoke_keenly, write_roster_file, data_directory):
    invoke_keenly("lab", "class-list", write_roster_file(ANA))
    result = invoke_keenly("lab", "class-list", write_roster_file(CEM))
    assert "1 added, 0 changed" in result.stdout
    assert "Cem Ak (5B) has the id of Ana Diaz (5A)" in result.stderr
    result = invoke_keenly("lab", "class-list", write_roster_file("1001,Ana Ruiz,5A"), "--rename")
    assert "0 added, 1 changed" in result.stdout
    assert "keeps its name" in invoke_keenly("lab", "class-list", write_roster_file(ANA)).stderr
    with Store(data_directory / "keenly.db") as store:
        assert [profile.name for profile in list_profiles(store)] == ["Ana Ruiz", "Cem Ak"]


def test_erased_learner_is_rejected_without_blocking_shared_id(create_machine, write_roster_file):
    driver = create_machine(ANA)
    erase_learner(driver.store, driver.profile.id, START_TIME)
    plan = enrol_roster(driver.store, read_roster(write_roster_file(ANA + CEM)), START_TIME)
    assert [(row.name, row.reason) for row in plan.rejected_rows] == [
        ("Ana Diaz", RejectionReason.ERASED)
    ]
    assert count_sessions(driver.store) == [("Cem Ak", 0)]


@pytest.mark.parametrize("has_aliases", [True, False])
def test_stores_with_different_rosters_merge_by_learner(
    simulated_classroom, create_machine, tmp_path, has_aliases
):
    drivers = [
        create_machine(*rosters, has_aliases=has_aliases) for rosters in ([ANA], [CEM], [CEM, ANA])
    ]
    expected = [("Ana Diaz", 2), ("Cem Ak", 2)]
    for index, order in enumerate(itertools.permutations(driver.store.path for driver in drivers)):
        with Store(tmp_path / f"master {index}" / "keenly.db") as master:
            master.execute("PRAGMA synchronous = OFF")
            for _ in range(2):
                merge_files(master, order)
                assert count_sessions(master) == expected
    simulated_classroom.submit_results(*drivers)
    rows = [(row.profile.name, row.seconds) for row in simulated_classroom.read_gradebook().rows]
    assert rows == [("Ana Diaz", 6), ("Cem Ak", 3)]
    merge_files(drivers[1].store, [tmp_path / "master 0"])
    assert count_sessions(drivers[1].store) == expected


def test_confirmed_rename_merges_into_one_learner(create_machine, write_roster_file):
    renamed = "1001,Zoe Ruiz,6A\n"
    first, second = create_machine(ANA), create_machine(renamed)
    roster = read_roster(write_roster_file(renamed))
    (conflict,) = plan_enrolment(first.store, roster).conflicts
    enrol_roster(first.store, roster, START_TIME, confirmed_keys=[conflict.key])
    merge_files(second.store, [first.store.path])
    assert count_sessions(second.store) == [("Zoe Ruiz", 2)]


def test_merge_that_changes_a_primary_id_counts_no_new_learner(create_machine):
    both, cem = create_machine(ANA, CEM), create_machine(CEM)
    assert merge_files(cem.store, [both.store.path]).new_learner_count == 1
    assert merge_files(both.store, [cem.store.path]).new_learner_count == 0


@pytest.mark.parametrize("has_aliases", [True, False])
def test_erasure_affects_only_matching_learner(simulated_classroom, create_machine, has_aliases):
    ana, cem, both = (
        create_machine(*rosters, has_aliases=has_aliases) for rosters in ([ANA], [CEM], [ANA, CEM])
    )
    simulated_classroom.submit_results(ana, cem)
    erase_learner(cem.store, cem.profile.id, START_TIME)
    retract_results(cem.store, set())
    assert [row.profile.name for row in simulated_classroom.read_gradebook().rows] == ["Ana Diaz"]
    for driver in (ana, both):
        merge_files(driver.store, [cem.store.path])
        assert count_sessions(driver.store) == [("Ana Diaz", 1)]


def test_removed_learner_submission_is_not_reassigned(
    simulated_classroom, create_machine, write_roster_file
):
    driver = create_machine(ANA)
    simulated_classroom.submit_results(driver)
    remove_learner(driver.store, driver.profile.id)
    simulated_classroom.submit_results(driver)
    enrol_roster(driver.store, read_roster(write_roster_file(CEM)), START_TIME)
    (driver.profile,) = driver.services.profiles.list_profiles()
    simulated_classroom.submit_results(driver, driver)
    rows = [(row.profile.name, row.seconds) for row in simulated_classroom.read_gradebook().rows]
    assert rows == [("Ana Diaz", 3), ("Cem Ak", 0)]


def test_usb_drive_signs_in_matching_learner(create_machine, tmp_path):
    ana, cem = create_machine(ANA), create_machine(CEM)
    save_bundle(cem.store, path := tmp_path / f"stick{BUNDLE_SUFFIX}", cem.profile.id)
    assert import_from_drive(ana.store, path).name == "Cem Ak"


def test_saved_roster_replaces_only_previous_saved_roster(
    session_driver, invoke_keenly, write_roster_file, tmp_path
):
    foreign_file, saved = write_roster_file(ANA), tmp_path / "saved.csv"
    with pytest.raises(ProtectedFileError):
        invoke_keenly("lab", "save-class-list", foreign_file)
    assert foreign_file.read_text(encoding="utf-8") == HEADER + ANA
    for _ in range(2):
        assert not invoke_keenly("lab", "save-class-list", saved).exit_code
    session_driver.services.profiles.delete_profile(session_driver.profile)
    with pytest.raises(ProtectedFileError):
        invoke_keenly("lab", "save-class-list", saved)
    assert "Ada" in saved.read_text(encoding="utf-8")
