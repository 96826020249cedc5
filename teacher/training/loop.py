"""The training loop: each round collects rollouts, then updates the policy and the critic."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from teacher.core.arrays import FloatArray, IndexArray
from teacher.core.parallel import map_parallel, run_single_threaded
from teacher.core.student_model import StudentModel
from teacher.policy import Policy
from teacher.teacher import Teacher
from teacher.training.critic import Critic, compute_advantages, compute_sample_weights
from teacher.training.ppo import Adam, PolicyEvaluation
from teacher.training.rollout import RolloutBuffer, collect_rollout

BATCH_SIZE = 1024
CRITIC_LEARNING_RATE, POLICY_LEARNING_RATE = 4e-3, 2e-3
CRITIC_EPOCHS, INITIAL_CRITIC_EPOCHS, POLICY_EPOCHS = 3, 15, 2
ACTION_TYPE_GAE_LAMBDA, STUDY_GAE_LAMBDA = 0.94, 0.88
"""The lambda parameters of generalised advantage estimation. `ACTION_TYPE_GAE_LAMBDA` (0.94)
exceeds `STUDY_GAE_LAMBDA` (0.88) because cues and tests have more delayed effects than the choice
of word. With lower values, the critic's bias makes the policy favour slow questions."""
ENTROPY_COEFFICIENT = 0.08
"""`ENTROPY_COEFFICIENT` is the initial weight of the policy's entropy bonus, in steps per nat.
Without the bonus, the policy stops exploring any teaching or question type that performs badly
early in training."""
LESSONS_PER_JOB = 4


@dataclass(frozen=True)
class TrainingConfig:
    """The training settings. The defaults reproduce the policy that ships with Keenly."""

    seed: int = 0
    round_count: int = 90
    lessons_per_round: int = 192


def train_policy(config: TrainingConfig, model: StudentModel) -> Iterator[tuple[Policy, float]]:
    """Train for `config.round_count` rounds. After each round, yield the policy and the geometric
    mean of the seconds per word in that round's simulated lessons.
    """
    trainer = Trainer(config, model)
    for round_index in range(config.round_count):
        buffer = trainer.collect_round(round_index)
        run_single_threaded(partial(trainer.update_networks, round_index), buffer)
        seconds = np.diff(buffer.seconds.cumsum()[buffer.is_terminal], prepend=0)
        yield (
            trainer.policy,
            float(np.exp(np.log(seconds / buffer.word_counts[buffer.is_terminal]).mean())),
        )


class Trainer:
    """Holds the policy, the critic and their optimisers."""

    def __init__(self, config: TrainingConfig, model: StudentModel) -> None:
        self._config, self._model = config, model
        self._rng = np.random.default_rng(config.seed)
        self.policy = Policy.create_greedy(self._rng)
        self._critic = Critic(collect_rollout(self.policy, model, 1, (0,)), self._rng)
        self._policy_optimizer = Adam(self.policy.get_parameters())
        self._critic_optimizer = Adam(self._critic.get_parameters())

    def collect_round(self, round_index: int) -> RolloutBuffer:
        """Return the rollouts of round `round_index`, collected in parallel."""
        seeds = [
            (self._config.seed, round_index, lesson_index)
            for lesson_index in range(self._config.lessons_per_round)
        ]
        jobs = [
            seeds[start : start + LESSONS_PER_JOB]
            for start in range(0, len(seeds), LESSONS_PER_JOB)
        ]
        collect = partial(
            _collect_rollouts, self.policy, self._model, self._get_temperature(round_index)
        )
        return RolloutBuffer.concatenate_buffers(list(map_parallel(collect, jobs)))

    def update_networks(self, round_index: int, buffer: RolloutBuffer) -> None:
        """Update the policy and the critic from `buffer`. Round 0 updates only the critic."""
        anneal_fraction = 1 - round_index / self._config.round_count
        # Predict before fitting the critic to `buffer`, so that the advantages are unbiased.
        predicted_costs = self._critic.predict_costs(buffer)
        weights = compute_sample_weights(buffer, predicted_costs)
        action_type_advantages = compute_advantages(
            buffer, predicted_costs, ACTION_TYPE_GAE_LAMBDA if round_index else 1
        )
        if round_index:
            study_advantages = compute_advantages(buffer, predicted_costs, STUDY_GAE_LAMBDA)
            advantages = -np.array([action_type_advantages, study_advantages]) * weights
            self._update_policy(buffer, round_index, advantages, anneal_fraction)
        targets = predicted_costs + action_type_advantages
        for _ in range(CRITIC_EPOCHS if round_index else INITIAL_CRITIC_EPOCHS):
            for batch in self._sample_minibatches(buffer):
                gradient = self._critic.compute_gradient(
                    buffer.select_steps(batch), targets[batch], weights[batch]
                )
                self._critic_optimizer.apply_gradient(
                    gradient, CRITIC_LEARNING_RATE * max(anneal_fraction, 0.25)
                )

    def _update_policy(
        self,
        buffer: RolloutBuffer,
        round_index: int,
        advantages: FloatArray,
        anneal_fraction: float,
    ) -> None:
        temperature = self._get_temperature(round_index)
        old_probabilities = PolicyEvaluation(self.policy, buffer, temperature).probabilities
        advantages = advantages - ENTROPY_COEFFICIENT * anneal_fraction * np.log(old_probabilities)
        advantages -= advantages.mean(axis=1, keepdims=True)
        for _ in range(POLICY_EPOCHS):
            for batch in self._sample_minibatches(buffer):
                evaluation = PolicyEvaluation(self.policy, buffer.select_steps(batch), temperature)
                gradient = evaluation.compute_gradient(
                    advantages[:, batch], old_probabilities[batch]
                )
                self._policy_optimizer.apply_gradient(
                    gradient, POLICY_LEARNING_RATE * anneal_fraction
                )

    def _sample_minibatches(self, buffer: RolloutBuffer) -> list[IndexArray]:
        order = self._rng.permutation(len(buffer.action_types))
        return np.array_split(order, max(1, len(order) // BATCH_SIZE))

    def _get_temperature(self, round_index: int) -> float:
        """Return the softmax temperature for round `round_index`. It decreases geometrically from 1
        to `Teacher.temperature` over the rounds.
        """
        return float(Teacher.temperature ** ((round_index + 1) / self._config.round_count))


def _collect_rollouts(
    policy: Policy, model: StudentModel, temperature: float, seeds: list[tuple[int, int, int]]
) -> RolloutBuffer:
    return RolloutBuffer.concatenate_buffers(
        [collect_rollout(policy, model, temperature, seed) for seed in seeds]
    )
