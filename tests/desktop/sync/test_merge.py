import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

import pytest

from desktop.storage import erasure
from desktop.storage.backups import create_backup, list_backups
from desktop.storage.repositories import profiles, reviews, sessions
from desktop.storage.repositories.events import AttentionReading, save_event
from desktop.storage.repositories.passwords import set_password
from desktop.storage.serialization import deserialize_record
from desktop.storage.tables import MERGED_TABLES
from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle, save_bundle
from desktop.sync.merge import find_record_files, merge_files
from desktop.sync.profile_merging import merge_profiles
from tests.support.machines import dump_store


def merge_and_check(machine, *paths):
    result = merge_files(machine.store, paths)
    assert not result.errors
    assert not machine.store.fetch_rows("PRAGMA foreign_key_check")
    return result


def get_profile_names(machine):
    return [profile.name for profile in profiles.list_profiles(machine.store)]


def test_saving_then_merging_changes_nothing(session_driver, create_store_machine, tmp_path):
    session_driver.start_session()
    session_driver.finish_session()
    save_bundle(session_driver.store, path := tmp_path / f"one{BUNDLE_SUFFIX}")
    before, destination = dump_store(session_driver.store), create_store_machine()
    merge_and_check(destination, path)
    merge_and_check(session_driver, path)
    assert destination.dump_tables() == dump_store(session_driver.store) == before


def test_profiles_are_matched_by_id_and_not_by_name(create_store_machine):
    first, second, destination = (
        create_store_machine(),
        create_store_machine(),
        create_store_machine(),
    )
    for computer in (first, second):
        computer.log_lesson(computer.create_learner("Ada"))
        computer.log_lesson(computer.create_learner("Listed", learner_id="entry"))
    result = merge_and_check(destination, first.save_bundle(), second.directory)
    assert get_profile_names(destination) == ["Ada", "Ada", "Listed"]
    assert (
        result.file_count,
        result.learner_count,
        result.session_count,
        result.new_session_count,
    ) == (2, 3, 4, 4)


def test_later_copy_updates_the_session_outcome_and_last_answer(create_store_machine):
    source = create_store_machine()
    session = source.begin_session(source.create_learner())
    answer = source.log_event(session, "ask", correct=True, seconds=2.0, reading=0.2)
    early = source.save_bundle()
    longer, later = replace(answer, seconds=5.0), AttentionReading(0.1, 1.0, "absent")
    save_event(source.store, session, source.now.date(), longer, later)
    source.end_session(session)
    late = source.save_bundle()
    for order in ((early, late), (late, early)):
        merge_and_check(destination := create_store_machine(), *order)
        assert destination.dump_tables() == source.dump_tables()


def test_forked_session_retains_both_histories(create_store_machine):
    first, second = create_store_machine(), create_store_machine()
    session = first.begin_session(first.create_learner())
    first.log_event(session, "teach")
    merge_and_check(second, first.save_bundle())
    first.log_event(session, "ask", 1, True)
    second.log_event(session, "ask", 2, False)
    merge_and_check(first, second.save_bundle())
    sql = "SELECT group_concat(word) FROM events GROUP BY sitting ORDER BY 1"
    assert first.store.fetch_rows(sql) == [("0,1",), ("0,2",)]


def test_cards_are_recomputed_from_merged_reviews(create_store_machine):
    first, second, alone = (
        create_store_machine(),
        create_store_machine(),
        create_store_machine(),
    )
    for computer in (first, second, alone):
        computer.create_learner(learner_id="entry")
    for computer in (first, alone):
        computer.log_lesson("entry")
    for computer in (second, alone):
        computer.advance_clock(days=3)
        computer.log_lesson("entry")
    merge_and_check(first, second.save_bundle())
    cards = [
        reviews.load_cards(computer.store, "entry", "zh") for computer in (first, alone, second)
    ]
    assert cards[0] == cards[1] != cards[2]


