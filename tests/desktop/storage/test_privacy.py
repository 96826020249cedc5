import struct
from dataclasses import replace
from datetime import timedelta

import pytest

from desktop.session.view_states import FeedbackState
from tests.support.session_driver import ConstantCamera

READING = 0.7319


def is_in_data_directory(driver, content):
    return any(
        content in path.read_bytes()
        for path in driver.services.directory.rglob("*")
        if path.is_file()
    )


def test_camera_requires_the_current_learners_stored_consent(session_driver):
    runner = session_driver.start_session()
    session_driver.services.profiles.set_consent(
        session_driver.services.profiles.create_profile("Bo", "🐼"), True
    )
    assert (
        session_driver.services.profiles.save_profile(
            replace(session_driver.profile, consent=True)
        ).consent
        is None
    )
    with pytest.raises(ValueError, match="agreed"):
        runner.set_camera(ConstantCamera())


def test_consent_withdrawal_stops_readings_despite_clock_skew(session_driver):
    session_driver.start_session(camera=ConstantCamera())
    session_driver.run_step()
    session_driver.clock.start -= timedelta(days=1)
    assert (
        session_driver.services.profiles.set_consent(session_driver.profile, False).consent is False
    )
    session_driver.finish_session()
    assert session_driver.count_rows(
        "readings"
    ) == 1 and session_driver.services.profiles.has_readings(session_driver.profile)
    assert session_driver.store.fetch_rows("SELECT granted FROM consents ORDER BY number") == [
        (1,),
        (0,),
    ]


def test_erasure_purges_readings_and_derived_data_from_the_file(session_driver):
    session_driver.use_generated_course(30)
    for lesson, camera in enumerate([None, ConstantCamera(READING), None]):
        session_driver.start_session(lesson, camera)
        session_driver.finish_session()
    derived = session_driver.store.fetch_rows(
        """SELECT student FROM estimates JOIN sittings ON id = sitting
            WHERE number + (moment = 'end') > 2
        UNION SELECT knowledge FROM beliefs JOIN sittings ON id = sitting
            WHERE number = 2 AND sequence > 9"""
    )
    byte_patterns = [
        struct.pack(">d", READING),
        b"looking_away",
        *(row[0].encode()[:200] for row in derived),
    ]
    answers = (
        session_driver.store.fetch_rows("SELECT * FROM events"),
        session_driver.store.fetch_rows("SELECT * FROM cards"),
    )
    assert all(is_in_data_directory(session_driver, pattern) for pattern in byte_patterns[:2])

    session_driver.services.profiles.erase_readings(session_driver.profile)

    assert not any(is_in_data_directory(session_driver, pattern) for pattern in byte_patterns)
    assert not session_driver.services.profiles.has_readings(session_driver.profile)
    assert answers == (
        session_driver.store.fetch_rows("SELECT * FROM events"),
        session_driver.store.fetch_rows("SELECT * FROM cards"),
    )
    for table in ("beliefs", "estimates"):
        retained_rows = session_driver.store.fetch_rows(
            f"SELECT DISTINCT number FROM {table} JOIN sittings ON id = sitting"
        )
        assert retained_rows == [(1,)]
    assert session_driver.store.fetch_rows("SELECT learner, erased FROM tombstones") == [
        (session_driver.profile.id, "readings")
    ]


def test_erasure_does_not_affect_other_learners(session_driver):
    session_driver.start_session(camera=ConstantCamera())
    session_driver.run_step()
    first, session_driver.profile = (
        session_driver.profile,
        session_driver.services.profiles.create_profile("Bo", "🐼"),
    )
    session_driver.start_session(camera=ConstantCamera())
    session_driver.run_step()
    session_driver.services.profiles.erase_readings(session_driver.profile)
    assert (
        session_driver.services.profiles.has_readings(first)
        and session_driver.count_rows("beliefs") == 1
    )


def test_erasure_during_a_session_rebuilds_the_belief(session_driver):
    runner = session_driver.start_session(camera=ConstantCamera(0.01))
    session_driver.run_until(FeedbackState)
    before = runner.beliefs
    session_driver.services.profiles.set_consent(session_driver.profile, False)
    session_driver.services.profiles.erase_readings(session_driver.profile)
    assert runner.beliefs.attention > before.attention
    assert runner.beliefs == session_driver.start_session().beliefs
    assert (
        session_driver.finish_session().outcome == "passed"
        and session_driver.count_rows("readings") == 0
    )


def test_a_deleted_learner_leaves_only_a_tombstone(session_driver):
    session_driver.profile = session_driver.services.profiles.save_profile(
        replace(session_driver.profile, name="Wilhelmina")
    )
    session_driver.update_settings(goal="spell", minutes=2)
    session_driver.start_session(camera=ConstantCamera())
    session_driver.finish_session(wrong=lambda _: True)
    session_driver.services.courses.import_history(
        session_driver.profile, "ten-words", {"dog": [(1e9, 3)]}
    )
    assert is_in_data_directory(session_driver, b"no idea")
    session_driver.services.profiles.delete_profile(session_driver.profile)
    assert not is_in_data_directory(session_driver, b"Wilhelmina") and not is_in_data_directory(
        session_driver, b"no idea"
    )
    tables = [
        name
        for (name,) in session_driver.store.fetch_rows(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        )
    ]
    assert {table for table in tables if session_driver.count_rows(table)} == {
        "tombstones",
        "_sqlite_migrations",
    }
