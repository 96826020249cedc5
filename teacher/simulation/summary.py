"""Summarises a comparison of teachers as means with 95% confidence intervals, which are computed by
bootstrap resampling of the learners.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.simulation.comparison import EpisodeResult

BOOTSTRAP_COUNT = 1000
SUMMARY_COLUMNS = tuple(
    measure + suffix
    for measure in ("seconds", "speed_up", "passed", "knowledge", "next_day")
    for suffix in ("", "_low", "_high")
)


class IntervalEstimate(NamedTuple):
    """A mean and the bounds of its 95% confidence interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class TeacherSummary:
    """One teacher's mean results. `speed_up` is the mean `seconds` of the baseline chosen by
    `select_reference_teacher`, divided by this teacher's.

    An episode that reaches the time limit without a pass contributes its full duration to
    `seconds`.
    """

    seconds: IntervalEstimate
    speed_up: IntervalEstimate
    passed: IntervalEstimate
    knowledge: IntervalEstimate
    next_day_knowledge: IntervalEstimate

    def to_dict(self) -> dict[str, float]:
        """Return the means and interval bounds under their column names in summary.csv."""
        values = (
            *self.seconds,
            *self.speed_up,
            *self.passed,
            *self.knowledge,
            *self.next_day_knowledge,
        )
        return dict(zip(SUMMARY_COLUMNS, values, strict=True))


def select_reference_teacher(teachers: list[str]) -> str:
    """Return the baseline id for speed-ups: "heuristic", or else the last of `teachers`."""
    return "heuristic" if "heuristic" in teachers else teachers[-1]


def summarize_results(results: dict[str, list[EpisodeResult]]) -> dict[str, TeacherSummary]:
    """Return the summary of each teacher's episodes in `results`."""

    def bootstrap_means(name: str, measure: str) -> FloatArray:
        """Return the mean of `measure` for the teacher `name`, followed by `BOOTSTRAP_COUNT`
        bootstrap means. The seed is fixed, so every teacher gets the same resamples of learners.
        """
        values = np.array([result.to_dict()[measure] for result in results[name]], dtype=float)
        rng = np.random.default_rng(0)
        resamples = (rng.choice(values, len(values)).mean() for _ in range(BOOTSTRAP_COUNT))
        return np.array([values.mean(), *resamples])

    reference_seconds = bootstrap_means(select_reference_teacher(list(results)), "seconds")
    summaries = {}
    for name in results:
        seconds = bootstrap_means(name, "seconds")
        proportions = (
            bootstrap_means(name, measure) for measure in ("passed", "knowledge", "next_day")
        )
        summaries[name] = TeacherSummary(
            *map(_compute_interval, (seconds, reference_seconds / seconds, *proportions))
        )
    return summaries


def _compute_interval(means: FloatArray) -> IntervalEstimate:
    return IntervalEstimate(float(means[0]), *np.percentile(means[1:], (2.5, 97.5)).tolist())
