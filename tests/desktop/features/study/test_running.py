import shutil
from datetime import datetime, timedelta

import pytest

from desktop.cli.merge import merge_records
from desktop.features.study.participant import Participant, StudyStep
from desktop.features.study.simulation import simulate_participant
from desktop.session.state import SessionState
from desktop.session.strategy_monitor import load_current_flags
from desktop.session.view_states import CueState, QuestionState, ResultState, TeachState
from tests.support.session_driver import SECONDS_PER_DAY, START_TIME, ConstantCamera, SessionDriver
from tests.support.study_files import format_arm

LESSON_STEP = StudyStep("lesson", "ten-words")
DELAYED_STEP = StudyStep("delayed", "ten-words")


def enrol_participant(driver, study, number=1, purpose="learning"):
    participant = Participant(driver.services, study, number, purpose)
    participant.record_consent()
    return participant


def start_step(driver, participant, step=None):
    driver.runner = participant.start_step(step or participant.get_next_step())
    return driver.runner


def test_nothing_is_stored_or_run_before_consent(session_driver, create_study):
    participant = Participant(session_driver.services, create_study(), 3)
    with pytest.raises(ValueError, match="has not agreed"):
        participant.start_step(LESSON_STEP)
    assert (session_driver.count_rows("learners"), session_driver.count_rows("sittings")) == (1, 0)
    participant.record_consent()
    assert [profile.name for profile in session_driver.services.profiles.list_profiles()] == ["Ada"]


def test_study_runs_pretest_lesson_and_delayed_test_in_order(session_driver, create_study):
    participant = enrol_participant(
        session_driver, create_study('pre_test = true\ndelayed_test = "2 days"')
    )
    start_step(session_driver, participant)
    assert session_driver.finish_session(wrong=lambda question: True).outcome == "tested"
    start_step(session_driver, participant)
    assert session_driver.finish_session().outcome == "passed"
    assert participant.get_next_step() == START_TIME.replace(hour=0) + timedelta(days=2)
    session_driver.clock.simulate_sleep(SECONDS_PER_DAY)
    assert isinstance(participant.get_next_step(), datetime)
    session_driver.clock.simulate_sleep(SECONDS_PER_DAY / 2)
    start_step(session_driver, participant)
    session_driver.finish_session()
    assert participant.get_next_step() is None
    rows = session_driver.store.fetch_rows(
        "SELECT kind, study, arm, participant FROM sittings ORDER BY number"
    )
    identity = ("Pictures", participant.config.arm, "1")
    assert rows == [("pretest", *identity), ("lesson", *identity), ("delayed", *identity)]
    assert session_driver.count_rows("cards") == 0


@pytest.mark.parametrize(("delay", "minutes"), [("20 minutes", 20), ("24 hours", 24 * 60)])
def test_short_delay_starts_at_lesson_end(session_driver, create_study, delay, minutes):
    participant = enrol_participant(session_driver, create_study(f'delayed_test = "{delay}"'))
    start_step(session_driver, participant)
    session_driver.finish_session()
    assert participant.get_next_step() == session_driver.clock.now() + timedelta(minutes=minutes)


def test_one_day_and_24_hours_have_different_fingerprints(create_study):
    day, hours = (create_study(f'delayed_test = "{delay}"') for delay in ("1 day", "24 hours"))
    assert day.fingerprint != hours.fingerprint


@pytest.mark.parametrize(
    ("delay", "skew"), [("2 days", timedelta(4000)), ("20 minutes", timedelta(hours=5))]
)
def test_future_dated_lesson_does_not_block_delayed_test(session_driver, create_study, delay, skew):
    participant = enrol_participant(
        session_driver, study := create_study(f'delayed_test = "{delay}"')
    )
    session_driver.clock.start = START_TIME + skew
    start_step(session_driver, participant)
    session_driver.finish_session()
    session_driver.clock.start = START_TIME + study.delay
    assert participant.get_next_step() == DELAYED_STEP


