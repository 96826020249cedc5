"""Models a learner's strategy as a distribution of responses for each word state, and computes the
Kullback-Leibler (KL) divergence between two strategies.

The word state is the word's previous result: new, missed or known. A response has three components:
its outcome (correct, incorrect or skipped), whether it repeats the previous key, and its log
response time, which is normally distributed with a higher mean for an error. By the chain rule, the
total KL divergence is the sum over the components.
"""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from math import log, sqrt
from statistics import fmean, median
from typing import NamedTuple


class WordState(IntEnum):
    """The result of a word's previous question."""

    NEW = 0
    MISSED = 1
    KNOWN = 2


class ResponseOutcome(IntEnum):
    """The result of one question."""

    CORRECT = 0
    INCORRECT = 1
    SKIPPED = 2


class Change(StrEnum):
    """The direction of a strategy shift. The values are stored in logs."""

    FASTER = "faster"
    SLOWER = "slower"
    BETTER = "better"
    WORSE = "worse"
    PASSING = "passing"
    SAME_KEY = "same_key"
    VARIED_KEYS = "varied_keys"


class Observation(NamedTuple):
    """The features of one answer. `repeat_probability` is the probability that a random choice
    would repeat the previous key, or 0 if repeating it was impossible.
    """

    word_state: WordState
    outcome: ResponseOutcome
    typed: bool
    log_seconds: float | None
    repeated: bool
    repeat_probability: float


# `PSEUDO_COUNT` is the weight of each prior, as a number of observations. It prevents a probability
# estimated from a short window of answers from being zero.
PSEUDO_COUNT = 4
PRIOR_OUTCOME_PROBABILITIES = ((0.58, 0.39, 0.03), (0.62, 0.35, 0.03), (0.76, 0.23, 0.01))
PRIOR_LOG_TIME_STD = 0.4
ERROR_SLOWDOWN = 0.5
TYPING_SLOWDOWN = 0.4
KNOWN_SPEEDUP = 0.1
SHRINKAGE = 0.35
"""An estimated outcome probability that is below its prior is raised by the fraction `SHRINKAGE` of
the difference, because errors are autocorrelated and a short window can underestimate their
rate."""
MIN_KEY_PERSEVERATION = 0.25
"""`MIN_KEY_PERSEVERATION` is the lower bound on a learner's estimated tendency to repeat the
previous key, in excess of random selection."""
MIN_Z_SCORE, MAX_Z_SCORE = -4.0, 3.0
"""Log response times are clipped to between `MIN_Z_SCORE` and `MAX_Z_SCORE` robust standard
deviations from the median, so that one long pause is not detected as a strategy shift. The lower
bound is wider because very fast outliers are rare."""
PACE_DRIFT_STD = 0.09
"""`PACE_DRIFT_STD` is the standard deviation of the change in mean log response time that is
expected between two windows of answers when the strategy is unchanged."""
MIN_FREQUENCY_INCREASE = 0.2
MIXTURE_WEIGHTS = (0.0, 0.6, 0.9)
_MAD_TO_STD = 1.48


class StrategyTable:
    """The response distribution estimated from one `window` of answers."""

    def __init__(self, window: Sequence[Observation]) -> None:
        self._outcomes = _OutcomeModel(window)
        self._keys = _KeyModel(window)
        self._speed = _SpeedModel(window)

    def compute_divergence(self, later_window: Sequence[Observation]) -> dict[Change, float]:
        """Return KL(`later_window` || this table) times its length, in nats per component."""
        return dict(
            component.compute_divergence(later_window)
            for component in (self._outcomes, self._keys, self._speed)
        )


class _OutcomeModel:
    def __init__(self, window: Sequence[Observation]) -> None:
        counts = [
            [PSEUDO_COUNT * probability for probability in row]
            for row in PRIOR_OUTCOME_PROBABILITIES
        ]
        for entry in window:
            counts[entry.word_state][entry.outcome] += 1
        self._frequencies = [_compute_frequency(window, outcome) for outcome in ResponseOutcome]
        self._probabilities = [
            [
                _shrink_probability(row[outcome] / sum(row), prior[outcome])
                for outcome in ResponseOutcome
            ]
            for row, prior in zip(counts, PRIOR_OUTCOME_PROBABILITIES, strict=True)
        ]

    def compute_divergence(self, later_window: Sequence[Observation]) -> tuple[Change, float]:
        """Return the outcome change with the highest log-likelihood gain in `later_window`."""
        gains = dict.fromkeys((Change.BETTER, Change.WORSE, Change.PASSING), 0.0)
        for outcome, change in zip(ResponseOutcome, gains, strict=True):
            # Count a change only if `outcome` is more frequent in `later_window` by more than
            # `MIN_FREQUENCY_INCREASE`. Otherwise, smoothing towards the prior could produce a
            # log-likelihood gain for an unchanged frequency.
            if (
                _compute_frequency(later_window, outcome)
                > self._frequencies[outcome] + MIN_FREQUENCY_INCREASE
            ):
                events = [
                    (entry.outcome == outcome, self._probabilities[entry.word_state][outcome])
                    for entry in later_window
                ]
                gains[change] = _maximize_mixture_gain(events)
        return max(gains.items(), key=lambda item: item[1])


