"""Loads and evaluates two trained models: a phrase type classifier, and a neural network that
predicts preference weights from a phrase.

`python -m teacher.preferences.training.train` builds both.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.preferences.language.phrases import Phrase
from teacher.preferences.language.sentiment import compute_valence

WEIGHTS_PATH = Path(__file__).with_name("trained.npz")
HASH_BUCKET_COUNT = 2048
NGRAM_LENGTH = 4


class PhraseType(StrEnum):
    """The classes of the phrase classifier, in output order. The values are stored in logs."""

    EVALUATIVE = "evaluative"
    IMPERATIVE = "imperative"
    DESCRIPTIVE = "descriptive"
    OTHER = "other"


@dataclass(frozen=True)
class ReluNetwork:
    """A multilayer perceptron with ReLU activations. Each element of `layers` is a weight matrix
    whose last row holds the biases.
    """

    layers: Sequence[FloatArray]

    def __call__(self, inputs: FloatArray) -> FloatArray:
        for depth, layer in enumerate(self.layers):
            inputs = (np.maximum(inputs, 0) if depth else inputs) @ layer[:-1] + layer[-1]
        return inputs


def encode_phrases(phrases: Iterable[Phrase]) -> FloatArray:
    """Return hashed features of `phrases`: word and role unigrams and bigrams, and character
    n-grams.
    """
    tokens: list[str] = []
    ngrams: list[str] = []
    for phrase in phrases:
        valence_token = f"<feeling {np.sign(compute_valence(phrase))}>"
        texts = [word.text for word in phrase.words]
        roles = [
            valence_token if word.role == "feeling" else f"<{word.role} {word.feature} {word.sign}>"
            for word in phrase.words
            if word.role != "plain"
        ]
        for sequence in (texts, roles):
            tokens += [*sequence, *map(" ".join, pairwise(["^", *sequence, "$"]))]
        for text in (re.sub(r"\d+", "0", f" {text} ") for text in texts):
            ngrams += [
                text[start : start + NGRAM_LENGTH]
                for start in range(max(1, len(text) - NGRAM_LENGTH + 1))
            ]
    return np.concatenate([_hash_tokens(tokens), _hash_tokens(ngrams)])


def _hash_tokens(tokens: Iterable[str]) -> FloatArray:
    bag = np.zeros(HASH_BUCKET_COUNT, dtype=np.float32)
    bag[[crc32(token.encode()) % HASH_BUCKET_COUNT for token in tokens]] = 1
    bag /= np.sqrt(bag.sum().clip(min=1))
    return bag


def classify_phrase(phrase: Phrase, candidates: Iterable[PhraseType] = PhraseType) -> PhraseType:
    """Return the element of `candidates` with the highest classifier score for `phrase`."""
    scores = dict(zip(PhraseType, load_network("kinds")(encode_phrases([phrase])), strict=True))
    return max(candidates, key=scores.__getitem__)


@cache
def load_network(name: str) -> ReluNetwork:
    """Return the cached network stored under the key prefix `name`: "kinds" or "weights"."""
    with np.load(WEIGHTS_PATH) as arrays:
        names = sorted(key for key in arrays.files if key.startswith(name))
        return ReluNetwork([arrays[key].astype(np.float32) for key in names])
