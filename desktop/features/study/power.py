"""Estimates a study's required sample size by simulation.

The same simulated learners take the first lesson in every arm. Simulated studies are sampled from
their times to pass and tested with the log-rank test. Bisection finds the smallest arm size that
reaches the requested statistical power.

A saving is a fractional reduction of the time to pass, with an unchanged time limit. Learners are
therefore simulated past the time limit, and their times are scaled before they are censored.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil, inf

import numpy as np
from numpy.typing import NDArray
from scipy.stats import norm

from desktop.analysis.intervals import MIN_GROUP_SIZE
from desktop.features.study.design import build_arm_lesson
from desktop.session.config import SessionConfig
from desktop.session.teacher_plugins import create_teacher
from resources import Snapshot
from teacher import Policy, StudentModel
from teacher.registry import TEACHER_REGISTRY
from teacher.simulation import sample_learner
from teacher.simulation.episode import take_step

MAX_ARM_SIZE = 2000
SAVINGS = (0.1, 0.2, 0.3)
STUDY_COUNT = 2000
# Simulated studies are tested in batches of `_BATCH_SIZE` to bound memory use. It is also the
# number of bootstrap resamples.
_BATCH_SIZE = 250


@dataclass(frozen=True)
class PassTimes:
    """Each learner's uncensored seconds to pass (inf without a pass), and the time limit."""

    seconds: NDArray[np.float64]
    limit_seconds: float

    def __len__(self) -> int:
        return len(self.seconds)

    @property
    def passed(self) -> NDArray[np.bool_]:
        return self.seconds <= self.limit_seconds

    @property
    def censored_seconds(self) -> NDArray[np.float64]:
        return np.minimum(self.seconds, self.limit_seconds)

    @property
    def restricted_mean(self) -> float:
        return float(self.censored_seconds.mean())

    def apply_saving(self, saving: float) -> PassTimes:
        """Return a copy with `seconds` multiplied by `1 - saving` and the same `limit_seconds`."""
        return replace(self, seconds=self.seconds * (1 - saving))


@dataclass(frozen=True)
class SampleSize:
    """The required participant count `per_arm`, with its 95% bootstrap interval `low` to `high`.

    `high` is None if the upper bound exceeds `MAX_ARM_SIZE`.
    """

    per_arm: int
    low: int
    high: int | None


def simulate_arm(
    snapshot: Snapshot,
    arm: SessionConfig,
    seed: int,
    learner_count: int,
    model: StudentModel | None = None,
    policy: Policy | None = None,
) -> Iterator[float]:
    """Yield the seconds to pass `snapshot` under `arm` for `learner_count` simulated learners.

    Yield inf for a learner who would exceed the time limit even if their time were reduced by the
    largest fraction in `SAVINGS`.
    """
    lesson = build_arm_lesson(snapshot, arm)
    horizon_seconds = 60 * (arm.minutes or 0) / (1 - max(SAVINGS))
    builtin_options = {"learn_cues": arm.cue_learning, "policy": policy}
    options = builtin_options if arm.teacher in TEACHER_REGISTRY else arm.teacher_options
    for number in range(learner_count):
        learner = sample_learner(lesson, np.random.default_rng([seed, number]), model)
        teacher = create_teacher(arm.teacher, lesson, number, model, options)
        passed = False
        while not passed and learner.clock < horizon_seconds:
            *_, passed = take_step(teacher, learner, use_camera=arm.camera == "use")
        yield float(learner.clock) if passed else inf


def estimate_power(first: PassTimes, second: PassTimes, arm_size: int, alpha: float) -> float:
    """Return the fraction of simulated studies in which `first` and `second` differ at significance
    level `alpha`, with `arm_size` learners per arm.

    The random generator is seeded with `arm_size`, so every effect size uses the same samples.
    """
    rng, rejections = np.random.default_rng(arm_size), []
    for _ in range(STUDY_COUNT // _BATCH_SIZE):
        counts = (_draw_counts(rng, len(times), arm_size) for times in (first, second))
        rejections.append(abs(compute_log_rank_z(first, second, *counts)) > norm.isf(alpha / 2))
    return float(np.mean(rejections))


def estimate_sample_size(
    first: PassTimes, second: PassTimes, alpha: float, power: float
) -> SampleSize | None:
    """Return the smallest arm size that detects the difference between `first` and `second` at
    significance level `alpha` with statistical power `power`.

    The size is at least `MIN_GROUP_SIZE`. Return None if it would exceed `MAX_ARM_SIZE`.
    """
    size = bisect_left(
        range(MAX_ARM_SIZE + 1),
        power,
        lo=MIN_GROUP_SIZE,
        key=lambda arm_size: estimate_power(first, second, arm_size, alpha),
    )
    if size > MAX_ARM_SIZE:
        return None
    # The sample size is inversely proportional to the square of the log-rank statistic `z`, so
    # bootstrapping `z` gives its interval. Both arms use the same resampled learners.
    unit_counts = np.ones((1, len(first)), dtype=np.int64)
    resamples = _draw_counts(np.random.default_rng(0), len(first), len(first))
    (z,) = compute_log_rank_z(first, second, unit_counts, unit_counts)
    z_ratios = compute_log_rank_z(first, second, resamples, resamples) / z
    weak, strong = np.quantile(z_ratios, [0.025, 0.975])
    low = min(size, max(MIN_GROUP_SIZE, ceil(size / strong**2)))
    is_bounded = weak > 0 and size / weak**2 <= MAX_ARM_SIZE
    return SampleSize(size, low, max(size, ceil(size / weak**2)) if is_bounded else None)


def compute_log_rank_z(
    first: PassTimes,
    second: PassTimes,
    first_counts: NDArray[np.int64],
    second_counts: NDArray[np.int64],
) -> NDArray[np.float64]:
    """Return the log-rank z statistic of each simulated study, or 0 where it is undefined.

    This is a vectorized `scipy.stats.logrank`. `first_counts` and `second_counts` have one row per
    study, with the number of times each learner was sampled. `first` and `second` must have the
    same time limit.
    """
    event_times = np.union1d(first.seconds[first.passed], second.seconds[second.passed])
    first_at_risk, first_events = _count_events(first, first_counts, event_times)
    second_at_risk, second_events = _count_events(second, second_counts, event_times)
    at_risk, events = first_at_risk + second_at_risk, first_events + second_events
    risk_fraction = first_at_risk / np.maximum(at_risk, 1)
    excess = (first_events - events * risk_fraction).sum(axis=1)
    tie_correction = (at_risk - events) / np.maximum(at_risk - 1, 1)
    variance = (events * risk_fraction * (1 - risk_fraction) * tie_correction).sum(axis=1)
    z: NDArray[np.float64] = excess / np.sqrt(np.where(variance > 0, variance, inf))
    return z


def _count_events(
    times: PassTimes, counts: NDArray[np.int64], event_times: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the at-risk counts and the pass counts, as arrays with one row per study in `counts`
    and one column per element of `event_times`.
    """
    order = np.argsort(times.seconds)
    cumulative = np.pad(counts[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    before = cumulative[:, np.searchsorted(times.seconds[order], event_times, "left")]
    through = cumulative[:, np.searchsorted(times.seconds[order], event_times, "right")]
    return cumulative[:, -1:] - before, through - before


def _draw_counts(rng: np.random.Generator, learner_count: int, size: int) -> NDArray[np.int64]:
    return rng.multinomial(size, np.full(learner_count, 1 / learner_count), _BATCH_SIZE)