class _KeyModel:
    def __init__(self, window: Sequence[Observation]) -> None:
        keyed = [entry for entry in window if entry.repeat_probability]
        excess_repeats = sum(entry.repeated - entry.repeat_probability for entry in keyed)
        max_excess = sum(1 - entry.repeat_probability for entry in keyed)
        self._perseveration = max(
            MIN_KEY_PERSEVERATION, excess_repeats / (max_excess + PSEUDO_COUNT)
        )

    def compute_divergence(self, later_window: Sequence[Observation]) -> tuple[Change, float]:
        """Return the change in key repetition in `later_window`, and its log-likelihood gain."""
        repeats = [
            (
                entry.repeated,
                entry.repeat_probability + self._perseveration * (1 - entry.repeat_probability),
            )
            for entry in later_window
            if entry.repeat_probability
        ]
        if self._perseveration > 0.5:
            return Change.VARIED_KEYS, _maximize_mixture_gain(
                [(not is_repeat, 1 - probability) for is_repeat, probability in repeats]
            )
        return Change.SAME_KEY, _maximize_mixture_gain(repeats, (0.0, 0.95))


class _SpeedModel:
    def __init__(self, window: Sequence[Observation]) -> None:
        times = _get_adjusted_log_times(window) or [0.0]
        self._count = len(_get_adjusted_log_times(window))
        self._median = median(times)
        robust_std = _MAD_TO_STD * median(abs(time - self._median) for time in times)
        self._robust_std = sqrt(self._regularize_variance(robust_std**2))
        clipped = self._winsorize_times(times)
        self._mean = fmean(clipped)
        self._variance = self._regularize_variance(
            fmean([(time - self._mean) ** 2 for time in clipped])
        )

    def compute_divergence(self, later_window: Sequence[Observation]) -> tuple[Change, float]:
        """Return the direction of the change in mean log time in `later_window`, and its nats."""
        if not (self._count and (times := _get_adjusted_log_times(later_window))):
            return Change.SLOWER, 0.0
        mean_shift = fmean(self._winsorize_times(times)) - self._mean
        variance = self._variance * (1 / len(times) + 1 / self._count) + PACE_DRIFT_STD**2
        return Change.SLOWER if mean_shift > 0 else Change.FASTER, mean_shift**2 / variance / 2

    def _regularize_variance(self, variance: float) -> float:
        return (self._count * variance + PSEUDO_COUNT * PRIOR_LOG_TIME_STD**2) / (
            self._count + PSEUDO_COUNT
        )

    def _winsorize_times(self, times: Sequence[float]) -> list[float]:
        minimum, maximum = MIN_Z_SCORE * self._robust_std, MAX_Z_SCORE * self._robust_std
        return [min(max(time - self._median, minimum), maximum) for time in times]


def _shrink_probability(probability: float, prior: float) -> float:
    return probability + SHRINKAGE * max(prior - probability, 0.0)


def _compute_frequency(window: Sequence[Observation], outcome: ResponseOutcome) -> float:
    return sum(entry.outcome == outcome for entry in window) / len(window)


def _get_adjusted_log_times(window: Sequence[Observation]) -> list[float]:
    """Return the log response times in `window`, with the expected effects of an error, of typing
    and of a known word removed so that all answers are comparable.
    """
    return [
        entry.log_seconds
        - ERROR_SLOWDOWN * bool(entry.outcome)
        - TYPING_SLOWDOWN * entry.typed
        + KNOWN_SPEEDUP * (entry.word_state is WordState.KNOWN and not entry.outcome)
        for entry in window
        if entry.log_seconds is not None
    ]


def _maximize_mixture_gain(
    events: Sequence[tuple[bool, float]], weights: Sequence[float] = MIXTURE_WEIGHTS
) -> float:
    """Return the maximum log-likelihood gain of `events` over the candidate mixture `weights`.

    Each event is a pair (occurred, reference probability). The alternative hypothesis mixes the
    reference distribution with one in which the event always occurs, because there are too few
    `events` to estimate a full distribution.
    """
    return max(
        sum(log(1 - weight + weight * happened / probability) for happened, probability in events)
        for weight in weights
    )
