"""Tests of how a merge handles locally removed learners and erasure markers (records that tell
other stores to erase data), and of the counts that it reports.
"""

import random
import shutil
from datetime import timedelta

import pytest

from desktop.features.transfer.usb_drive import (
    NotSingleLearnerError,
    export_to_drive,
    import_from_drive,
)
from desktop.storage import erasure
from desktop.storage.aliases import record_alias
from desktop.storage.backups import list_backups
from desktop.storage.maintenance.restore import restore_backup
from desktop.storage.repositories import profiles
from desktop.storage.store import Store
from desktop.sync.bundle import BUNDLE_SUFFIX
from desktop.sync.merge import merge_files
from desktop.sync.preview import preview_erasures
from desktop.sync.profile_merging import merge_profiles
from tests.support.machines import copy_as_version_1
from tests.support.managed_store import find_files_containing


def merge_and_check_preview(machine, *paths):
    """Merge `paths`, and assert that the preview changed nothing and predicted the erasures."""
    before = machine.dump_tables()
    expected = preview_erasures(machine.store, paths)
    assert machine.dump_tables() == before
    result = merge_files(machine.store, paths)
    assert not result.errors and summarize_erasures(result.erased) == summarize_erasures(expected)
    return result


def summarize_erasures(erasures):
    counts = {learner.id: count for learner, count in erasures.reading_counts.items()}
    return erasures.learners, erasures.session_count, counts


def get_names(machine):
    return [name for (name,) in machine.store.fetch_rows("SELECT name FROM learners ORDER BY name")]


def get_readings(machine):
    return {value for (value,) in machine.store.fetch_rows("SELECT engagement FROM readings")}


@pytest.fixture
def lab(create_store_machine, here):
    """Return a `Machine` with three learners, already merged into the store that the CLI opens."""
    lab = create_store_machine()
    for name in ("Ada", "Bo", "Cy"):
        lab.create_learner(name, learner_id=name.lower(), pseudonym=f"L-{name}")
        for _ in range(2):
            lab.log_lesson(name.lower(), reading=0.25)
    merge_and_check_preview(here, lab.directory)
    return lab


def test_local_removal_does_not_propagate_in_a_merge(lab, here, invoke_keenly):
    for learner in ("ada", "bo", "cy"):
        erasure.remove_learner(lab.store, learner)
    learner = lab.create_learner("Dee")
    for _ in range(5):
        lab.log_lesson(learner)
    output = invoke_keenly("merge", lab.save_bundle()).stdout
    assert "New sittings: 5. New learners: 1." in output and "Erased: nothing." in output
    assert get_names(here) == ["Ada", "Bo", "Cy", "Dee"] and here.count_rows("sittings") == 11
    merge_and_check_preview(lab, here.directory)
    assert lab.dump_tables() == here.dump_tables()


def test_merge_command_counts_additions_and_erasures_separately(lab, here, invoke_keenly):
    lab.log_lesson("ada")
    lab.log_lesson("cy", reading=0.5)
    old_path = lab.save_bundle()
    for learner in ("ada", "bo"):
        erasure.erase_learner(lab.store, learner, lab.now)
    erasure.erase_readings(lab.store, "cy", lab.now)
    expected = "learners 2 (L-Ada, L-Bo), sittings 4, readings 4 (of L-Cy)."
    assert (
        f"A merge would erase: {expected}"
        in invoke_keenly("merge", "--preview", lab.directory).stdout
    )
    assert here.count_rows("sittings") == 6
    output = invoke_keenly("merge", old_path, lab.directory).stdout
    assert "New sittings: 1. New learners: 0." in output and f"Erased: {expected}" in output
    assert "Sittings with readings not added, since those were erased: 1." in output
    output = invoke_keenly("merge", old_path).stdout
    assert "New sittings: 0." in output and "Erased: nothing." in output
    assert "Learners not added, since they were erased: 2." in output


