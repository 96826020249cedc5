"""Stores and record files saved by Keenly 0.1.0 open without data loss, and their sessions can be
resumed and replayed.
"""

import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from desktop.app.bootstrap import open_services
from desktop.common.clock import SimulatedClock
from desktop.features.study.design import read_study
from desktop.features.study.participant import Participant
from desktop.storage.repositories.passwords import verify_password

LOG_TABLES = ("sittings", "events", "readings", "beliefs", "estimates", "words", "documents")
PROGRESS_TABLES = ("learners", "consents", "activity", "reviews", "cards")


def read_rows(path, table, columns):
    with closing(sqlite3.connect(path)) as connection:
        return sorted(connection.execute(f"SELECT {columns} FROM {table}"), key=repr)


def assert_same_rows(release_path, current_path):
    """Assert that the stores at `release_path` and `current_path` have the same rows, ignoring
    columns added after Keenly 0.1.0.
    """
    for table in (*LOG_TABLES, *PROGRESS_TABLES):
        names = read_rows(release_path, f"pragma_table_info('{table}')", "name")
        columns = ", ".join(name for (name,) in names)
        rows = read_rows(release_path, table, columns)
        assert rows, table
        assert read_rows(current_path, table, columns) == rows, table


@pytest.fixture
def services(release_store, expected):
    with open_services(clock=SimulatedClock(datetime.fromisoformat(expected["now"]))) as services:
        yield services


def test_migration_keeps_every_row(release, release_store, services):
    assert_same_rows(release / "data" / "keenly.db", release_store)


@pytest.mark.parametrize(
    "names",
    [
        ["saved.keenly-records"],
        ["data"],
        ["handed_in.keenly-records", "saved.keenly-records"],
        ["saved.keenly-records", "handed_in.keenly-records", "data"],
    ],
)
def test_merging_release_files_gives_every_row(release, data_directory, run_keenly, names):
    original = (release / "data" / "keenly.db").read_bytes()
    for name in names:
        run_keenly("merge", release / name)
    assert_same_rows(release / "data" / "keenly.db", data_directory / "keenly.db")
    assert (release / "data" / "keenly.db").read_bytes() == original


def test_profiles_keep_their_settings_consent_and_password(services):
    first, second = services.profiles.list_profiles()
    assert (first.name, first.class_name, first.consent) == ("Student One", "5B", True)
    settings = first.settings
    assert (settings.theme, settings.text_scale, settings.daily_reviews) == ("dark", 1.25, 20)
    assert settings.wishes
    assert verify_password(services.store, first.id, ["🦊", "🐸", "🐙"])
    assert (second.consent, second.settings.goal, second.settings.cues) == (False, "spell", False)
    assert (services.profiles.has_readings(first), services.profiles.has_readings(second)) == (
        True,
        False,
    )


def test_reviews_give_the_same_recall(services, expected):
    recall = services.courses.predict_known_words(
        services.profiles.list_profiles()[0], services.courses.get_course("spanish")
    )
    assert recall == pytest.approx(expected["recall"])


def test_the_unfinished_study_session_resumes_at_the_same_step(release, services, expected):
    study = read_study(release / "study.toml", services.courses.library)
    participant = Participant(services, study, expected["participant"])
    runner = participant.start_step(participant.get_next_step())
    assert runner.session.id == expected["unfinished_session"]
    assert runner.step == expected["next_step"]
    action = {"word": runner.action.word, "pictures": list(runner.action.pictures)}
    assert action == expected["next_action"]


def test_replay_matches_the_stored_beliefs(release_store, run_keenly):
    assert "4 match, 0 differ, 1 skipped" in run_keenly("replay")
