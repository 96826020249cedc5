from dataclasses import replace

import numpy as np
import pytest

from benchmarks.strategy import clones
from benchmarks.strategy.logs import inject_strategy, read_histories
from benchmarks.strategy.shifts import find_shift_steps
from teacher import Ask, Lesson, Teach, Teacher
from teacher.fitting.trials import Trial, build_histories
from teacher.simulation.episode import run_episode
from teacher.simulation.students.clone import LearnerClone
from teacher.strategy import (
    Change,
    Flag,
    FlagDetector,
    Plateau,
    Shift,
    StrategyResponse,
    StrategyTracker,
    compute_fluency,
)


def create_stationary_session(seed, length=60, accuracy=0.8):
    rng = np.random.default_rng(seed)
    return [
        StrategyResponse(
            n, n % 10, rng.random() < accuracy, rng.lognormal(1, 0.3), 4, int(rng.integers(4))
        )
        for n in range(length)
    ]


def collect_detections(session, detection_type):
    tracker = StrategyTracker()
    return [
        detection
        for detection in map(tracker.add_response, session)
        if isinstance(detection, detection_type)
    ]


def compute_flags(session, limit=900, seconds_per_answer=5):
    detector = FlagDetector(9, limit)
    for count, response in enumerate(session, start=1):
        detector.add_response(response, count * seconds_per_answer)
    return detector.flags


@pytest.mark.parametrize(
    ("strategy", "changes"),
    [
        ("hasty guessing", {Change.FASTER, Change.WORSE}),
        ("one key", {Change.SAME_KEY, Change.FASTER, Change.WORSE}),
        ("giving up", {Change.PASSING}),
        ("slowing down", {Change.SLOWER}),
    ],
)
def test_shift_is_detected_and_located_within_ten_answers(strategy, changes):
    for seed in range(5):
        session = inject_strategy(
            create_stationary_session(seed, 40),
            strategy,
            range(30, 40),
            np.random.default_rng(seed),
        )
        [shift] = collect_detections(session, Shift)
        assert shift.what in changes and abs(shift.since - 30) <= 6


def test_false_alarm_rate_is_below_one_in_200():
    assert (
        sum(len(find_shift_steps(create_stationary_session(seed, 200))) for seed in range(10)) < 10
    )


def test_sustained_strategy_change_reports_one_shift():
    for strategy in ("giving up", "one key", "hasty guessing"):
        session = inject_strategy(
            create_stationary_session(0, 120), strategy, range(30, 120), np.random.default_rng(0)
        )
        assert len(collect_detections(session, Shift)) == 1


def test_plateau_is_reported_once_and_not_while_accuracy_rises():
    constant = [
        replace(response, correct=response.step % 3 > 0)
        for response in create_stationary_session(0, 90)
    ]
    [plateau] = collect_detections(constant, Plateau)
    assert plateau.accuracy == pytest.approx(2 / 3, abs=0.01)
    improving = [
        replace(response, correct=response.step % 5 < response.step // 7)
        for response in create_stationary_session(0, 35)
    ]
    assert not collect_detections(improving, Plateau)


def test_untimed_responses_are_tracked_by_outcome():
    untimed = [StrategyResponse(n, n % 10, n < 30, None) for n in range(40)]
    assert [shift.what for shift in collect_detections(untimed, Shift)] == [Change.WORSE]


def test_flags_are_set_during_behaviour_and_cleared_afterwards():
    rng = np.random.default_rng(0)
    for strategy, flag in (("one key", Flag.ONE_KEY), ("hasty guessing", Flag.GUESSING)):
        session = inject_strategy(create_stationary_session(1), strategy, range(10, 30), rng)
        assert compute_flags(session[:10]) == ()
        assert compute_flags(session[:30]) == (flag,)
        assert compute_flags(session) == ()


def test_recovery_from_one_key_sets_no_other_flag():
    session = inject_strategy(
        create_stationary_session(1, accuracy=1), "one key", range(40), np.random.default_rng(0)
    )
    assert {compute_flags(session[:n], np.inf) for n in range(40, 60)} == {(Flag.ONE_KEY,), ()}


def test_fast_correct_and_skipped_answers_are_not_flagged():
    assert (
        compute_flags(
            [
                replace(response, seconds=0.6, correct=True)
                for response in create_stationary_session(2)
            ]
        )
        == ()
    )
    skipped = inject_strategy(create_stationary_session(2, 20), "giving up", range(20), None)
    assert compute_flags(skipped) == ()


def test_off_course_is_evaluated_after_a_fifth_of_time_limit():
    weak = [
        replace(response, correct=response.step % 3 == 0)
        for response in create_stationary_session(3, 20)
    ]
    assert compute_flags(weak[:11], limit=300) == ()
    assert compute_flags(weak, limit=300) == (Flag.OFF_COURSE,)
    assert compute_flags(create_stationary_session(3, 20), limit=300) == ()


def test_long_gaps_between_correct_answers_are_not_flagged():
    correct_responses = [
        replace(response, correct=True) for response in create_stationary_session(3, 10)
    ]
    assert compute_flags(correct_responses, limit=500, seconds_per_answer=30) == ()


def test_fluency_corrects_for_guessing_and_response_time():
    assert (
        compute_fluency(
            [StrategyResponse(0, 0, is_correct, 4.0, 2) for is_correct in (True, False)]
        )
        == 0
    )
    assert (
        compute_fluency([StrategyResponse(0, 0, True, 4.0)])
        == 0.5
        < compute_fluency([StrategyResponse(0, 0, True, 1.0)])
    )


def create_history(required_exposures, seconds):
    """Return the history of a learner who knows each word after `required_exposures` exposures."""
    trials = [
        Trial(
            "p",
            "1",
            seconds * (25 * repetition + n),
            f"w{n}",
            repetition > 0,
            0,
            True,
            is_correct,
            seconds / 2,
        )
        for repetition in range(10)
        for n in range(25)
        for is_correct in [repetition >= required_exposures if repetition else None]
    ]
    return build_histories(trials)[0]


def test_clone_reproduces_learning_rate_and_timing():
    lesson = Lesson(np.eye(4))
    clone = LearnerClone(lesson, create_history(3, seconds=6), np.random.default_rng(0))
    assert clone.compute_knowledge() == pytest.approx([0.25] * 4)
    assert clone.respond_to_action(Teach(0, 0)).seconds == 6
    answers = [clone.respond_to_action(Ask(0, (0,), form="spell")) for _ in range(4)]
    assert [outcome.answers == (0,) for outcome in answers] == [False, False, True, True]
    assert answers[0].response_seconds == 3 and clone.compute_knowledge(delay_seconds=60)[0] == 1


def test_clone_of_slower_learner_passes_later():
    lesson, seconds = Lesson(np.eye(5)), []
    for needed in (1, 6):
        clone = LearnerClone(lesson, create_history(needed, seconds=4), np.random.default_rng(0))
        *_, (_, _, passed) = run_episode(Teacher(lesson), clone)
        assert passed
        seconds.append(clone.clock)
    assert seconds[0] < seconds[1]


def test_clone_rejects_history_without_answers():
    with pytest.raises(ValueError, match="at least one question"):
        LearnerClone(Lesson(np.eye(2)), create_history(1, 4)[:25], np.random.default_rng(0))


def test_clones_fit_real_learners_better_than_population_curve(shared_data):
    histories = read_histories(shared_data / "answers" / "word_pairs.csv")[:12]
    clone_errors, population_errors = clones.compute_distances(histories)
    assert clone_errors.mean() < population_errors.mean()
