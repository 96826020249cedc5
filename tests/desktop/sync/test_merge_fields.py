"""Each profile field and each setting is merged independently, using its own edit counter."""

import random
from dataclasses import replace

import pytest

from desktop.storage.repositories import profiles
from desktop.storage.repositories.passwords import set_password, verify_password
from desktop.storage.repositories.profile_fields import (
    FIELD_COLUMNS,
    increment_field_versions,
    merge_fields,
)
from desktop.sync.merge import merge_files
from tests.support.machines import copy_as_version_1


def change_settings(machine, **changes):
    profile = profiles.load_profile(machine.store, "entry")
    profile = replace(profile, settings=replace(profile.settings, **changes))
    profiles.save_profile(machine.store, profile, machine.advance_clock(seconds=1))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("clock_error_days", [-900, 900])
def test_a_theme_change_keeps_the_password_and_other_settings(
    create_store_machine, tmp_path, version, clock_error_days
):
    first, second = create_store_machine(), create_store_machine()
    for computer in (first, second):
        computer.create_learner(learner_id="entry")
    set_password(first.store, "entry", "abc", first.advance_clock(seconds=1))
    change_settings(first, goal="spell")
    second.advance_clock(days=clock_error_days)
    change_settings(second, theme="dark")
    paths = [
        copy_as_version_1(computer.store, tmp_path / str(index))
        if version == 1
        else computer.directory
        for index, computer in enumerate((first, second))
    ]
    for order in (paths, paths[::-1]):
        merge_files((destination := create_store_machine()).store, order)
        profile = profiles.load_profile(destination.store, "entry")
        assert (profile.settings.goal, profile.settings.theme) == ("spell", "dark")
        assert profile.locked and verify_password(destination.store, "entry", "abc")


@pytest.mark.parametrize("version", [1, 2])
def test_reset_to_the_default_overrides_the_previous_value(create_store_machine, tmp_path, version):
    source = create_store_machine()
    source.create_learner(learner_id="entry")
    set_password(source.store, "entry", "abc", source.advance_clock(days=900))
    change_settings(source, theme="dark")
    path = (
        copy_as_version_1(source.store, tmp_path / "old") if version == 1 else source.save_bundle()
    )
    merge_files((destination := create_store_machine()).store, [path])
    change_settings(destination, theme="system")
    expected = set_password(destination.store, "entry", None, destination.now)
    merge_files(destination.store, [path])
    assert profiles.load_profile(destination.store, "entry") == expected


@pytest.mark.parametrize("seed", range(5))
def test_merging_fields_is_commutative_associative_and_idempotent(seed):
    rng = random.Random(seed)
    rows = [merge_fields(dict.fromkeys(FIELD_COLUMNS) | {"settings": "{}", "field_versions": "{}"})]
    for _ in range(300):
        old_row = rng.choice(rows)
        change = rng.choice(
            [
                {rng.choice(FIELD_COLUMNS): rng.choice([None, "", "a", "b"])},
                {"settings": f'{{"cues": {rng.randrange(2)}, "minutes": {rng.randrange(3)}}}'},
            ]
        )
        new_row = old_row | change
        new_row["field_versions"] = increment_field_versions(old_row, new_row)
        assert merge_fields(old_row, new_row) == new_row
        first, second, third = new_row, rng.choice(rows), rng.choice(rows)
        merged = merge_fields(first, second)
        assert merged == merge_fields(second, first) == merge_fields(merged, first)
        assert merge_fields(merged, third) == merge_fields(first, merge_fields(second, third))
        rows += [new_row, merged]
