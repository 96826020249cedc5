"""Trains the phrase classifier and the network learner on templates and development.csv.

python -m teacher.preferences.training.train
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPRegressor

from teacher.core.arrays import FloatArray
from teacher.preferences.language.phrases import split_phrases
from teacher.preferences.networks import WEIGHTS_PATH, PhraseType, ReluNetwork, encode_phrases
from teacher.preferences.steps import MAX_RECENT_STEPS, RecentSteps, get_step_features
from teacher.preferences.training.dataset import (
    DEVELOPMENT_PATH,
    LabelledUtterance,
    read_utterances,
)
from teacher.preferences.training.templates import generate_utterances

HIDDEN_SIZE = 48
TARGET_MAGNITUDE = 0.6
CONTEXTS_PER_EVALUATION = 6


def train_classifier(inputs: FloatArray, labels: Sequence[int]) -> ReluNetwork:
    """Fit a logistic regression from `inputs` to `labels`, with outputs in label order."""
    model = LogisticRegression(alpha=1 / 30, class_weight="balanced", max_iter=300)
    model.fit(inputs, labels)
    return ReluNetwork([np.vstack([model.coef_.T, model.intercept_])])


def train_network(utterances: Sequence[LabelledUtterance], rng: np.random.Generator) -> ReluNetwork:
    """Fit a network that predicts preference weights to the single-phrase elements of `utterances`.
    Each example is paired with a sequence of recent steps sampled by `rng`.
    """
    inputs: list[FloatArray] = []
    targets: list[FloatArray] = []
    for example in utterances:
        if len(phrases := split_phrases(example.text)) != 1:
            continue
        for _ in range(CONTEXTS_PER_EVALUATION if example.label in ("praise", "blame") else 1):
            recent = RecentSteps.from_steps(
                rng.choice(list(get_step_features()), rng.integers(3, MAX_RECENT_STEPS))
            )
            inputs.append(
                np.concatenate([encode_phrases(phrases), recent.mean_features], dtype=np.float32)
            )
            targets.append(TARGET_MAGNITUDE * example.get_expected_signs(recent))
    model = MLPRegressor(
        hidden_layer_sizes=(HIDDEN_SIZE,),
        learning_rate_init=0.01,
        alpha=0.003,
        tol=1e-5,
        random_state=0,
    )
    model.fit(np.array(inputs), np.array(targets, dtype=np.float32))
    return ReluNetwork(list(map(np.vstack, zip(model.coefs_, model.intercepts_, strict=True))))


def main() -> None:
    """Train both models and overwrite WEIGHTS_PATH."""
    generated = generate_utterances()
    labels = [list(PhraseType).index(PhraseType(example.group)) for example in generated]
    networks = {
        "kinds": train_classifier(
            np.array([encode_phrases(split_phrases(example.text)) for example in generated]), labels
        ),
        "weights": train_network(
            generated + read_utterances(DEVELOPMENT_PATH), np.random.default_rng(0)
        ),
    }
    arrays = {
        f"{name}_{depth}": layer.astype(np.float16)
        for name, network in networks.items()
        for depth, layer in enumerate(network.layers)
    }
    np.savez_compressed(WEIGHTS_PATH, allow_pickle=False, **arrays)
    print(f"Generated {len(generated):,} utterances: {WEIGHTS_PATH.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