@pytest.mark.parametrize("is_marker_first", [False, True])
def test_version_1_marker_erases_only_study_participants(
    create_store_machine, here, invoke_keenly, tmp_path, is_marker_first
):
    lab = create_store_machine()
    lab.log_lesson(learner_id := lab.create_learner("Ada", pseudonym="L1"))
    lab.log_lesson(participant := lab.create_learner("Participant 7", study="Pets"))
    paths = [copy_as_version_1(lab.store, tmp_path / "old")]
    for learner in (learner_id, participant):
        erasure.erase_learner(lab.store, learner, lab.now)
    paths.append(copy_as_version_1(lab.store, tmp_path / "new"))
    first, second = paths[::-1] if is_marker_first else paths
    merge_and_check_preview(here, first)
    assert erasure.has_deletion_marker(here.store, participant) == is_marker_first
    assert (
        "older Keenly deleted them on another computer: L1."
        in invoke_keenly("merge", second).stdout
    )
    assert get_names(here) == ["Ada"] and erasure.is_learner_erased(here.store, participant)
    merge_and_check_preview(colleague := create_store_machine(), here.save_bundle())
    assert colleague.dump_tables() == here.dump_tables()
    invoke_keenly("merge", "--erase", "L1")
    merge_and_check_preview(colleague, here.save_bundle(), *paths)
    assert get_names(here) == get_names(colleague) == []


def test_version_1_marker_remains_effective_in_the_store_that_applied_it(
    lab, here, create_store_machine, tmp_path
):
    erasure.erase_learner(lab.store, "ada", lab.now)
    upgraded = create_store_machine(copy_as_version_1(lab.store, tmp_path / "version 1"))
    assert merge_and_check_preview(upgraded, here.directory).skipped_learner_count == 1
    assert get_names(upgraded) == ["Bo", "Cy"]
    assert [
        learner.name
        for learner in merge_and_check_preview(here, upgraded.save_bundle()).unconfirmed
    ] == ["Ada"]
    erasure.erase_readings(here.store, "bo", here.now)
    assert get_names(here) == ["Ada", "Bo", "Cy"]


def test_version_1_erasure_deletes_only_earlier_readings(lab, create_store_machine, tmp_path):
    paths = [copy_as_version_1(lab.store, tmp_path / "old")]
    for learner in ("ada", "bo", "cy"):
        erasure.erase_readings(lab.store, learner, lab.now + timedelta(4000))
    lab.log_lesson("ada", reading=0.75)
    paths.append(copy_as_version_1(lab.store, tmp_path / "new"))
    for order in (paths, paths[::-1]):
        merge_and_check_preview(destination := create_store_machine(), *order)
        assert get_readings(destination) == {0.75} and destination.count_rows("beliefs") == 6


def test_an_erasure_edits_the_backup_of_format_version_1(lab, create_store_machine, tmp_path):
    upgraded = create_store_machine(copy_as_version_1(lab.store, tmp_path / "version 1"))
    erasure.erase_learner(upgraded.store, "ada", lab.now)
    erasure.remove_learner(upgraded.store, "bo")
    erasure.erase_readings(upgraded.store, "cy", lab.now)
    assert (
        find_files_containing(upgraded.directory, b"L-Ada")
        == find_files_containing(upgraded.directory, b"L-Bo")
        == []
    )
    upgraded.store.close()
    (backup,) = list_backups(upgraded.store.path)
    assert backup.version == 1
    restore_backup(upgraded.store.path, backup)
    with Store(upgraded.store.path) as store:
        merge_files(store, [lab.directory])
        assert [profile.name for profile in profiles.list_profiles(store)] == ["Bo", "Cy"]
        assert not erasure.has_readings(store, "cy")


@pytest.mark.parametrize("clock_error_days", [-900, 900])
def test_erasure_propagates_to_a_merged_profile_unless_it_preceded_the_merge(
    create_store_machine, clock_error_days
):
    first, second, destination = (
        create_store_machine(),
        create_store_machine(),
        create_store_machine(),
    )
    first.log_lesson(primary_id := first.create_learner(), reading=0.1)
    erasure.erase_readings(first.store, primary_id, first.now + timedelta(clock_error_days))
    first.log_lesson(primary_id, reading=0.2)
    second.log_lesson(duplicate := second.create_learner(), reading=0.3)
    merge_and_check_preview(destination, first.directory, second.directory)
    merge_profiles(destination.store, primary_id, duplicate)
    second.log_lesson(duplicate, reading=0.4)
    merge_and_check_preview(destination, first.directory, second.directory)
    assert get_readings(destination) == {0.2, 0.3, 0.4}
    erasure.erase_readings(second.store, duplicate, second.now + timedelta(clock_error_days))
    second.log_lesson(duplicate, reading=0.5)
    merge_and_check_preview(destination, second.directory, first.directory)
    assert get_readings(destination) == {0.5}


