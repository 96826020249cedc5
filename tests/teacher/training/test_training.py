import numpy as np
import pytest

from teacher import Policy, StudentModel
from teacher.policy.features import PolicyFeatures
from teacher.policy.policy import STUDY
from teacher.training.critic import Critic, compute_advantages
from teacher.training.ppo import Adam, PolicyEvaluation
from teacher.training.rollout import RolloutBuffer, collect_rollout


@pytest.fixture(scope="module")
def policy():
    rng = np.random.default_rng(0)
    policy = Policy.create_greedy(rng)
    for array in policy.get_parameters():
        array += rng.normal(0, 0.05, array.shape).astype(np.float32)
    return policy


@pytest.fixture(scope="module")
def steps(policy):
    return RolloutBuffer.concatenate_buffers(
        [collect_rollout(policy, StudentModel(), 1, (seed,)) for seed in range(3)]
    )


def compute_masked_softmax(scores, mask):
    weights = np.exp(scores / 0.7) * mask
    return weights / weights.sum()


def test_batch_probabilities_match_single_step_policy(policy, steps):
    probabilities = PolicyEvaluation(policy, steps, 0.7).probabilities
    for index in range(0, len(probabilities), 7):
        step = steps.select_steps(np.array([index]))
        features = PolicyFeatures(None, None, 0, 0, step.words, step.lesson[0], step.cues[0])
        probability = compute_masked_softmax(
            policy.compute_action_type_logits(features), step.action_type_masks[0]
        )[step.action_types[0]]
        if step.action_types[0] == STUDY:
            probability *= compute_masked_softmax(
                policy.compute_study_logits(features), step.study_masks
            ).ravel()[step.study_indices[0]]
        assert probabilities[index] == pytest.approx(probability, rel=1e-3)


def test_the_policy_gradient_matches_finite_differences(policy, steps):
    rng = np.random.default_rng(1)
    advantages = rng.normal(size=len(steps.action_types))
    before = PolicyEvaluation(policy, steps, 0.7)
    gradient = before.compute_gradient(np.array([advantages] * 2), before.probabilities)
    for array, grad in zip(policy.get_parameters(), gradient, strict=True):
        original, perturbation, objectives = array.copy(), rng.normal(0, 1e-3, array.shape), []
        for sign in (1, -1):
            array[...] = original + sign * perturbation
            objectives.append(
                (
                    PolicyEvaluation(policy, steps, 0.7).probabilities
                    / before.probabilities
                    * advantages
                ).mean()
            )
        array[...] = original
        assert (objectives[0] - objectives[1]) / 2 == pytest.approx(
            (grad * perturbation).sum(), 0.03, 3e-7
        )


def test_critic_fits_cost_to_go(steps):
    cost_to_go = compute_advantages(steps, np.zeros(len(steps.action_types)), 1)
    first = steps.is_terminal.argmax() + 1
    assert cost_to_go[0] == pytest.approx(steps.cost[:first].sum())
    critic = Critic(steps, np.random.default_rng(0))
    optimizer = Adam(critic.get_parameters())
    for _ in range(150):
        optimizer.apply_gradient(
            critic.compute_gradient(steps, cost_to_go, np.ones(len(cost_to_go))), 0.01
        )
    assert (critic.predict_costs(steps) - cost_to_go).std() < 0.25 * cost_to_go.std()
