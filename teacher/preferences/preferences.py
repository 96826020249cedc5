"""A learner's preferences, as a Gaussian posterior over the weights of their reward function.

An utterance is one observation for Bayesian linear regression: its sentiment is modelled as the
reward w · f of the features f that it refers to. `PRIOR_VARIANCE`, `SENTIMENT_SCALE` and
`PRECISION` come from Sumers, Ho, Hawkins, Narasimhan and Griffiths (2021). Unlike that model,
`reset_variance` lets preferences change over time, and `update_posterior` assumes that an utterance
describes a lesson that already reflects the earlier preferences.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from teacher.core.arrays import BoolArray, FloatArray
from teacher.policy.preference_weights import PREFERENCE_FEATURES

PRIOR_VARIANCE = 25.0
SENTIMENT_SCALE = 30.0
PRECISION = 2.0


def build_feature_vector(**values: float) -> FloatArray:
    """Return `values` in the order of PREFERENCE_FEATURES. Raise ValueError for an unknown name."""
    if unknown := values.keys() - PREFERENCE_FEATURES:
        raise ValueError(
            f"{min(unknown)!r} is not among the features {', '.join(PREFERENCE_FEATURES)}"
        )
    return np.array([values.get(feature, 0.0) for feature in PREFERENCE_FEATURES])


@dataclass(frozen=True, eq=False)
class Preferences:
    """An immutable Gaussian over the reward weights. The defaults are the prior."""

    mean: FloatArray = field(default_factory=build_feature_vector)
    covariance: FloatArray = field(
        default_factory=lambda: PRIOR_VARIANCE * np.eye(len(PREFERENCE_FEATURES))
    )

    def get_weights(self) -> dict[str, float]:
        """Return each feature's weight, from -1 to 1, as `Teacher.prefer` accepts them."""
        return _scale_to_weights(self.mean)

    def compute_change(self, previous: Self) -> dict[str, float]:
        """Return each feature's weight minus its weight in `previous`."""
        return _scale_to_weights(self.mean - previous.mean)

    def update_posterior(self, features: FloatArray, sentiment: float) -> Self:
        """Return the posterior, given a `sentiment` from -1 to 1 about `features`.

        If `sentiment` has the same sign as the current expected reward of `features`, it is added
        to that reward instead of replacing it, so a repeated request strengthens the preference.
        """
        features = features / np.linalg.norm(features)
        expected = float(features @ self.mean)
        residual = SENTIMENT_SCALE * sentiment - (expected if expected * sentiment < 0 else 0)
        cross_covariance = self.covariance @ features
        gain = cross_covariance / (features @ cross_covariance + 1 / PRECISION)
        mean = np.clip(self.mean + gain * residual, -SENTIMENT_SCALE, SENTIMENT_SCALE)
        return type(self)(mean, self.covariance - np.outer(gain, cross_covariance))

    def reset_variance(self, mask: BoolArray, variance: float = PRIOR_VARIANCE) -> Self:
        """Return a copy in which the weights selected by `mask` are uncorrelated and have the given
        `variance`. With the default, the next observation dominates the earlier ones.
        """
        remaining_covariance = self.covariance * np.outer(~mask, ~mask)
        return type(self)(self.mean, remaining_covariance + np.diag(variance * mask))

    def decay_weights(self, mask: BoolArray, retention: float) -> Self:
        """Return a copy with the weights in `mask` shrunk towards the prior by the factor
        `retention`.
        """
        factors = np.where(mask, retention, 1.0)
        covariance = self.covariance * np.outer(factors, factors)
        return type(self)(
            self.mean * factors, covariance + np.diag(PRIOR_VARIANCE * (1 - factors**2))
        )

    def with_weight(self, feature: str, weight: float) -> Self:
        """Return a copy in which the weight of `feature` is `weight`. Raise ValueError if `weight`
        is outside [-1, 1].
        """
        if not -1 <= weight <= 1:
            raise ValueError(f"weight must be from -1 to 1, not {weight!r}")
        mask = build_feature_vector(**{feature: 1}) > 0
        covariance = self.reset_variance(mask, 1 / PRECISION).covariance
        return type(self)(np.where(mask, SENTIMENT_SCALE * weight, self.mean), covariance)

    def to_dict(self) -> dict[str, Any]:
        """Return `mean` and `covariance` as JSON-compatible lists, rounded to six decimals."""
        return {
            "mean": self.mean.round(6).tolist(),
            "covariance": self.covariance.round(6).tolist(),
        }

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Build from `values`, as returned by `to_dict`. An empty mapping gives the prior."""
        return cls(np.array(values["mean"]), np.array(values["covariance"])) if values else cls()


def _scale_to_weights(rewards: FloatArray) -> dict[str, float]:
    rounded = np.round(rewards / SENTIMENT_SCALE, 3) + 0.0  # adding zero turns -0.0 into 0.0
    return dict(zip(PREFERENCE_FEATURES, rounded.tolist(), strict=True))
