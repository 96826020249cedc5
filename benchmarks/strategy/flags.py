"""Measures the accuracy and latency of the instructor warnings that `FlagDetector` sets."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.strategy.logs import (
    extract_responses,
    inject_strategy,
    simulate_responses,
    split_sessions,
)
from teacher import Lesson, Teacher
from teacher.fitting.trials import IndexedTrial
from teacher.simulation import sample_learner
from teacher.simulation.lesson_generator import sample_pictures
from teacher.strategy import Flag, FlagDetector, StrategyResponse, compute_fluency

WORD_COUNT = 10
TIME_LIMIT_SECONDS = 600.0
BOOTSTRAP_COUNT = 300


def count_answers_until_flag(session: Sequence[StrategyResponse], flag: Flag) -> float:
    """Return the number of answers in `session` until `flag` is set, or infinity."""
    detector = FlagDetector(WORD_COUNT, np.inf)
    for count, response in enumerate(session, start=1):
        detector.add_response(response, 0.0)
        if flag in detector.flags:
            return count
    return np.inf


def report_behaviour_flags(
    title: str, clean_sessions: Sequence[list[StrategyResponse]], rng: np.random.Generator
) -> None:
    """Print detection delays and false positive rates for strategies injected into
    `clean_sessions`.
    """
    print(title)
    for strategy in ("hasty guessing", "unhurried guessing", "one key"):
        flag = Flag.ONE_KEY if strategy == "one key" else Flag.GUESSING
        if flag is Flag.ONE_KEY and not clean_sessions[0][0].choice_count:
            continue
        delays = np.array(
            [
                count_answers_until_flag(
                    inject_strategy(session[:40], strategy, range(10, 40), rng), flag
                )
                - 10
                for session in clean_sessions
            ]
        )
        false_positive_rate = np.mean(
            [count_answers_until_flag(session, flag) < np.inf for session in clean_sessions]
        )
        print(
            f"  {strategy}: {np.mean((delays > 0) & (delays <= 15)):.0%} flagged in 15 answers, "
            f"median {np.median(delays):.0f}; {false_positive_rate:.0%} false positive sessions"
        )


def report_off_course_flag(seeds: range) -> None:
    """Print how accurately `Flag.OFF_COURSE` predicts that a learner will exceed
    `TIME_LIMIT_SECONDS`, over one simulated lesson of 10 or 20 words for each of `seeds`.
    """
    runs = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        lesson = Lesson(sample_pictures(WORD_COUNT * (1 if seed % 4 else 2), rng))
        learner = sample_learner(lesson, rng)
        timed = [
            (response, learner.clock)
            for response in simulate_responses(Teacher(lesson, seed), learner)
        ]
        runs.append((timed, lesson.needed, learner.clock))
    for fraction in (0.3, 0.5):
        flagged = []
        for timed, needed, _ in runs:
            detector = FlagDetector(needed, TIME_LIMIT_SECONDS)
            for response, elapsed in timed:
                if elapsed <= fraction * TIME_LIMIT_SECONDS:
                    detector.add_response(response, elapsed)
            flagged.append(Flag.OFF_COURSE in detector.flags)
        late = np.array([seconds > TIME_LIMIT_SECONDS for *_, seconds in runs])
        print(
            f"Off course at {fraction:.0%} of the time: {np.sum(late & flagged)} of {late.sum()} "
            f"who ran out of time, and {np.sum(~late & flagged)} of {np.sum(~late)} who passed"
        )


def report_weak_learner_auc(
    title: str, histories: Sequence[list[IndexedTrial]], rng: np.random.Generator
) -> None:
    """Print the AUC with which fluency and accuracy in the first 20% of each session in `histories`
    predict whether accuracy in the remaining 80% is in the lowest quartile.
    """
    rows = []
    for learner_index, history in enumerate(histories):
        for session in split_sessions(history):
            fifth = len(session) // 5
            early, rest = extract_responses(session[:fifth]), extract_responses(session[fifth:])
            early_accuracy, later = (
                np.mean([response.correct for response in segment]) for segment in (early, rest)
            )
            rows.append((learner_index, compute_fluency(early), early_accuracy, later))
    learner_indices, fluencies, accuracies, later_scores = np.array(rows).T
    strong = later_scores > np.quantile(later_scores, 0.25)
    gains = []
    for _ in range(BOOTSTRAP_COUNT):
        drawn = np.bincount(
            rng.integers(len(histories), size=len(histories)), minlength=len(histories)
        )
        weights = drawn[learner_indices.astype(int)]
        first, second = (
            roc_auc_score(strong, scores, sample_weight=weights)
            for scores in (fluencies, accuracies)
        )
        gains.append(first - second)
    low, high = np.nanquantile(gains, [0.025, 0.975])
    print(
        f"{title}, {len(rows)} sessions: AUC {roc_auc_score(strong, fluencies):.3f}, against "
        f"{roc_auc_score(strong, accuracies):.3f} for accuracy (gain {low:+.3f} to {high:+.3f})"
    )
