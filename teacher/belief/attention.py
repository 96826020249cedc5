"""An exact filter over the attention level, its dynamics and the camera's reliability.

Attention is a hidden Markov chain with three levels, and it scales the learning strength β of an
exposure. The camera's engagement reading z has the likelihood P(z | level), which is itself
unknown: the filter keeps a joint posterior over a grid of camera models (accurate, biased or
uninformative) and a grid of attention dynamics. `CueFilter` infers the effect of each cue
separately.
"""

from itertools import product
from math import lgamma

import numpy as np

from teacher.belief.cues import CueFilter, marginalize_transitions
from teacher.core.actions import CueKind
from teacher.core.arrays import FloatArray, normalize_weights
from teacher.core.student_model import StudentModel

# `ATTENTION_GAIN`, `INATTENTIVE_SLIP`, `LOG_SLOWDOWN` and `INITIAL_LEVELS` are indexed by attention
# level: 0 is attentive, 1 is drifting and 2 is away.
ATTENTION_GAIN = np.array([1.0, 0.45, 0.1], dtype=np.float32)
INATTENTIVE_SLIP = np.array([0.0, 0.05, 0.3], dtype=np.float32)
LOG_SLOWDOWN = np.array([0.0, 0.12, 0.4], dtype=np.float32)
INITIAL_LEVELS = np.array([0.9, 0.08, 0.02])

ATTENTION_DYNAMICS = np.array(
    [
        (lapse, recovery * lapse**-0.3)
        for lapse, recovery in product((0.35, 0.75, 1.6, 3.4), (0.6, 1.5))
    ]
)
"""Each row of `ATTENTION_DYNAMICS` holds multipliers for `StudentModel.lapse` and
`StudentModel.recovery`. The two columns are negatively correlated."""
DRIFT_AWAY_PROBABILITY = 0.1
"""The transition probability between the drifting and away levels."""

OUTLIER_PROBABILITY = 0.02


def _build_camera_models() -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return each camera model's Beta log-density coefficients, prior and contrast."""
    mean_weights = {0.15: 1, 0.28: 1, 0.42: 1.5, 0.56: 2, 0.68: 8, 0.76: 10, 0.84: 10, 0.93: 8}
    drop_weights = {
        (0, 0, 0): 4,
        (0, 0.1, 0.55): 4,
        (0, 0.12, 0.8): 6,
        (0, 0.35, 0.6): 3,
        (0, 0.35, 0.82): 4,
    }
    coefficients, priors, contrasts = [], [], []
    for mean, drop, precision in product(mean_weights, drop_weights, (3.5, 8, 18)):
        means = mean * (1 - np.array(drop))
        shapes = zip(precision * means, precision * (1 - means), strict=True)
        coefficients.append(
            [(a - 1, b - 1, lgamma(a + b) - lgamma(a) - lgamma(b)) for a, b in shapes]
        )
        # Scale the prior of an informative camera model by `mean`, because a camera that reads low
        # engagement for an attentive learner is probably uninformative.
        priors.append(mean_weights[mean] * drop_weights[drop] * (mean if drop[-1] else 1))
        contrasts.append(mean * drop[-1])
    return np.array(coefficients), normalize_weights(np.array(priors)), np.array(contrasts)


CAMERA_COEFFICIENTS, CAMERA_PRIOR, CAMERA_CONTRAST = _build_camera_models()


class AttentionFilter:
    """The joint posterior over (dynamics, camera model, attention level)."""

    def __init__(
        self,
        model: StudentModel,
        dynamics_prior: FloatArray,
        camera_prior: FloatArray,
        cue_prior: FloatArray,
    ):
        """Initialise from priors over the dynamics, the camera models and each cue's effect."""
        self.lapse, self.recovery = (ATTENTION_DYNAMICS * (model.lapse, model.recovery)).T
        self._transitions = np.array(
            list(map(build_transition_matrix, self.lapse, self.recovery, strict=True))
        )
        self._joint = dynamics_prior[:, None, None] * camera_prior[:, None] * INITIAL_LEVELS
        self.cues = CueFilter(cue_prior, INITIAL_LEVELS)
        self.coverage = 0.0
        """`coverage` is the exponential moving average of the fraction of steps that had a camera
        engagement reading."""
        self._update_marginals()

    def get_camera_posterior(self) -> FloatArray:
        """Return the marginal posterior over camera models."""
        probabilities: FloatArray = self._joint.sum(axis=(0, 2))
        return probabilities

    def predict_levels(self, step_count: int = 1) -> FloatArray:
        """Return the distribution over attention levels after `step_count` steps."""
        matrices = np.linalg.matrix_power(self._transitions, step_count)
        levels: FloatArray = (self.by_dynamics[:, None] @ matrices).sum(axis=(0, 1))
        return levels

    def advance_steps(self, step_count: int = 1) -> None:
        """Propagate the posterior through `step_count` transitions."""
        matrices = np.linalg.matrix_power(self._transitions, step_count)
        self.cues.apply_transition(marginalize_transitions(matrices, self.by_dynamics))
        self._joint = self._joint @ matrices
        self._update_marginals()

    def apply_cue(self, kind: CueKind) -> None:
        """Apply the transition caused by a cue of `kind`."""
        self._joint = self._joint @ self.cues.apply_cue(kind)
        self._update_marginals()

    def observe_reading(self, engagement: float | None) -> None:
        """Update the posterior with `engagement`, from 0 to 1. None updates only `coverage`."""
        self.coverage += 0.3 * ((engagement is not None) - self.coverage)
        if engagement is None:
            return
        reading = min(max(engagement, 0.02), 0.98)
        density = np.exp(CAMERA_COEFFICIENTS @ (np.log(reading), np.log1p(-reading), 1.0))
        self.update_posterior((1 - OUTLIER_PROBABILITY) * density + OUTLIER_PROBABILITY)

    def update_posterior(self, likelihood: FloatArray) -> None:
        """Multiply the posterior by `likelihood`, indexed by level or by (camera model, level)."""
        prior_levels = self.levels
        self._joint = self._joint * likelihood
        self._joint /= self._joint.sum()
        self._update_marginals()
        self.cues.update_posterior(self.levels / prior_levels)

    def _update_marginals(self) -> None:
        self.by_dynamics: FloatArray = np.ones(len(CAMERA_COEFFICIENTS)) @ self._joint
        self.levels: FloatArray = self.by_dynamics.sum(axis=0)


def compute_stationary_levels(model: StudentModel) -> FloatArray:
    """Return the stationary distribution over attention levels under `model`."""
    levels: FloatArray = INITIAL_LEVELS @ np.linalg.matrix_power(
        build_transition_matrix(model.lapse, model.recovery), 64
    )
    return levels


def build_transition_matrix(lapse: float, recovery: float) -> FloatArray:
    """Return the 3×3 transition matrix for the per-step probabilities `lapse` and `recovery`."""
    transitions = np.array(
        [
            [0, 0.6 * lapse, 0.4 * lapse],
            [recovery, 0, DRIFT_AWAY_PROBABILITY],
            [recovery, DRIFT_AWAY_PROBABILITY, 0],
        ]
    )
    np.fill_diagonal(transitions, 1 - transitions.sum(axis=1))
    return transitions
