"""Estimates with 95% confidence intervals. The unit of analysis is the learner, not the answer."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from scipy import stats

ALPHA = 0.05
# Significance tests are skipped for groups with fewer than `MIN_GROUP_SIZE` (5) learners, because
# their large-sample approximations are unreliable.
MIN_GROUP_SIZE = 5


class Interval(NamedTuple):
    """A point estimate and its confidence bounds. An undetermined bound is None."""

    value: float
    low: float | None = None
    high: float | None = None

    def clamp_to_range(self, minimum: float, maximum: float) -> Interval:
        """Return this interval with its value and bounds clamped to [`minimum`, `maximum`]."""
        value, low, high = self
        if low is not None and high is not None:
            low, high = (min(max(bound, minimum), maximum) for bound in (low, high))
        return Interval(min(max(value, minimum), maximum), low, high)


def compute_t_interval(value: float, standard_error: float, degrees_of_freedom: float) -> Interval:
    """Return Student's t interval of `value`, given `standard_error` and `degrees_of_freedom`.

    If `standard_error` is 0 there are no bounds, because a zero-width interval implies certainty.
    """
    if degrees_of_freedom < 1 or not standard_error:
        return Interval(value)
    margin = float(stats.t.isf(ALPHA / 2, degrees_of_freedom)) * standard_error
    return Interval(value, value - margin, value + margin)


def estimate_mean_proportion(proportions: Sequence[float]) -> Interval | None:
    """Return the mean of `proportions` with an interval clamped to [0, 1], or None if empty."""
    return estimate_mean(proportions).interval.clamp_to_range(0, 1) if proportions else None


class SampleEstimate(NamedTuple):
    """A point estimate with its sampling variance and degrees of freedom."""

    value: float
    variance: float
    degrees_of_freedom: float

    @property
    def interval(self) -> Interval:
        """The 95% confidence interval of `value`, from Student's t distribution."""
        return compute_t_interval(self.value, sqrt(self.variance), self.degrees_of_freedom)

    @property
    def p_value(self) -> float | None:
        """The two-sided p-value for the hypothesis that the value is 0, or None if undefined."""
        if self.degrees_of_freedom < 1 or not self.variance:
            return None
        return float(2 * stats.t.sf(abs(self.value) / sqrt(self.variance), self.degrees_of_freedom))

    def subtract_estimate(self, other: SampleEstimate) -> SampleEstimate:
        """Return the difference from the independent `other`, with Welch's degrees of freedom."""
        variance, degrees_of_freedom = (
            self.variance + other.variance,
            min(self.degrees_of_freedom, other.degrees_of_freedom),
        )
        if variance and degrees_of_freedom > 0:
            denominator = (
                self.variance**2 / self.degrees_of_freedom
                + other.variance**2 / other.degrees_of_freedom
            )
            degrees_of_freedom = max(variance**2 / denominator, degrees_of_freedom)
        return SampleEstimate(self.value - other.value, variance, degrees_of_freedom)


def estimate_mean(values: Sequence[float]) -> SampleEstimate:
    """Return the mean of the non-empty `values`, with the variance of that mean."""
    count = len(values)
    return SampleEstimate(
        fmean(values), stdev(values) ** 2 / count if count > 1 else 0.0, count - 1
    )


def apply_holm_correction(p_values: Sequence[float]) -> list[float]:
    """Return `p_values` with Holm's adjustment, which controls the family-wise error rate."""
    adjusted, running_maximum = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        running_maximum = adjusted[index] = max(
            running_maximum, min((len(p_values) - rank) * p_values[index], 1.0)
        )
    return adjusted
