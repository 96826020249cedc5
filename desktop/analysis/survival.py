"""Survival analysis of the time to pass. Learners who never passed are right-censored."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from desktop.analysis.intervals import ALPHA, Interval, SampleEstimate


def _create_censored_data(times: ArrayLike, passed: ArrayLike) -> stats.CensoredData:
    return stats.CensoredData.right_censored(times, ~np.asarray(passed, dtype=bool))


def compute_log_rank_p_value(
    times: ArrayLike, passed: ArrayLike, other_times: ArrayLike, other_passed: ArrayLike
) -> float:
    """Return the two-sided log-rank p-value for two groups, or 1 if it is undefined.

    `passed` and `other_passed` are false where `times` and `other_times` are censored.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        p_value = stats.logrank(
            _create_censored_data(times, passed), _create_censored_data(other_times, other_passed)
        ).pvalue
    return 1.0 if np.isnan(p_value) else float(p_value)


class KaplanMeierCurve:
    """The Kaplan-Meier estimate of the fraction of learners who have not passed by each time, with
    log-log confidence bounds.
    """

    def __init__(self, seconds: Sequence[float], passed: Sequence[bool]) -> None:
        self.seconds, self.passed = np.array(seconds), np.array(passed, dtype=bool)
        estimate = stats.ecdf(_create_censored_data(self.seconds, self.passed)).sf
        with warnings.catch_warnings():
            # SciPy warns and returns NaN confidence bounds where the survival estimate is 0 or 1.
            warnings.simplefilter("ignore", RuntimeWarning)
            bounds = estimate.confidence_interval(1 - ALPHA, method="log-log")
        self.times: NDArray[np.float64] = estimate.quantiles
        self.remaining: NDArray[np.float64] = estimate.probabilities
        self.low: NDArray[np.float64] = np.where(self.remaining == 0, 0, bounds.low.probabilities)
        self.high: NDArray[np.float64] = bounds.high.probabilities

    @property
    def max_defined_time(self) -> float:
        """The last time at which the estimate is defined: infinite if every learner passed."""
        return np.inf if self.remaining[-1] == 0 else float(self.times[-1])

    @property
    def median(self) -> Interval | None:
        """The median with its Brookmeyer-Crowley interval, or None if fewer than half passed."""
        value = self._find_median_time(self.remaining)
        if value is None:
            return None
        if len(self.seconds) == 1:
            return Interval(value)
        return Interval(value, self._find_median_time(self.low), self._find_median_time(self.high))

    def _find_median_time(self, fractions: NDArray[np.float64]) -> float | None:
        """Return the time at which `fractions` reaches 0.5, or the midpoint of a plateau at 0.5."""
        reached, below = self.times[fractions <= 0.5 + 1e-9], self.times[fractions < 0.5 - 1e-9]
        if not reached.size:
            return None
        return float((reached[0] + below[0]) / 2 if below.size else reached[0])

    def estimate_restricted_mean(self, horizon: float) -> SampleEstimate:
        """Return the restricted mean: the area under the curve up to `horizon` seconds."""
        times = np.minimum(self.times, horizon)
        areas = np.diff(times, append=horizon) * self.remaining
        tail_areas = np.cumsum(areas[::-1])[::-1]
        at_risk = len(self.seconds) - np.searchsorted(np.sort(self.seconds), self.times)
        pass_counts = np.bincount(np.searchsorted(self.times, self.seconds), weights=self.passed)
        variance = np.sum(
            tail_areas**2 * pass_counts / (at_risk * np.maximum(at_risk - pass_counts, 1))
        )
        # Apply Bessel's correction, so that without censoring the result equals the unbiased
        # variance of a sample mean.
        count = len(self.seconds)
        unbiased = float(variance) * count / max(count - 1, 1)
        return SampleEstimate(float(times[0] + areas.sum()), unbiased, count - 1)