def test_profile_merge_moves_all_records_and_applies_to_later_imports(create_store_machine):
    first, second, destination = (
        create_store_machine(),
        create_store_machine(),
        create_store_machine(),
    )
    first.log_lesson(primary_id := first.create_learner("Ada"))
    second.log_lesson(duplicate := second.create_learner("Ada L"))
    merge_and_check(destination, first.save_bundle(), old := second.save_bundle())
    merge_profiles(destination.store, primary_id, duplicate)
    second.log_lesson(duplicate)
    merge_and_check(destination, old, second.save_bundle())
    merge_and_check(second, destination.save_bundle())
    for computer in (destination, second):
        assert get_profile_names(computer) == ["Ada"]
        assert computer.store.fetch_rows("SELECT learner, count(*) FROM sittings GROUP BY 1") == [
            (primary_id, 3)
        ]
        assert computer.count_rows("cards") == 1
    for pair in ((primary_id, primary_id), (primary_id, duplicate), (primary_id, "nobody")):
        with pytest.raises(ValueError, match="two different"):
            merge_profiles(destination.store, *pair)


def test_merged_deletion_purges_the_store_and_its_backups(create_store_machine):
    source, destination = create_store_machine(), create_store_machine()
    source.log_lesson(learner := source.create_learner("Zenobia"))
    source.log_lesson(source.create_learner("Ada"))
    merge_and_check(destination, old := source.save_bundle())
    with closing(sqlite3.connect(destination.store.path)) as connection:
        create_backup(connection, destination.store.path, date.today())
    erasure.erase_learner(source.store, learner, source.now)
    merge_and_check(destination, source.save_bundle())
    merge_and_check(destination, old)
    assert get_profile_names(destination) == ["Ada"] and destination.count_rows("sittings") == 1
    assert list_backups(destination.store.path)
    for path in destination.directory.rglob("*"):
        assert path.is_dir() or b"Zenobia" not in path.read_bytes()


@pytest.mark.parametrize("expired", [False, True])
def test_erased_readings_are_not_reimported_despite_clock_skew(create_store_machine, expired):
    source = create_store_machine()
    session = source.log_lesson(learner := source.create_learner(), reading=0.25, outcome=None)
    old = source.save_bundle()
    if expired:
        erasure.expire_readings(source.store, 1, source.advance_clock(days=2))
    else:
        erasure.erase_readings(source.store, learner, source.now - timedelta(days=900))
    source.log_event(session, "teach", reading=0.75)
    source.end_session(session)
    before = source.dump_tables()
    merge_and_check(source, old)
    assert source.dump_tables() == before
    assert source.store.fetch_rows("SELECT engagement FROM readings") == [(0.75,)]


@pytest.mark.parametrize("clock_error_days", [-900, 0, 900])
def test_erasure_applies_to_remote_readings_recorded_before_its_marker_arrived(
    create_store_machine, clock_error_days
):
    first, second = create_store_machine(), create_store_machine()
    second.advance_clock(days=clock_error_days)
    for computer in (first, second):
        computer.log_lesson(computer.create_learner(learner_id="entry"), reading=0.25)
    erasure.erase_readings(first.store, "entry", first.advance_clock(hours=1))
    merge_and_check(second, first.save_bundle())
    second.log_lesson("entry", reading=0.75)
    merge_and_check(first, second.save_bundle())
    for computer in (first, second):
        assert computer.store.fetch_rows("SELECT DISTINCT engagement FROM readings") == [(0.75,)]


def test_future_dated_erasure_retains_subsequent_readings(create_store_machine):
    source, unaware = create_store_machine(), create_store_machine()
    for computer in (source, unaware):
        computer.log_lesson(computer.create_learner(learner_id="entry"), reading=0.25)
    files = [source.save_bundle(), unaware.save_bundle()]
    erasure.erase_readings(source.store, "entry", source.now + timedelta(4000))
    files.append(source.save_bundle())
    source.log_lesson("entry", reading=0.75)
    source.log_lesson("entry")
    files.append(source.save_bundle())
    beliefs = source.dump_tables()["beliefs"]
    for target, order in (
        (source, files),
        (create_store_machine(), files),
        (create_store_machine(), files[::-1]),
    ):
        merge_and_check(target, *order)
        assert target.store.fetch_rows("SELECT DISTINCT engagement FROM readings") == [(0.75,)]
        assert target.dump_tables()["beliefs"] == beliefs


