"""The critic network, which estimates the remaining cost of an episode (the cost-to-go) from the
simulated learner's true state.

The estimate is used only as a baseline for the policy gradient. Advantages computed from its change
between steps have much lower variance than the episode's total cost.
"""

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.policy.network import Network
from teacher.training.rollout import RolloutBuffer

HIDDEN_SIZE = 48
WORD_OUTPUT_SCALE, LESSON_OUTPUT_SCALE = 3.0, 10.0
"""`WORD_OUTPUT_SCALE` and `LESSON_OUTPUT_SCALE` convert the outputs of the critic's word and lesson
networks to costs, in units of the learner's typical step duration."""
TYPICAL_STEPS_PER_WORD = 8.0


class Critic:
    """Predicts the cost-to-go as the sum of one network's output for each word and a second
    network's output for the lesson. The input sizes are taken from the buffer `sample`.
    """

    def __init__(self, sample: RolloutBuffer, rng: np.random.Generator) -> None:
        words, lesson_inputs = _build_inputs(sample)
        self._word_network = Network.create_initial(words.shape[1], HIDDEN_SIZE, 1, rng)
        self._lesson_network = Network.create_initial(lesson_inputs.shape[1], HIDDEN_SIZE, 1, rng)

    def get_parameters(self) -> list[FloatArray]:
        """Return references to the parameter arrays of the word and lesson networks."""
        return self._word_network.get_parameters() + self._lesson_network.get_parameters()

    def predict_costs(self, buffer: RolloutBuffer) -> FloatArray:
        """Return the predicted cost-to-go at each step in `buffer`."""
        words, lesson_inputs = _build_inputs(buffer)
        return _sum_outputs(
            buffer,
            self._word_network.forward(words)[0],
            self._lesson_network.forward(lesson_inputs)[0],
        )

    def compute_gradient(
        self, buffer: RolloutBuffer, targets: FloatArray, weights: FloatArray
    ) -> list[FloatArray]:
        """Return the negative gradient of the squared error against `targets`.

        Each step's error is scaled by `weights` squared and divided by its word count.
        """
        words, lesson_inputs = _build_inputs(buffer)
        by_word, word_activations = self._word_network.forward(words)
        by_lesson, lesson_activations = self._lesson_network.forward(lesson_inputs)
        errors = (targets - _sum_outputs(buffer, by_word, by_lesson)) / (
            buffer.word_counts * len(targets)
        )
        errors *= weights**2
        grad_output = errors.astype(np.float32)[:, None]
        return [
            *self._word_network.compute_gradient(
                words,
                word_activations,
                WORD_OUTPUT_SCALE * grad_output.repeat(buffer.word_counts, axis=0),
            ),
            *self._lesson_network.compute_gradient(
                lesson_inputs, lesson_activations, LESSON_OUTPUT_SCALE * grad_output
            ),
        ]


def compute_advantages(
    buffer: RolloutBuffer, predicted_costs: FloatArray, gae_lambda: float
) -> FloatArray:
    """Return the generalised advantage estimate of each step in `buffer`, as excess cost.

    A lower `gae_lambda` gives more weight to `predicted_costs` and less to the observed costs.
    """
    td_errors = (
        buffer.cost + np.roll(predicted_costs, -1) * ~buffer.is_terminal - predicted_costs
    ).tolist()
    for step in np.flatnonzero(~buffer.is_terminal)[::-1].tolist():
        td_errors[step] += gae_lambda * td_errors[step + 1]
    return np.array(td_errors)


def compute_sample_weights(buffer: RolloutBuffer, predicted_costs: FloatArray) -> FloatArray:
    """Return weights of at most 1 that reduce the influence of long, high-variance episodes."""
    episode_indices = buffer.is_terminal.cumsum() - buffer.is_terminal
    cumulative_costs = buffer.cost.cumsum() - buffer.cost
    spent = cumulative_costs - cumulative_costs[np.roll(buffer.is_terminal, 1)][episode_indices]
    weights: FloatArray = 1 / np.maximum(
        (spent + predicted_costs) / (TYPICAL_STEPS_PER_WORD * buffer.word_counts), 1
    )
    return weights


def _build_inputs(buffer: RolloutBuffer) -> tuple[FloatArray, FloatArray]:
    lesson_inputs = np.hstack([buffer.lesson, buffer.true_lesson])
    return np.hstack(
        [buffer.words, buffer.true_words, lesson_inputs.repeat(buffer.word_counts, axis=0)]
    ), lesson_inputs


def _sum_outputs(buffer: RolloutBuffer, by_word: FloatArray, by_lesson: FloatArray) -> FloatArray:
    words = np.add.reduceat(by_word[:, 0], buffer.get_word_offsets())
    total: FloatArray = WORD_OUTPUT_SCALE * words + LESSON_OUTPUT_SCALE * by_lesson[:, 0]
    return total
