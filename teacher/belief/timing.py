"""A Bayesian linear regression on the logarithm of the learner's step durations.

The policy uses its predictions as action costs. The regressors include error probability and
inattention, so an observed duration is also evidence about memory and attention.
"""

from enum import IntEnum
from math import log

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.core.student_model import StudentModel


class Regressor(IntEnum):
    """The column indices of the design row."""

    PACE = 0
    TEACH = 1
    CORRECT = 2
    INCORRECT = 3
    TEST = 4
    EXTRA_CHOICES = 5
    TYPED = 6
    ERROR_PROBABILITY = 7
    INATTENTION = 8


PRIOR_STDS = np.array([0.4, 0.3, 0.25, 0.3, 0.25, 0.04, 0.4, 0.2, 0.35])
BASELINE_ERROR_PROBABILITY = 0.25
RESPONSE_TIME_FRACTION = 0.6
"""The fraction of a question's duration that precedes the answer."""
DEGREES_OF_FREEDOM = 5.0
"""The degrees of freedom of the Student's t noise on log durations, whose heavy tails allow for
occasional very slow answers."""
PRIOR_OBSERVATIONS = 12.0
MIN_SECONDS = 0.05


def build_design_row(
    step: Regressor,
    choice_count: int = 2,
    is_typed: bool = False,
    error_probability: float = 0,
    slowdown: float = 0,
) -> FloatArray:
    """Return the design row for `step`. `error_probability` applies only to a correct answer."""
    row = np.zeros(len(Regressor))
    row[Regressor.PACE] = row[step] = 1
    row[Regressor.EXTRA_CHOICES] = max(choice_count - 2, 0)
    row[Regressor.TYPED] = is_typed
    row[Regressor.ERROR_PROBABILITY] = (error_probability - BASELINE_ERROR_PROBABILITY) * (
        step == Regressor.CORRECT
    )
    row[Regressor.INATTENTION] = slowdown
    return row


def compute_t_density(residual: FloatArray, variance: FloatArray | float) -> FloatArray:
    """Return the Student's t density of `residual` at `variance`, up to a constant factor."""
    base = 1 + residual * residual / (DEGREES_OF_FREEDOM * variance)
    value: FloatArray = variance**-0.5 / (base * base * base)
    return value


def compute_log_seconds(seconds: float) -> float:
    """Return the logarithm of `seconds`, clamped below at MIN_SECONDS."""
    return log(max(seconds, MIN_SECONDS))


class TimingModel:
    """A Gaussian posterior over the regression coefficients, with an adaptive noise variance."""

    def __init__(self, model: StudentModel, with_feedback: bool) -> None:
        """Model full step durations if `with_feedback`, or else response times."""
        time_fraction = 1 if with_feedback else RESPONSE_TIME_FRACTION
        error_effect_scale = RESPONSE_TIME_FRACTION if with_feedback else 1
        self.mean: FloatArray = np.zeros(len(Regressor))
        self.mean[Regressor.TEACH] = log(model.teach_seconds)
        self.mean[Regressor.CORRECT] = log(model.right_seconds * time_fraction)
        self.mean[Regressor.INCORRECT] = log(model.wrong_seconds * time_fraction)
        self.mean[Regressor.TEST] = log(model.test_question_seconds)
        self.mean[Regressor.EXTRA_CHOICES] = 0.08
        self.mean[Regressor.TYPED] = 0.2
        self.mean[Regressor.ERROR_PROBABILITY] = model.doubt_slowing * error_effect_scale
        self.mean[Regressor.INATTENTION] = 1
        self.covariance = np.diag(PRIOR_STDS**2)
        self.noise_variance = model.time_noise**2
        self._observation_count = PRIOR_OBSERVATIONS

    def compute_likelihood(
        self,
        seconds: float,
        row: FloatArray,
        error_probability: FloatArray | float,
        slowdown: FloatArray,
    ) -> FloatArray:
        """Return the likelihood of the duration `seconds`, by (attention level, particle).

        `error_probability` and `slowdown` are offsets from their values in the design `row`.
        """
        residual = float(compute_log_seconds(seconds) - row @ self.mean)
        by_level = residual - float(self.mean[Regressor.INATTENTION].clip(0)) * slowdown[:, None]
        return compute_t_density(
            by_level - float(self.mean[Regressor.ERROR_PROBABILITY].clip(0)) * error_probability,
            self._compute_predictive_variance(row),
        )

    def update_posterior(self, seconds: float, row: FloatArray) -> None:
        """Apply a Kalman update for `seconds` at the design `row`, down-weighting outliers."""
        residual = compute_log_seconds(seconds) - float(row @ self.mean)
        variance = self._compute_predictive_variance(row)
        robust_weight = min(
            1.0, (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + residual**2 / variance)
        )
        direction = self.covariance @ row
        gain = direction / (variance + self.noise_variance * (1 / robust_weight - 1))
        self.mean = self.mean + gain * residual
        self.covariance = self.covariance - gain[:, None] * direction
        self._observation_count += 1
        variance_ratio = robust_weight * residual**2 / variance
        self.noise_variance *= 1 + (variance_ratio - 1) / self._observation_count
        # Keep `noise_variance` at 0.02 or more, because after near-constant durations a small delay
        # would otherwise be strong evidence of inattention or uncertainty.
        self.noise_variance = max(self.noise_variance, 0.02)

    def _compute_predictive_variance(self, row: FloatArray) -> float:
        return float(self.noise_variance + row @ self.covariance @ row)
