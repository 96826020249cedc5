"""Tracks the feature vectors of the most recent lesson steps, which are used to interpret an
utterance that names no feature, such as "stop that".
"""

from collections import deque
from collections.abc import Iterable
from typing import Self

import numpy as np

from keenly_common.errors import UserError
from teacher.core.arrays import FloatArray
from teacher.core.exercise_spec import DEFAULT_EXERCISE_TYPE, EXERCISE_SPECS
from teacher.preferences.preferences import build_feature_vector

MAX_RECENT_STEPS = 10
DEFAULT_STEPS = ("teach", DEFAULT_EXERCISE_TYPE) * 2 + (DEFAULT_EXERCISE_TYPE,)


def get_step_features() -> dict[str, FloatArray]:
    """Return the feature vector of each step type: "teach", each exercise type's id, and "cue"."""
    # Keep the order of the returned keys stable. Training samples them by index, so a different
    # order would produce a different trained.npz.
    exercises = {
        spec.id: build_feature_vector(
            questions=0.5 if spec.is_typed or spec.is_listening else 1,
            typing=spec.is_typed,
            listening=spec.is_listening,
        )
        for spec in sorted(EXERCISE_SPECS.values(), key=lambda spec: spec.is_listening)
    }
    return {
        "teach": build_feature_vector(questions=-0.5),
        **exercises,
        "cue": build_feature_vector(cues=1),
    }


class RecentSteps:
    """The feature vectors of the last MAX_RECENT_STEPS steps."""

    def __init__(self) -> None:
        self._features: deque[FloatArray] = deque(maxlen=MAX_RECENT_STEPS)
        self._words: deque[int | None] = deque(maxlen=2)

    @classmethod
    def from_steps(cls, steps: Iterable[str]) -> Self:
        """Build from `steps`, each a key of `get_step_features`."""
        recent = cls()
        for step in steps:
            recent.add_step(step)
        return recent

    def add_step(self, step: str, word: int | None = None, missed: bool = False) -> None:
        """Append `step`, for `word` if any. Raise UserError if `step` is not a known step type."""
        if step not in (step_features := get_step_features()):
            raise UserError(f"a step must be among {', '.join(step_features)}, not {step!r}")
        repeated = word is not None and word in self._words
        self._features.append(
            step_features[step] + build_feature_vector(difficulty=missed, variety=-repeated)
        )
        self._words.append(word)

    @property
    def mean_features(self) -> FloatArray:
        """The mean feature vector, or zeros if there are no steps."""
        return np.mean(self._features, axis=0) if self._features else build_feature_vector()

    @property
    def last_features(self) -> FloatArray:
        """The last step's feature vector, or zeros if there are no steps."""
        return self._features[-1] if self._features else build_feature_vector()