def test_erasure_deletes_beliefs_derived_from_expired_readings(create_store_machine):
    source = create_store_machine()
    source.log_lesson(learner := source.create_learner(), reading=0.25)
    source.log_lesson(learner)
    erasure.expire_readings(source.store, 1, source.advance_clock(days=2))
    source.log_lesson(learner, reading=0.75)
    old = source.save_bundle()
    erasure.erase_readings(source.store, learner, source.now)
    merge_and_check(destination := create_store_machine(), old, source.save_bundle())
    assert [
        computer.count_rows("beliefs") + computer.count_rows("estimates")
        for computer in (source, destination)
    ] == [0, 0]


def test_deletions_apply_to_every_file_in_a_batch(create_store_machine):
    source, other, destination = (
        create_store_machine(),
        create_store_machine(),
        create_store_machine(),
    )
    other.log_lesson(other.create_learner("Bo"), reading=0.5)
    deleted_id, erased_readings_id = source.create_learner("Zenobia"), source.create_learner("Ada")
    for learner in (deleted_id, erased_readings_id):
        source.log_lesson(learner, reading=0.25)
    old = source.save_bundle()
    erasure.erase_learner(source.store, deleted_id, source.now)
    erasure.erase_readings(source.store, erased_readings_id, source.now)
    for target, order in (
        (destination, (old, source.save_bundle())),
        (create_store_machine(), (source.save_bundle(), old)),
    ):
        merge_and_check(target, other.save_bundle(), *order)
        assert get_profile_names(target) == ["Ada", "Bo"]
        assert target.store.fetch_rows("SELECT DISTINCT engagement FROM readings") == [(0.5,)]


def test_withdrawal_overrides_concurrent_consent(create_store_machine):
    first, second = create_store_machine(), create_store_machine()
    for computer, choices in ((first, [True, False]), (second, [True, False, True, True])):
        computer.create_learner(learner_id="entry")
        computer.advance_clock(days=len(choices))
        for granted in choices:
            profiles.record_consent(
                computer.store, "entry", granted, computer.advance_clock(seconds=1)
            )
    merge_and_check(second, withdrawn := first.save_bundle())
    assert profiles.load_profile(second.store, "entry").consent is False
    profiles.record_consent(second.store, "entry", True, second.advance_clock(seconds=1))
    merge_and_check(second, withdrawn)
    assert profiles.load_profile(second.store, "entry").consent is True


def run_random_action(rng, machine, files):
    """Run one random action on `machine`. Paths of saved bundles are appended to `files`."""
    store, now = machine.store, machine.advance_clock(seconds=rng.randint(-40_000, 90_000))
    present = sorted(profiles.list_profiles(store), key=lambda profile: profile.id)
    if not present or rng.random() < 0.12:
        entry = str(rng.randrange(4)) * 32
        if not store.fetch_value("SELECT 1 FROM learners WHERE id = ?", (entry,)):
            return erasure.is_learner_erased(store, entry) or machine.create_learner(
                learner_id=entry
            )
        return None
    profile, other = rng.choice(present), rng.choice(present)
    sql = (
        "SELECT * FROM sittings WHERE outcome IS NULL AND partial_from IS NULL ORDER BY started, id"
    )
    unfinished = [deserialize_record(sessions.Session, row) for row in store.fetch_dicts(sql)]
    settings = replace(
        profile.settings, **{rng.choice(["minutes", "daily_reviews"]): rng.randint(1, 3)}
    )
    choices = {
        lambda: machine.log_lesson(profile.id, reading=rng.random(), outcome=None): 3,
        lambda: machine.log_lesson(profile.id): 1,
        lambda: unfinished and machine.log_event(unfinished[0], "teach", reading=rng.random()): 5,
        lambda: (
            unfinished and machine.end_session(unfinished[0], rng.choice(["passed", "replaced"]))
        ): 1,
        lambda: profiles.save_profile(store, replace(profile, name=f"N{rng.random()}"), now): 1,
        lambda: profiles.save_profile(store, replace(profile, settings=settings), now): 1.5,
        lambda: set_password(store, profile.id, None, now): 0.3,
        lambda: profiles.edit_profile(store, profile.id, {"password": str(rng.random())}, now): 0.5,
        lambda: erasure.remove_learner(store, profile.id): 0.3,
        lambda: erasure.expire_readings(store, 2, now): 0.3,
        lambda: profiles.record_consent(store, profile.id, rng.random() < 0.5, now): 2,
        lambda: profile == other or merge_profiles(store, profile.id, other.id): 1.5,
        lambda: erasure.erase_readings(store, profile.id, now): 0.7,
        lambda: erasure.erase_learner(store, profile.id, now): 0.3,
        lambda: files.append(machine.save_submission(profile.id)): 0.7,
        lambda: files.append(machine.save_bundle()): 2,
        lambda: files and merge_and_check(machine, files[-1]): 3,
    }
    return rng.choices(list(choices), list(choices.values()))[0]()