@pytest.mark.parametrize("seed", range(3))
def test_reading_is_retained_only_if_recorded_after_all_erasure_markers(create_store_machine, seed):
    rng, machines = random.Random(seed), [create_store_machine() for _ in range(3)]
    known_erasures, known_at_reading, paths = {computer: set() for computer in machines}, {}, []
    for computer in machines:
        computer.create_learner(learner_id="entry")
        computer.advance_clock(days=rng.randint(-900, 900))
    for step in range(30):
        current, source = rng.sample(machines, 2)
        action = rng.choices(["read", "erase", "merge"], [5, step < 20, 4])[0]
        if action == "read":
            current.log_lesson("entry", reading=step / 100, outcome=None)
            known_at_reading[step / 100] = set(known_erasures[current])
        elif action == "erase":
            erasure.erase_readings(current.store, "entry", current.now)
            known_erasures[current].add(step)
        else:
            paths.append(source.save_bundle())
            merge_and_check_preview(current, paths[-1])
            known_erasures[current] |= known_erasures[source]
    paths += [computer.directory for computer in machines]
    rng.shuffle(paths)
    merge_and_check_preview(destination := create_store_machine(), *paths)
    erasures = set().union(*known_erasures.values())
    expected = {value for value, known in known_at_reading.items() if known == erasures}
    assert get_readings(destination) == expected


def test_erasures_with_equal_timestamps_are_distinct(create_store_machine):
    first, second = create_store_machine(), create_store_machine()
    for computer in (first, second):
        computer.create_learner(learner_id="entry")
    now = first.now
    erasure.erase_readings(first.store, "entry", now)
    merge_and_check_preview(second, first.directory)
    second.log_lesson("entry", reading=0.5)
    erasure.erase_readings(first.store, "entry", now)
    merge_and_check_preview(first, second.directory)
    assert get_readings(first) == set()


def test_local_removal_does_not_modify_the_usb_bundle(lab, tmp_path):
    export_to_drive(lab.store, "ada", path := tmp_path / f"Ada{BUNDLE_SUFFIX}")
    before = path.read_bytes()
    erasure.remove_learner(lab.store, "ada")
    export_to_drive(lab.store, "ada", path)
    assert path.read_bytes() == before and get_names(lab) == ["Bo", "Cy"]
    assert import_from_drive(lab.store, path).name == "Ada"


def test_usb_bundle_cannot_erase_other_learners(lab, here, tmp_path):
    for learner in ("bo", "cy"):
        erasure.erase_learner(lab.store, learner, lab.now)
    with pytest.raises(NotSingleLearnerError):
        import_from_drive(
            here.store, shutil.copy(lab.save_bundle(), tmp_path / f"Ada{BUNDLE_SUFFIX}")
        )
    assert get_names(here) == ["Ada", "Bo", "Cy"]


def test_submission_does_not_apply_an_earlier_erasure_to_later_readings(lab, here):
    erasure.erase_readings(lab.store, "ada", lab.now + timedelta(4000))
    merge_and_check_preview(here, lab.directory)
    lab.log_lesson("ada", reading=0.75)
    merge_and_check_preview(here, lab.save_submission("ada"))
    merge_and_check_preview(here, lab.directory)
    assert 0.75 in get_readings(here) and here.dump_tables() == lab.dump_tables()


def test_preview_resolves_id_collisions_by_alias(create_store_machine):
    first, second, destination = (
        create_store_machine(),
        create_store_machine(),
        create_store_machine(),
    )
    for computer, name in ((first, "Ana"), (second, "Cem")):
        computer.log_lesson(computer.create_learner(name, learner_id="a" * 32))
        record_alias(computer.store, "a" * 32, name)
        merge_and_check_preview(destination, computer.directory)
    erasure.erase_learner(second.store, "a" * 32, second.now)
    assert [
        learner.name
        for learner in merge_and_check_preview(destination, second.directory).erased.learners
    ] == ["Cem"]