def test_forward_clock_jump_during_lesson_preserves_delay(session_driver, create_study):
    participant = enrol_participant(session_driver, create_study('delayed_test = "20 minutes"'))
    start_step(session_driver, participant)
    session_driver.run_step()
    session_driver.clock.start = START_TIME + timedelta(4000)
    session_driver.finish_session()
    session_driver.clock.start = START_TIME
    assert participant.get_next_step() == session_driver.clock.now() + timedelta(minutes=20)


@pytest.mark.parametrize("skew", [4000, -9000])
def test_resume_with_clock_skew_preserves_delay(session_driver, create_study, skew):
    participant = enrol_participant(session_driver, create_study('delayed_test = "2 days"'))
    start_step(session_driver, participant)
    session_driver.run_step()
    session_driver.clock.start = START_TIME + timedelta(skew)
    start_step(session_driver, participant)
    session_driver.finish_session()
    session_driver.clock.start = START_TIME
    assert participant.get_next_step() == START_TIME.replace(hour=0) + timedelta(days=2)


def test_clock_reset_preserves_delay(session_driver, create_study):
    participant = enrol_participant(session_driver, create_study('delayed_test = "2 days"'))
    start_step(session_driver, participant)
    session_driver.finish_session()
    session_driver.clock.start = START_TIME - timedelta(9000)
    assert participant.get_next_step() == START_TIME.replace(hour=0) + timedelta(days=2)


def test_short_delay_applies_with_unset_clock(session_driver, create_study):
    session_driver.clock.start = START_TIME - timedelta(9000)
    participant = enrol_participant(session_driver, create_study('delayed_test = "20 minutes"'))
    start_step(session_driver, participant)
    session_driver.finish_session()
    assert participant.get_next_step() == session_driver.clock.now() + timedelta(minutes=20)


def test_small_backward_clock_change_preserves_delay(session_driver, create_study):
    participant = enrol_participant(session_driver, create_study('delayed_test = "2 days"'))
    start_step(session_driver, participant)
    session_driver.finish_session()
    session_driver.clock.start = START_TIME - timedelta(hours=1)
    assert participant.get_next_step() == START_TIME.replace(hour=0) + timedelta(days=2)


def test_participant_id_is_identical_across_machines(session_driver, create_study, tmp_path):
    study, other = create_study('delayed_test = "7 days"'), SessionDriver(tmp_path / "other")
    with other.services:
        local, remote = (
            enrol_participant(session_driver, study, 12),
            enrol_participant(other, study, 12),
        )
        sql = "SELECT id, pseudonym FROM learners WHERE study NOT NULL"
        assert session_driver.store.fetch_rows(sql) == other.store.fetch_rows(sql)
        assert local.config == remote.config
        start_step(other, remote, DELAYED_STEP)
        other.enter_test(3)
        assert remote.get_next_step() == DELAYED_STEP
        assert start_step(other, remote).screen.number == 4
        other.finish_session()
        assert remote.get_next_step() is None


def test_pilot_is_recorded_separately_from_real_participant(session_driver, create_study):
    pilot, real = (
        enrol_participant(session_driver, create_study(), purpose="pilot"),
        Participant(session_driver.services, create_study(), 1),
    )
    assert start_step(session_driver, pilot).session.purpose == "pilot"
    assert not (real.has_consented or real.has_started)


def test_time_limit_ends_lesson_regardless_of_breaks(session_driver, create_study):
    header = 'name = "Brief"\nseed = 1\ncourse = "ten-words"\nminutes = 0.5\nconsent = "Yes?"\n'
    participant = enrol_participant(session_driver, create_study(header=header))
    start_step(session_driver, participant)
    for _ in range(6):
        session_driver.run_step()
    session_driver.clock.simulate_sleep(SECONDS_PER_DAY)
    start_step(session_driver, participant)
    result = session_driver.finish_session()
    assert result.outcome == "time_up" and 30 <= result.seconds <= 36
    assert participant.get_next_step() is None


def test_withdrawal_erases_records_and_blocks_number(session_driver, create_study):
    participant = enrol_participant(session_driver, create_study())
    start_step(session_driver, participant)
    session_driver.run_step()
    participant.withdraw_consent()
    assert (
        session_driver.count_rows("sittings"),
        session_driver.count_rows("events"),
        session_driver.count_rows("consents"),
    ) == (0, 0, 0)
    with pytest.raises(ValueError, match="has withdrawn"):
        enrol_participant(session_driver, create_study())


