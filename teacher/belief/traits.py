"""The latent classes of learners.

A class combines a learning style (gradual or all-or-none), an ability and a forgetting rate. Words
are conditionally independent given the class, so each word can have separate particles.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from teacher.core.arrays import BoolArray, FloatArray, normalize_weights
from teacher.core.student_model import StudentModel


@dataclass(frozen=True)
class Resolution:
    """The belief's grid sizes and particle count. The defaults are fast enough for live use."""

    ability_count: int = 5
    forgetting_count: int = 3
    particle_count: int = 32
    """`particle_count` is the number of particles for each word in each latent class."""


@dataclass(frozen=True)
class LatentClasses:
    """Parallel arrays with one element per class. `ability` and `forgetting` are z-scores."""

    all_or_none: BoolArray
    ability: FloatArray
    forgetting: FloatArray
    prior: FloatArray

    @classmethod
    def from_model(cls, model: StudentModel, resolution: Resolution) -> LatentClasses:
        """Return the class grid at `resolution`, with its prior under `model`."""
        grid = product(
            (0.0, 1.0) if model.sudden_share else (0.0,),
            _create_z_grid(resolution.ability_count if model.student_spread else 1),
            _create_z_grid(resolution.forgetting_count if model.decay_spread else 1),
        )
        all_or_none, ability, forgetting = np.array(list(grid), dtype=np.float32).T
        style_prior = np.where(all_or_none, model.sudden_share, 1 - model.sudden_share)
        prior = normalize_weights(style_prior * np.exp(-(ability**2 + forgetting**2) / 2))
        return cls(all_or_none > 0, ability, forgetting, prior)


def _create_z_grid(count: int) -> FloatArray:
    """Return `count` evenly spaced z-scores, whose range grows with `count`."""
    max_z = 0.9 * min(count - 1, 8) ** 0.5
    return np.linspace(-max_z, max_z, count, dtype=float)
