"""Compares the arms of a study on one lesson, by time to pass and by test scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from desktop.analysis.intervals import (
    ALPHA,
    MIN_GROUP_SIZE,
    Interval,
    apply_holm_correction,
    estimate_mean,
    estimate_mean_proportion,
)
from desktop.analysis.report.aggregation import Attempt
from desktop.analysis.survival import KaplanMeierCurve, compute_log_rank_p_value

PHASES = ("pretest", "lesson", "delayed")


@dataclass(frozen=True)
class ArmSummary:
    """Statistics of the time to pass in one study arm, in seconds. `mean` is the restricted mean
    survival time up to `LessonComparison.horizon`.
    """

    name: str
    learner_count: int
    passed_count: int
    median: Interval | None
    mean: Interval
    curve: KaplanMeierCurve


@dataclass(frozen=True)
class Contrast:
    """A comparison of two study arms. `difference` is the mean of arm `second` minus the mean of
    arm `first`.

    `p_value` is Holm-adjusted, and is None if either arm has fewer than `MIN_GROUP_SIZE` learners.
    """

    first: str
    second: str
    difference: Interval
    p_value: float | None

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA


@dataclass(frozen=True)
class ArmScores:
    """An arm's mean score in each phase, with the number of learners who have a score.

    `delay_days` is the mean delay of the delayed test, and `delay_range` its minimum and maximum.
    """

    name: str
    phases: dict[str, tuple[Interval | None, int]]
    delay_days: float | None
    delay_range: tuple[float, float] | None


@dataclass(frozen=True)
class LessonComparison:
    """The summaries and pairwise contrasts of all study arms on one lesson. `horizon` is the time
    in seconds up to which restricted means are computed.
    """

    title: str
    horizon: float
    arms: list[ArmSummary]
    late_pass_count: int
    contrasts: list[Contrast]
    scores: list[ArmScores]
    delayed_contrasts: list[Contrast]


def compare_arms(title: str, attempts: Mapping[str, Sequence[Attempt]]) -> LessonComparison:
    """Compare the arms of the lesson `title`. `attempts` is keyed by arm name."""
    started = {
        name: [attempt for attempt in arm if attempt.ended] for name, arm in attempts.items()
    }
    curves = {name: _fit_survival_curve(arm) for name, arm in started.items() if arm}
    late_pass_count = sum(
        attempt.passed and attempt.seconds > attempt.limit
        for arm in started.values()
        for attempt in arm
    )
    max_time = max((float(curve.times[-1]) for curve in curves.values()), default=0.0)
    horizon = min([max_time, *(curve.max_defined_time for curve in curves.values())])
    arms = [_summarize_arm(name, curve, horizon) for name, curve in curves.items()]
    scores = [_summarize_scores(name, arm) for name, arm in attempts.items() if arm]
    has_tests = any(arm.phases["pretest"][1] or arm.phases["delayed"][1] for arm in scores)
    time_contrasts = _compare_times(curves, horizon)
    delayed = _compare_delayed_scores(attempts)
    return LessonComparison(
        title, horizon, arms, late_pass_count, time_contrasts, scores * has_tests, delayed
    )


def _summarize_arm(name: str, curve: KaplanMeierCurve, horizon: float) -> ArmSummary:
    mean = curve.estimate_restricted_mean(horizon).interval.clamp_to_range(0, horizon)
    return ArmSummary(name, len(curve.seconds), int(curve.passed.sum()), curve.median, mean, curve)


def _fit_survival_curve(attempts: Sequence[Attempt]) -> KaplanMeierCurve:
    """Return the Kaplan-Meier curve of `attempts`, each right-censored at its `limit`.

    Only learners who are taking a test can continue past the time limit. Without censoring, the
    curve after the limit would be estimated from that biased subset alone.
    """
    return KaplanMeierCurve(
        [min(attempt.seconds, attempt.limit) for attempt in attempts],
        [attempt.passed and attempt.seconds <= attempt.limit for attempt in attempts],
    )


def _compare_times(curves: Mapping[str, KaplanMeierCurve], horizon: float) -> list[Contrast]:
    pairs = {}
    for (first, one), (second, other) in combinations(curves.items(), 2):
        is_testable = min(len(one.seconds), len(other.seconds)) >= MIN_GROUP_SIZE
        p_value = (
            compute_log_rank_p_value(one.seconds, one.passed, other.seconds, other.passed)
            if is_testable
            else None
        )
        difference = other.estimate_restricted_mean(horizon).subtract_estimate(
            one.estimate_restricted_mean(horizon)
        )
        pairs[first, second] = difference.interval.clamp_to_range(-horizon, horizon), p_value
    return _adjust_contrasts(pairs)


def _compare_delayed_scores(attempts: Mapping[str, Sequence[Attempt]]) -> list[Contrast]:
    scores = {name: _get_phase_scores("delayed", arm) for name, arm in attempts.items()}
    pairs = {}
    for (first, one), (second, other) in combinations(scores.items(), 2):
        if one and other:
            difference = estimate_mean(other).subtract_estimate(estimate_mean(one))
            p_value = difference.p_value
            if p_value is None:
                # Both arms have zero variance, so the t statistic is undefined.
                p_value = 1.0 if one[0] == other[0] else 0.0
            is_testable = min(len(one), len(other)) >= MIN_GROUP_SIZE
            pairs[first, second] = (
                difference.interval.clamp_to_range(-1, 1),
                p_value if is_testable else None,
            )
    return _adjust_contrasts(pairs)


def _adjust_contrasts(
    pairs: Mapping[tuple[str, str], tuple[Interval, float | None]],
) -> list[Contrast]:
    tested = {names: p_value for names, (_, p_value) in pairs.items() if p_value is not None}
    adjusted = dict(zip(tested, apply_holm_correction(list(tested.values())), strict=True))
    return [
        Contrast(*names, difference, adjusted.get(names))
        for names, (difference, _) in pairs.items()
    ]


def _get_phase_scores(phase: str, attempts: Sequence[Attempt]) -> list[float]:
    return [attempt.scores[phase] for attempt in attempts if phase in attempt.scores]


def _summarize_scores(name: str, attempts: Sequence[Attempt]) -> ArmScores:
    scores = {phase: _get_phase_scores(phase, attempts) for phase in PHASES}
    delays = [attempt.delay_days for attempt in attempts if attempt.delay_days is not None]
    phases = {
        phase: (estimate_mean_proportion(values), len(values)) for phase, values in scores.items()
    }
    if not delays:
        return ArmScores(name, phases, None, None)
    return ArmScores(name, phases, fmean(delays), (min(delays), max(delays)))