def test_arm_change_after_file_edit_is_detected(session_driver, create_study):
    start_step(
        session_driver,
        enrol_participant(session_driver, create_study(arms=format_arm("heuristic"))),
    )
    assert not Participant(
        session_driver.services, create_study(arms=format_arm("heuristic")), 1
    ).has_changed_arm
    assert Participant(
        session_driver.services, create_study(arms=format_arm("flashcards")), 1
    ).has_changed_arm


def test_arm_restricts_exercise_types_cues_and_aids(session_driver, create_study):
    study = create_study(arms=format_arm("keenly", 'forms = ["spell"]', "cues = false"))
    participant = enrol_participant(session_driver, study)
    session_driver.services.profiles.set_consent(participant.profile, True)
    start_step(session_driver, participant).set_camera(ConstantCamera(0.05))
    screens = session_driver.run_until(ResultState)
    assert {
        screen.exercise_type
        for screen in screens
        if isinstance(screen, QuestionState) and not screen.question_count
    } == {"spell"}
    assert not any(isinstance(screen, CueState) for screen in screens)
    assert not any(
        screen.word.translation or screen.can_report_known
        for screen in screens
        if isinstance(screen, TeachState)
    )


def test_record_mode_withholds_readings_from_teacher(session_driver, create_study):
    def run_steps(teacher, camera, purpose, engagement):
        study = create_study(arms=format_arm(teacher, 'name = "one"', f'camera = "{camera}"'))
        participant = enrol_participant(session_driver, study, purpose=purpose)
        session_driver.services.profiles.set_consent(participant.profile, True)
        start_step(session_driver, participant).set_camera(ConstantCamera(engagement))
        for _ in range(12):
            session_driver.run_step()
        return session_driver.runner.action, session_driver.runner.beliefs.attention

    recorded = run_steps("keenly-blind", "record", "learning", 0.05)
    readings = session_driver.count_rows("readings")
    assert readings and recorded == run_steps("keenly", "off", "pilot", 0.05)
    assert session_driver.count_rows("readings") == readings
    assert recorded != run_steps("keenly", "use", "demo", 0.05)


def test_enabled_daily_review_is_offered_before_delayed_test(session_driver, create_study):
    participant = enrol_participant(
        session_driver, create_study('daily_review = true\ndelayed_test = "30 days"')
    )
    start_step(session_driver, participant)
    session_driver.finish_session()
    session_driver.clock.simulate_sleep(10 * SECONDS_PER_DAY)
    assert participant.get_next_step() == StudyStep("review", None)
    assert start_step(session_driver, participant).session.study == "Pictures"


@pytest.mark.parametrize("carry_over", [False, True])
def test_learner_estimate_is_reused_only_with_carry_over(session_driver, create_study, carry_over):
    session_driver.use_generated_course(8, words_per_lesson=4)
    header = 'name = "Two"\nseed = 1\ncourse = "List"\nminutes = 30\nconsent = "Yes?"\n'
    extra = f'lessons = ["Part 1", 1]\ncarry_over = {str(carry_over).lower()}'
    participant = enrol_participant(
        session_driver, create_study(extra, format_arm("keenly"), header)
    )
    assert start_step(session_driver, participant).session.lesson == "l1"
    session_driver.finish_session()
    second = start_step(session_driver, participant).session
    sql = "SELECT student != 'null' FROM estimates WHERE sitting = ?"
    assert (second.lesson, session_driver.store.fetch_value(sql, (second.id,))) == (
        "l0",
        carry_over,
    )


def test_random_plugin_teacher_resumes_deterministically(
    session_driver, create_study, plugin_teachers
):
    participant = enrol_participant(session_driver, create_study(arms=format_arm("random")))
    assert participant.config.camera == "use"
    start_step(session_driver, participant)
    for _ in range(8):
        session_driver.run_step()
    action = session_driver.runner.action
    assert start_step(session_driver, participant).action == action
    assert session_driver.count_rows("beliefs") == 8


