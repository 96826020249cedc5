"""Metrics of how well the teacher's probabilities and the camera's readings predicted answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from desktop.analysis.intervals import ALPHA, MIN_GROUP_SIZE, Interval, SampleEstimate

# Predicted probabilities are counted in `PREDICTION_BIN_COUNT` (1000) equal bins, so that memory
# use does not grow with the number of predictions.
PREDICTION_BIN_COUNT = 1000
_CALIBRATION_BIN_COUNT = 10


@dataclass
class AnswerCounts:
    """Counts of correct answers and of all answers."""

    correct_count: int = 0
    answer_count: int = 0

    def add_answer(self, correct: int) -> None:
        """Count one answer. `correct` is 0 or 1."""
        self.correct_count += correct
        self.answer_count += 1

    @property
    def accuracy(self) -> float:
        return self.correct_count / self.answer_count


@dataclass
class RegressionSums:
    """Sufficient statistics for a linear regression of answer correctness on the camera's
    engagement reading.
    """

    counts: AnswerCounts = field(default_factory=AnswerCounts)
    reading_sum: float = 0.0
    square_sum: float = 0.0
    product_sum: float = 0.0

    def add_pair(self, reading: float, correct: int) -> None:
        """Add one `reading` and the outcome of the next answer, `correct`, which is 0 or 1."""
        self.counts.add_answer(correct)
        self.reading_sum += reading
        self.square_sum += reading**2
        self.product_sum += reading * correct

    @property
    def sum_of_squares(self) -> float:
        """The sum of the squared deviations of the readings from their mean."""
        return self.square_sum - self.reading_sum**2 / self.counts.answer_count

    @property
    def covariation(self) -> float:
        """The sum over all pairs of (reading - mean reading) * (correct - mean accuracy)."""
        return self.product_sum - self.reading_sum * self.counts.accuracy


@dataclass(frozen=True)
class CalibrationMetrics:
    """Metrics of how well predicted probabilities match the correctness of answers.

    `constant_log_loss` and `constant_brier` are the scores of a baseline that always predicts
    `accuracy`. Each item of `bins` is (mean prediction, accuracy, answer count).
    """

    answer_count: int
    mean_prediction: float
    accuracy: float
    log_loss: float
    constant_log_loss: float
    brier: float
    constant_brier: float
    auc: float | None
    bins: list[tuple[float, float, int]]


def compute_calibration(predictions: Mapping[int, AnswerCounts]) -> CalibrationMetrics | None:
    """Return the metrics of `predictions`, which are keyed by bin index, or None if it is empty."""
    if not predictions:
        return None
    indices = np.array(sorted(predictions))
    bin_counts = [predictions[index] for index in sorted(predictions)]
    probability = (indices + 0.5) / PREDICTION_BIN_COUNT
    correct = np.array([counts.correct_count for counts in bin_counts], dtype=float)
    answered = np.array([counts.answer_count for counts in bin_counts], dtype=float)
    incorrect, total = answered - correct, answered.sum()
    accuracy, pair_count = correct.sum() / total, correct.sum() * incorrect.sum()
    coarse_indices = indices * _CALIBRATION_BIN_COUNT // PREDICTION_BIN_COUNT
    sums = zip(
        *(
            np.bincount(coarse_indices, weights)
            for weights in (probability * answered, correct, answered)
        ),
        strict=True,
    )
    return CalibrationMetrics(
        answer_count=int(total),
        mean_prediction=float(probability @ answered / total),
        accuracy=float(accuracy),
        log_loss=float(
            -(correct @ np.log(probability) + incorrect @ np.log1p(-probability)) / total
        ),
        constant_log_loss=float(special.entr(accuracy) + special.entr(1 - accuracy)),
        brier=float((correct @ (1 - probability) ** 2 + incorrect @ probability**2) / total),
        constant_brier=float(accuracy * (1 - accuracy)),
        auc=float(correct @ (np.cumsum(incorrect) - incorrect / 2) / pair_count)
        if pair_count
        else None,
        bins=[(float(p / n), float(r / n), int(n)) for p, r, n in sums if n],
    )


@dataclass(frozen=True)
class ReadingEffect:
    """The regression of answer correctness on the camera's engagement reading. `slope` is the
    change in the probability of a correct answer when the reading increases by 1.
    """

    learner_count: int
    pair_count: int
    slope: Interval | None
    p_value: float | None

    @property
    def change_per_tenth(self) -> Interval | None:
        """The change in the probability of a correct answer when the reading increases by 0.1, or
        None if `slope` is None.

        Readings rarely span all of [0, 1], so `slope` itself is an extrapolation that can exceed 1.
        """
        if self.slope is None:
            return None
        value, *bounds = self.slope
        scaled_bounds = (None if bound is None else bound / 10 for bound in bounds)
        return Interval(value / 10, *scaled_bounds).clamp_to_range(-1, 1)

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA


def estimate_reading_effect(
    pairs_by_learner: Iterable[Mapping[int, RegressionSums]],
) -> ReadingEffect | None:
    """Regress the correctness of an answer on the camera reading from the preceding presentation of
    its word. Return None if `pairs_by_learner` has no data.

    `pairs_by_learner` is stratified by learner and by exposure number, so that neither ability nor
    practice confounds the slope. The standard error is a leave-one-learner-out jackknife.
    """
    strata = [list(by_exposure.values()) for by_exposure in pairs_by_learner if by_exposure]
    if not strata:
        return None
    pair_count = sum(
        stratum.counts.answer_count for learner_strata in strata for stratum in learner_strata
    )
    sums = np.array(
        [
            np.sum(
                [(stratum.sum_of_squares, stratum.covariation) for stratum in learner_strata],
                axis=0,
            )
            for learner_strata in strata
        ]
    )
    # Drop learners with constant readings, whose sums hold only rounding error.
    squares, covariation = sums[sums[:, 0] > 1e-9].T
    count = len(squares)
    if count < MIN_GROUP_SIZE:
        return ReadingEffect(len(strata), pair_count, None, None)
    jackknife_slopes = (covariation.sum() - covariation) / (squares.sum() - squares)
    variance = float(jackknife_slopes.var() * (count - 1))
    slope = SampleEstimate(float(covariation.sum() / squares.sum()), variance, count - 1)
    return ReadingEffect(len(strata), pair_count, slope.interval, slope.p_value)
