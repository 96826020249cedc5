"""NumPy type aliases and small array operations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.floating[Any]]
type IndexArray = NDArray[np.intp]
type BoolArray = NDArray[np.bool_]


def normalize_weights(weights: FloatArray) -> FloatArray:
    """Return `weights` scaled to sum to 1 along the last axis."""
    scaled: FloatArray = weights / weights.sum(axis=-1, keepdims=True)
    return scaled


def sample_index(weights: FloatArray, rng: np.random.Generator) -> int:
    """Sample an index with probability proportional to `weights`, faster than `rng.choice`."""
    cumulative_weights = weights.cumsum()
    return int(
        cumulative_weights.searchsorted(rng.random() * float(cumulative_weights[-1]), side="right")
    )