def test_replay_confirms_every_arm_and_phase(
    session_driver, create_study, plugin_teachers, run_keenly
):
    teachers = ("keenly", "keenly-blind", "published", "heuristic", "flashcards", "random")
    header = 'name = "All"\nseed = 1\ncourse = "ten-words"\nminutes = 3\nconsent = "Yes?"\n'
    study = create_study(
        'pre_test = true\ndelayed_test = "1 day"', "".join(map(format_arm, teachers)), header
    )
    for number in range(1, 7):
        simulate_participant(session_driver.services, study, number)
    assert {
        row[0] for row in session_driver.store.fetch_rows("SELECT teacher FROM sittings")
    } == set(teachers)
    shutil.rmtree(plugin_teachers)
    assert "18 match, 0 differ, 0 skipped" in run_keenly("replay", "--study", "all")


@pytest.fixture
def logged_session_id(session_driver):
    """Return the id of a session with camera readings and an error, interrupted during feedback."""
    session_driver.start_session(camera=ConstantCamera())
    session_driver.run_until(QuestionState)
    session_driver.run_step(correct=False)
    session_driver.clock.simulate_sleep(600)
    session_driver.start_session(camera=ConstantCamera(0.2))
    session_driver.finish_session()
    return session_driver.runner.session.id


def test_replay_confirms_a_resumed_lesson(session_driver, logged_session_id, run_keenly):
    lines = run_keenly("replay", logged_session_id[:6].upper(), "--steps").splitlines()
    assert len(lines) == session_driver.count_rows("beliefs") + 2
    assert lines[-2].startswith(f"{logged_session_id}  matches")


@pytest.mark.parametrize(
    ("change", "expected_output"),
    [
        (
            "UPDATE beliefs SET attention = attention - 0.01 WHERE sequence = 2",
            "differs: at event 2, attention",
        ),
        ("UPDATE readings SET engagement = 0.01 WHERE sequence < 3", "differs: at event"),
        ("UPDATE events SET word = 77 WHERE sequence = 1", "differs: the log cannot be followed"),
        ("UPDATE sittings SET model_version = '0'", "skipped: it used model version 0"),
        ("DELETE FROM beliefs", "skipped: it has no beliefs"),
    ],
)
def test_replay_reports_modified_or_incomplete_log(
    session_driver, logged_session_id, run_keenly, change, expected_output
):
    session_driver.store.execute(change)
    assert expected_output in run_keenly("replay", code=1)


@pytest.mark.parametrize("is_enabled", [True, False])
def test_switches_control_preferences_cue_learning_and_strategy_tracking(
    session_driver, create_study, is_enabled
):
    keys = ("tell_the_tutor", "cue_learning", "strategy_tracking")
    study = create_study(
        "".join(f"{key} = {str(is_enabled).lower()}\n" for key in keys), format_arm("keenly-blind")
    )
    runner = start_step(session_driver, enrol_participant(session_driver, study))
    for _ in range(150):
        session_driver.view_screen(1)
        runner.submit_response(0) if isinstance(
            runner.screen, QuestionState
        ) else runner.advance_screen()
    assert runner.preference_tracker.is_enabled == is_enabled
    assert bool(load_current_flags(session_driver.store, runner.session.id)) == is_enabled
    teacher = SessionState.from_log(session_driver.store, runner.session).teacher
    assert teacher.belief.attention.cues.is_learning == is_enabled


@pytest.mark.parametrize(
    ("purpose", "description"), [("demo", "a simulated participant"), ("learning", "a participant")]
)
def test_merging_participant_profiles_is_rejected_with_reason(
    session_driver, create_study, purpose, description
):
    for number in (1, 2):
        enrol_participant(session_driver, create_study(), number, purpose)
    first, second = (
        row[0]
        for row in session_driver.store.fetch_rows(
            "SELECT pseudonym FROM learners WHERE study NOT NULL"
        )
    )
    with pytest.raises(ValueError, match=f"{first} is {description} in the study"):
        merge_records(join=(first, second))
    with pytest.raises(ValueError, match="one profile already"):
        merge_records(join=("Ada", "ada"))
    assert session_driver.count_rows("joins") == 0
