"""Maps features to an action through two softmax distributions.

The first is over the action type: study a word, test, or give one of the cues. The second, for
studying, is over (word, study type). One network scores every word and another every cue, each from
that item's features concatenated with the lesson's, so the weights are shared across words.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.core.files import read_file, write_file
from teacher.policy.features import CUE_FEATURES, LESSON_FEATURES, WORD_FEATURES, PolicyFeatures
from teacher.policy.network import PARAMETER_KEYS, Network

STUDY, TEST, FIRST_CUE = range(3)
TEACH, QUICK, THOROUGH = STUDY_TYPES = range(3)
HIDDEN_SIZE = 32
DEFAULT_POLICY_PATH = Path(__file__).with_name("shipped.json")


@dataclass
class Policy:
    """The three networks that score the `words`, the `test` and the `cues`."""

    words: Network
    test: Network
    cues: Network

    @classmethod
    def create_greedy(cls, rng: np.random.Generator) -> Self:
        """Return the initial policy for training, which maximises one-step gain per second."""
        lesson_feature_count = len(LESSON_FEATURES)
        policy = cls(
            Network.create_initial(
                len(WORD_FEATURES) + lesson_feature_count, HIDDEN_SIZE, len(STUDY_TYPES), rng
            ),
            Network.create_initial(lesson_feature_count, HIDDEN_SIZE, 1, rng),
            Network.create_initial(len(CUE_FEATURES) + lesson_feature_count, HIDDEN_SIZE, 1, rng),
        )
        get_feature_index = WORD_FEATURES.index
        policy.words.linear_weights[get_feature_index("gain")] = 4
        policy.words.linear_weights[get_feature_index("awaited")] = 4
        policy.words.linear_weights[get_feature_index("lag")] = 1
        policy.words.linear_weights[get_feature_index("knowledge")] = -1
        policy.words.linear_weights[get_feature_index("spare")] = 0.5
        policy.words.linear_weights[get_feature_index("quick_cost"), QUICK] = -2
        policy.words.linear_weights[get_feature_index("thorough_cost"), THOROUGH] = -2
        policy.words.linear_weights[get_feature_index("uncertainty"), QUICK:] = 1, 2
        policy.words.bias[THOROUGH] = -1.5
        policy.test.linear_weights[LESSON_FEATURES.index("study_worth")] = -5
        policy.test.linear_weights[LESSON_FEATURES.index("away")] = -2
        policy.cues.linear_weights[CUE_FEATURES.index("cue_worth")] = 4
        policy.cues.linear_weights[CUE_FEATURES.index("cue_doubt")] = 0.5
        return policy

    def get_parameters(self) -> list[FloatArray]:
        """Return references to the weight arrays of the `words`, `test` and `cues` networks."""
        return self.words.get_parameters() + self.test.get_parameters() + self.cues.get_parameters()

    def compute_action_type_logits(self, features: PolicyFeatures) -> FloatArray:
        """Return the logits of studying, testing and each cue, given `features`."""
        test, _ = self.test.forward(features.lesson)
        cues, _ = self.cues.forward(concat_features(features.cues, features.lesson))
        return np.concatenate([[0], test, cues[:, 0]])

    def compute_study_logits(self, features: PolicyFeatures) -> FloatArray:
        """Return the logits by (word, study type), given `features`."""
        return self.words.forward(concat_features(features.words, features.lesson))[0]

    def to_dict(self) -> dict[str, Any]:
        """Return the weights, rounded to five decimals, under their policy.json keys."""
        return {
            name: {key: array.astype(float).round(5).tolist() for key, array in arrays.items()}
            for name, arrays in self._get_stored_arrays().items()
        }

    def _get_stored_arrays(self) -> dict[str, dict[str, FloatArray]]:
        """Return each network's arrays under their keys in a policy file."""
        return {
            name: dict(zip(PARAMETER_KEYS, network.get_parameters(), strict=True))
            for name, network in (("words", self.words), ("test", self.test), ("cues", self.cues))
        }

    @classmethod
    def from_dict(cls, networks: Mapping[str, Any]) -> Self:
        """Build a policy from `networks`. Raise KeyError or ValueError for a missing or invalid
        array.
        """
        policy = cls.create_greedy(np.random.default_rng(0))
        for name, arrays in policy._get_stored_arrays().items():
            for key, array in arrays.items():
                array[...] = np.reshape(networks[name][key], array.shape)
        if not all(np.isfinite(array).all() for array in policy.get_parameters()):
            raise ValueError("a weight is not a number")
        return policy

    def save(self, path: Path | str) -> None:
        """Write the policy to `path` as JSON."""
        write_file(path, "policy", self.to_dict())

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read a policy from `path`. Raise UserError if the file is invalid."""
        return read_file(path, "policy", cls.from_dict, "a policy from `keenly train`")


@cache
def load_default_policy() -> Policy:
    """Return the cached policy that is distributed with the package."""
    return Policy.load(DEFAULT_POLICY_PATH)


def concat_features(row_features: FloatArray, lesson_features: FloatArray) -> FloatArray:
    """Return `row_features` with `lesson_features` appended to each row."""
    inputs = np.empty(
        (*row_features.shape[:-1], row_features.shape[-1] + lesson_features.shape[-1]),
        dtype=np.float32,
    )
    inputs[..., : row_features.shape[-1]] = row_features
    inputs[..., row_features.shape[-1] :] = lesson_features
    return inputs