@pytest.mark.parametrize("seed", range(6))
def test_merge_is_commutative_associative_and_idempotent(create_store_machine, seed):
    rng, files, machines = random.Random(seed), [], [create_store_machine() for _ in range(3)]
    for _ in range(70):
        run_random_action(rng, rng.choice(machines), files)
    files += [computer.save_bundle() for computer in machines]
    merge_and_check(in_order := create_store_machine(), *files)
    first, second = machines[:2]
    merge_and_check(first, files[-2])
    merge_and_check(second, files[-3])
    assert first.dump_tables() == second.dump_tables()
    rng.shuffle(files)
    merge_and_check(half := create_store_machine(), *files[::2])
    merge_and_check(in_halves := create_store_machine(), *files[1::2], half.save_bundle())
    expected = in_order.dump_tables()
    assert in_halves.dump_tables() == expected
    merge_and_check(in_order, *files)
    assert in_order.dump_tables() == expected


def test_corrupt_files_are_reported_and_skipped_unmodified(
    create_store_machine, here, invoke_keenly
):
    source = create_store_machine()
    source.log_lesson(source.create_learner("Zenobia"))
    valid_path = source.save_bundle()
    full_content, store_bytes = valid_path.read_bytes(), source.store.path.read_bytes()
    damaged = {
        "cut": full_content[: len(full_content) // 2],
        "flipped": full_content.replace(b"Zenobia", b"Zenobib"),
        "empty": b"",
        "text": b"word,meaning\n",
        "cut store": store_bytes[: len(store_bytes) // 2],
        "overwritten store": store_bytes[:8192] + b"\xff" * 8192 + store_bytes[16384:],
        "garbled profile": store_bytes.replace(b'"minutes"', b'"minuses"'),
        "garbled document": store_bytes.replace(b'"pictures"', b'"pixtures"'),
        "newer": store_bytes[:60] + (99).to_bytes(4) + store_bytes[64:],
        "foreign": store_bytes[:68] + b"Else" + store_bytes[72:],
    }
    for name, content in damaged.items():
        valid_path.with_stem(name).write_bytes(content)
    with zipfile.ZipFile(valid_path.with_stem("bomb"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("keenly.db", bytes(1 << 20))
    with closing(
        sqlite3.connect(shutil.copy(source.store.path, valid_path.with_stem("part")))
    ) as connection:
        connection.execute("DROP TABLE beliefs")
    result = invoke_keenly("merge", valid_path.parent, valid_path.with_stem("missing"))
    assert result.exit_code == 1 and "Files merged: 1." in result.stdout
    for name in (*damaged, "bomb", "part", "missing"):
        assert f"Left out: {valid_path.with_stem(name)} " in result.stderr
    assert f"newer{BUNDLE_SUFFIX} was written by a newer Keenly" in result.stderr
    assert here.dump_tables() == source.dump_tables()
    assert all(valid_path.with_stem(name).read_bytes() == damaged[name] for name in damaged)


def test_bit_flip_in_a_bundle_is_rejected_or_has_no_effect(create_store_machine):
    source, destination, rng = (
        create_store_machine(),
        create_store_machine(),
        random.Random(0),
    )
    source.log_lesson(source.create_learner())
    full_content = (path := source.save_bundle()).read_bytes()
    merge_and_check(destination, path)
    for offset in (*range(0, 60, 2), *range(-130, 0, 2), *rng.sample(range(len(full_content)), 10)):
        content = bytearray(full_content)
        content[offset] ^= 1 << rng.randrange(8)
        path.write_bytes(content)
        result = merge_files(destination.store, [path])
        assert result.file_count + len(result.errors) == 1
    assert destination.dump_tables() == source.dump_tables()


def test_cancelled_merge_is_rolled_back(create_store_machine):
    source, destination = create_store_machine(), create_store_machine()
    source.log_lesson(source.create_learner())
    before, path = destination.dump_tables(), source.save_bundle()

    def cancel_halfway(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        merge_files(destination.store, [path], cancel_halfway)
    assert destination.dump_tables() == before
    assert merge_and_check(destination, path).session_count == 1


def test_learner_bundle_excludes_others_and_submission_excludes_private_data(
    create_store_machine,
):
    source = create_store_machine()
    ada, other, deleted_id = (
        source.create_learner("Ada"),
        source.create_learner("Zenobia"),
        source.create_learner("Gone"),
    )
    source.log_event(source.log_lesson(ada, reading=0.5, outcome=None), "wish", typed="my secret")
    source.log_lesson(other, terms={"arm": "Zenobia's"})
    erasure.erase_learner(source.store, deleted_id, source.now)
    source.store.execute("UPDATE learners SET password = 'hashed'")
    bundle_path, submission_path = source.save_bundle(ada), source.save_submission(ada)
    assert not any(
        text.encode() in bundle_path.read_bytes() for text in ("Zenobia", other, deleted_id)
    )
    assert all(
        secret in bundle_path.read_bytes() for secret in (b"my secret", b"hashed", b"on_screen")
    )
    assert not any(
        secret in submission_path.read_bytes() for secret in (b"my secret", b"hashed", b"on_screen")
    )
    with open_bundle(submission_path) as store:
        filled = {table for table in MERGED_TABLES if store.fetch_rows(f"SELECT * FROM {table}")}
    assert filled == {"learners", "documents", "words", "sittings", "events"}
    before = source.dump_tables()
    merge_and_check(source, submission_path)
    assert source.dump_tables() == before


def test_file_search_is_recursive_and_skips_hidden_paths(tmp_path):
    expected = ["a/keenly.db", f"b/c/ROOM{BUNDLE_SUFFIX.upper()}"]
    for name in (
        *expected,
        f"._twin{BUNDLE_SUFFIX}",
        f"$RECYCLE.BIN/old{BUNDLE_SUFFIX}",
        "a/courses/list.db",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list(find_record_files([tmp_path])) == [tmp_path / name for name in expected]


def test_merge_command_reports_duplicate_names_and_merges_profiles(
    create_store_machine, here, invoke_keenly, tmp_path
):
    source = create_store_machine()
    here.create_learner("Ada", pseudonym="L1")
    source.log_lesson(source.create_learner("ada", pseudonym="L2"))
    assert "Kept apart" in invoke_keenly("merge", source.directory, here.directory).stdout
    with pytest.raises(ValueError, match="could be any of L1, L2"):
        invoke_keenly("merge", "--join", "Ada", "L2")
    assert "Kept apart" not in invoke_keenly("merge", "--join", "L1", "L2").stdout
    assert get_profile_names(here) == ["Ada"]
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match="There is no"):
        invoke_keenly("merge", empty)


def test_deletion_propagates_to_a_profile_merged_on_another_machine(create_store_machine):
    source, destination = create_store_machine(), create_store_machine()
    learner, duplicate = (
        source.create_learner("Wilhelmina"),
        destination.create_learner("Wilhelmina's other one"),
    )
    merge_and_check(destination, source.save_bundle())
    create_backup(destination.store._connection, destination.store.path, date(2027, 3, 1))
    merge_profiles(destination.store, learner, duplicate)
    erasure.erase_learner(source.store, learner, source.now)
    merge_and_check(destination, source.save_bundle())
    assert erasure.is_learner_erased(destination.store, duplicate)
    assert b"Wilhelmina" not in list_backups(destination.store.path)[0].path.read_bytes()


def test_profile_edit_overrides_its_previous_version_despite_clock_skew(create_store_machine):
    source = create_store_machine()
    learner = source.create_learner("Ada")
    old = source.save_bundle()
    profile = replace(profiles.load_profile(source.store, learner), name="Ada Byron")
    profiles.save_profile(source.store, profile, source.advance_clock(days=-400))
    renamed = source.save_bundle()
    set_password(source.store, learner, "🐶🐱🐭", source.advance_clock(days=-1))
    merge_and_check(source, old, renamed)
    assert profiles.list_profiles(source.store) == [replace(profile, locked=True)]
