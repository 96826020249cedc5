"""The clipped policy gradient of proximal policy optimisation (PPO), and the Adam optimiser."""

import numpy as np

from teacher.core.arrays import FloatArray, normalize_weights
from teacher.policy.policy import FIRST_CUE, STUDY, STUDY_TYPES, TEST, Policy, concat_features
from teacher.training.rollout import RolloutBuffer

CLIP_RANGE = 0.25


class PolicyEvaluation:
    """The `probabilities` that `policy` assigns, at `temperature`, to the actions in `buffer`."""

    def __init__(self, policy: Policy, buffer: RolloutBuffer, temperature: float) -> None:
        self._policy, self._buffer, self._temperature = policy, buffer, temperature
        self._word_inputs = concat_features(
            buffer.words, buffer.lesson.repeat(buffer.word_counts, axis=0)
        )
        cue_inputs = concat_features(buffer.cues, buffer.lesson[:, None])
        self._cue_inputs = cue_inputs.reshape(-1, cue_inputs.shape[-1])
        words, self._word_activations = policy.words.forward(self._word_inputs)
        test, self._test_activations = policy.test.forward(buffer.lesson)
        cues, self._cue_activations = policy.cues.forward(self._cue_inputs)

        action_logits = np.hstack([np.zeros_like(test), test, cues.reshape(len(test), -1)])
        action_logits = np.where(buffer.action_type_masks, action_logits / temperature, -1e9)
        self._action_type_probabilities = normalize_weights(
            np.exp(action_logits - action_logits.max(axis=1, keepdims=True))
        )

        starts = buffer.get_word_offsets() * len(STUDY_TYPES)
        self._sizes = buffer.word_counts * len(STUDY_TYPES)
        scores = np.where(buffer.study_masks, words / temperature, -1e9).ravel()
        weights = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(self._sizes))
        self._study_probabilities = weights / np.add.reduceat(weights, starts).repeat(self._sizes)
        self._selected_indices = starts + buffer.study_indices
        self._is_study = buffer.action_types == STUDY
        self.probabilities: FloatArray = self._action_type_probabilities[
            np.arange(len(test)), buffer.action_types
        ] * np.where(self._is_study, self._study_probabilities[self._selected_indices], 1)

    def compute_gradient(
        self, advantages: FloatArray, old_probabilities: FloatArray
    ) -> list[FloatArray]:
        """Return the gradient of the clipped objective, in the order of the policy's parameters.

        `advantages` has two rows: one for the action type and one for the study index.
        `old_probabilities` are those of the policy that collected the rollouts.
        """
        ratios = self.probabilities / old_probabilities
        is_clipped = np.where(advantages > 0, ratios > 1 + CLIP_RANGE, ratios < 1 - CLIP_RANGE)
        grad_outputs = (
            advantages * np.minimum(ratios, 3) * ~is_clipped / (len(ratios) * self._temperature)
        )
        action_type_weight, study_weight = grad_outputs.astype(np.float32)
        study_weight *= self._is_study

        grad_action_types = -self._action_type_probabilities * action_type_weight[:, None]
        grad_action_types[np.arange(len(grad_action_types)), self._buffer.action_types] += (
            action_type_weight
        )
        grad_studies = -self._study_probabilities * study_weight.repeat(self._sizes)
        grad_studies[self._selected_indices] += study_weight
        policy, by_study_type = self._policy, grad_studies.reshape(-1, len(STUDY_TYPES))
        by_cue = grad_action_types[:, FIRST_CUE:].reshape(-1, 1)
        return [
            *policy.words.compute_gradient(
                self._word_inputs, self._word_activations, by_study_type
            ),
            *policy.test.compute_gradient(
                self._buffer.lesson, self._test_activations, grad_action_types[:, TEST, None]
            ),
            *policy.cues.compute_gradient(self._cue_inputs, self._cue_activations, by_cue),
        ]


class Adam:
    """The Adam optimiser (Kingma and Ba). It updates `parameters` in place by gradient ascent."""

    def __init__(self, parameters: list[FloatArray]) -> None:
        self._parameters, self._step_count = parameters, 0
        self._first_moments = [np.zeros_like(array) for array in parameters]
        self._second_moments = [np.zeros_like(array) for array in parameters]

    def apply_gradient(self, gradient: list[FloatArray], learning_rate: float) -> None:
        """Take one ascent step along `gradient` at `learning_rate`."""
        self._step_count += 1
        learning_rate *= (1 - 0.99**self._step_count) ** 0.5 / (1 - 0.9**self._step_count)
        for array, grad, mean, square in zip(
            self._parameters, gradient, self._first_moments, self._second_moments, strict=True
        ):
            mean += 0.1 * (grad - mean)
            square += 0.01 * (grad * grad - square)
            array += learning_rate * mean / (np.sqrt(square) + 1e-8)
