"""Calibrates predicted answer probabilities with the learner's earlier prediction residuals.

The belief's predictions are biased, because its latent classes are coarse and a learner's
performance fluctuates. A logistic regression corrects them, using running means of the residuals
(overall, and grouped by the time since the word's last exposure) and the elapsed session time.
"""

from math import exp, log, log1p

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.core.student_model import StudentModel

CALIBRATION_PARAMETERS = (
    "confidence",
    "optimism",
    "brief_surprise",
    "recent_surprise",
    "lasting_surprise",
    "lag_surprise",
    "warming",
)
"""The `StudentModel` fields that are the coefficients of `build_regressors`, in order."""
SMOOTHING_RATES = np.array([0.3, 0.06, 0.01])
LAG_BOUNDS_SECONDS = np.append(4.0 ** np.arange(1, 7), np.inf)
"""`LAG_BOUNDS_SECONDS` are the upper bounds of the bins for the time since a word's last exposure.
An unseen word has a lag of NaN, which sorts into an extra last bin."""
BAND_RATE, BAND_PRECISION = 0.005, 5.0
WARMUP_SECONDS, MAX_SESSION_SECONDS = 600.0, 5400.0


class PredictionCalibrator:
    """A logistic regression on the belief's log-odds and its running mean residuals."""

    def __init__(self, model: StudentModel) -> None:
        self._weights = np.array([getattr(model, name) for name in CALIBRATION_PARAMETERS])
        self._mean_residuals = np.zeros(len(SMOOTHING_RATES))
        self._bands = np.zeros((len(LAG_BOUNDS_SECONDS) + 1, 2))
        """For each bin of `LAG_BOUNDS_SECONDS`, `_bands` holds the exponentially decayed sums of
        the residuals and of their variances."""

    @property
    def recent_residual(self) -> float:
        """The moving average of recent residuals; positive if answers exceed predictions."""
        return float(self._mean_residuals[1])

    def record_answer(
        self, is_correct: bool, answer_probability: float, lag_seconds: float
    ) -> None:
        """Update the residual means with one answer.

        `answer_probability` is the predicted probability of the observed answer, and `lag_seconds`
        is the time since the word's last exposure.
        """
        error = (1 - answer_probability) * (1 if is_correct else -1)
        self._mean_residuals += SMOOTHING_RATES * (error - self._mean_residuals)
        band = self._bands[LAG_BOUNDS_SECONDS.searchsorted(lag_seconds)]
        band += (error, answer_probability * (1 - answer_probability)) - BAND_RATE * band

    def build_regressors(
        self, probability: float, lag_seconds: float, elapsed_seconds: float
    ) -> FloatArray:
        """Return the regressors for the uncalibrated `probability`, given `lag_seconds` since the
        word's last exposure and `elapsed_seconds` since the session started.
        """
        errors, variances = self._bands[LAG_BOUNDS_SECONDS.searchsorted(lag_seconds)]
        warmup = log1p(min(elapsed_seconds, MAX_SESSION_SECONDS) / WARMUP_SECONDS)
        lag_residual = errors / (variances + BAND_PRECISION)
        return np.array(
            [log(probability / (1 - probability)), 1, *self._mean_residuals, lag_residual, warmup]
        )

    def predict_probability(self, regressors: FloatArray) -> float:
        """Return the calibrated probability for `regressors`, clipped away from 0 and 1."""
        probability = 1 / (1 + exp(-self._weights @ regressors))
        return min(max(probability, 1e-5), 1 - 1e-5)
