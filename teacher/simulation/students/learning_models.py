"""Alternative models of word learning, for simulated learners.

Only `BayesianModel` matches the assumptions of the teacher's belief, so a policy trained on all of
`LEARNING_MODELS` is robust to model misspecification. Each model samples its parameters from wide
ranges.
"""

from abc import ABC, abstractmethod
from math import exp, inf

import numpy as np

from teacher.core.arrays import FloatArray, normalize_weights, sample_index


def sample_log_uniform(rng: np.random.Generator, minimum: float, maximum: float) -> float:
    """Sample from the log-uniform distribution between `minimum` and `maximum`."""
    return exp(rng.uniform(np.log(minimum), np.log(maximum)))


class LearningModel(ABC):
    """The base class of the word-learning models. `rates` holds one learning rate per word, and
    `forgetting` is the strength of memory decay, sampled from 0 to 1.
    """

    def __init__(self, rates: FloatArray, concept_count: int, rng: np.random.Generator) -> None:
        self.rates, self.rng = rates, rng
        self.forgetting = rng.random()
        self.last_exposure_times = np.full(len(rates), -inf)
        self.state: FloatArray = np.zeros((len(rates), concept_count))
        self.massing = rng.uniform(0, 0.9) * (rng.random() < 0.6)
        self._massing_seconds = sample_log_uniform(rng, 5, 40)
        self._recall_gain = rng.uniform(0, 1) * (rng.random() < 0.7)

    def apply_exposure(
        self, word: int, picture: FloatArray, now: float, attention_gain: float, recalled: bool
    ) -> None:
        """Update the memory of `word` after it is shown at time `now`, in seconds, with `picture`,
        a distribution over concepts.

        `attention_gain` scales the learning rate. If `recalled` is true, the rate is increased
        further to model the benefit of retrieval practice.
        """
        lag = now - self.last_exposure_times[word]
        effort = attention_gain * (1 - self.massing * exp(-lag / self._massing_seconds))
        effort *= 1 + self._recall_gain * recalled
        self._update_state(word, picture, now, self.rates[word] * effort)
        self.last_exposure_times[word] = now

    @abstractmethod
    def compute_meanings(self, words: slice, now: float) -> FloatArray:
        """Return the distribution over concepts for each of `words` at time `now`."""

    @abstractmethod
    def _update_state(self, word: int, picture: FloatArray, now: float, effort: float) -> None: ...

    def _get_lag_seconds(self, words: slice | int, now: float) -> FloatArray:
        lag: FloatArray = np.minimum(now - self.last_exposure_times[words], 1e9)
        return lag


def _compute_softmax(scores: FloatArray) -> FloatArray:
    return normalize_weights(np.exp(scores - scores.max(axis=-1, keepdims=True)))


class BayesianModel(LearningModel):
    """The Bayesian word-learning model of Whitehill and Movellan. In a random half of the
    instances, the accumulated evidence also decays over time by a power law.
    """

    def __init__(self, rates: FloatArray, concept_count: int, rng: np.random.Generator) -> None:
        super().__init__(rates, concept_count, rng)
        self.forgetting *= rng.random() < 0.5
        self.massing *= self.forgetting > 0
        self._floor = sample_log_uniform(rng, 0.004, 0.08)

    def compute_meanings(self, words: slice, now: float) -> FloatArray:
        return _compute_softmax(self.state[words] * self._compute_retention(words, now)[:, None])

    def _update_state(self, word: int, picture: FloatArray, now: float, effort: float) -> None:
        self.state[word] *= self._compute_retention(word, now)
        self.state[word] += (1 - exp(-0.8 * effort)) * np.log(picture + self._floor)

    def _compute_retention(self, words: slice | int, now: float) -> FloatArray:
        return (1 + self._get_lag_seconds(words, now) / 200) ** (-0.25 * self.forgetting)


class RescorlaWagnerModel(LearningModel):
    """The Rescorla-Wagner model: each exposure moves a word's concept associations part of the way
    towards the picture's concept distribution, so repeated exposures have diminishing effects.
    """

    def __init__(self, rates: FloatArray, concept_count: int, rng: np.random.Generator) -> None:
        super().__init__(rates, concept_count, rng)
        self._inverse_temperature = rng.uniform(9, 15)

    def compute_meanings(self, words: slice, now: float) -> FloatArray:
        return _compute_softmax(
            self._inverse_temperature
            * self.state[words]
            * self._compute_retention(words, now)[:, None]
        )

    def _update_state(self, word: int, picture: FloatArray, now: float, effort: float) -> None:
        self.state[word] *= self._compute_retention(word, now)
        self.state[word] += (1 - exp(-0.35 * effort)) * (picture - self.state[word])

    def _compute_retention(self, words: slice | int, now: float) -> FloatArray:
        return (1 + self._get_lag_seconds(words, now) / 300) ** (-0.15 * self.forgetting)


class DualStoreModel(LearningModel):
    """A memory model in which each exposure adds to a fast-decaying and a slow-decaying store.

    As in human forgetting curves, recall is almost perfect immediately after an exposure and much
    lower a minute later.
    """

    def __init__(self, rates: FloatArray, concept_count: int, rng: np.random.Generator) -> None:
        super().__init__(rates, concept_count, rng)
        self._fast: FloatArray = np.zeros_like(self.state)
        self._fast_seconds = sample_log_uniform(rng, 10, 120)

    def compute_meanings(self, words: slice, now: float) -> FloatArray:
        fast, slow = self._compute_retention(words, now)
        scores: FloatArray = fast[:, None] * self._fast[words]
        return _compute_softmax(scores + slow[:, None] * self.state[words])

    def _update_state(self, word: int, picture: FloatArray, now: float, effort: float) -> None:
        fast, slow = self._compute_retention(word, now)
        self._fast[word] = self._fast[word] * fast + 3 * self.forgetting * effort * picture
        self.state[word] = self.state[word] * slow + 2.4 * effort * picture

    def _compute_retention(self, words: slice | int, now: float) -> tuple[FloatArray, FloatArray]:
        lag = self._get_lag_seconds(words, now)
        return np.exp(-lag / self._fast_seconds), (1 + lag / 150) ** (-0.2 * self.forgetting)


class AllOrNoneModel(LearningModel):
    """An all-or-none model based on Bower and Atkinson: each word is unknown, in short-term memory
    or in long-term memory.

    The learner stores one concept per word, sampled from a picture. The concept is resampled if it
    has expired or a later picture does not show it.
    """

    def __init__(self, rates: FloatArray, concept_count: int, rng: np.random.Generator) -> None:
        super().__init__(rates, concept_count, rng)
        self._expiry_times = np.zeros(len(rates))
        self._retention_seconds = 3000 * 0.04**self.forgetting
        self._consolidation_probability = rng.uniform(0.3, 0.8)
        self._confidence = rng.uniform(0.95, 0.998)

    def compute_meanings(self, words: slice, now: float) -> FloatArray:
        confidence = self._confidence * (now < self._expiry_times[words])[:, None]
        meanings: FloatArray = (
            confidence * self.state[words] + (1 - confidence) / self.state.shape[1]
        )
        return meanings

    def _update_state(self, word: int, picture: FloatArray, now: float, effort: float) -> None:
        if self.rng.random() < exp(-1.3 * effort):
            return
        mean_seconds = self._retention_seconds
        if now < self._expiry_times[word] and picture @ self.state[word] > 0.1:
            mean_seconds *= 500 if self.rng.random() < self._consolidation_probability else 2
        else:
            self.state[word] = np.arange(len(picture)) == sample_index(picture, self.rng)
            self._expiry_times[word] = now
        self._expiry_times[word] = max(
            self._expiry_times[word], now + self.rng.exponential(mean_seconds)
        )


class ActivationModel(LearningModel):
    """An activation model based on Pavlik and Anderson. Each exposure adds a memory trace, which
    decays faster if the word's previous exposure was recent.
    """

    def __init__(self, rates: FloatArray, concept_count: int, rng: np.random.Generator) -> None:
        super().__init__(rates, concept_count, rng)
        self._decay = 0.06 + 0.28 * self.forgetting
        self._inverse_temperature = rng.uniform(4, 6.5)
        self._traces = np.zeros((0, 3 + concept_count))
        """`_traces` has one row per exposure: word index, time, decay exponent, and one weight per
        concept."""

    def compute_meanings(self, words: slice, now: float) -> FloatArray:
        word_indices = np.arange(len(self.rates))[words]
        word, time, decay = self._traces[:, :3].T
        activations = (word == word_indices[:, None]) * (1 + (now - time) / 30) ** -decay
        return normalize_weights(
            (1 + activations @ self._traces[:, 3:]) ** self._inverse_temperature
        )

    def _update_state(self, word: int, picture: FloatArray, now: float, effort: float) -> None:
        decay = self._decay * (1 + exp(-self._get_lag_seconds(word, now) / 30))
        trace = np.concatenate([[word, now, decay], 0.9 * effort * picture])
        self._traces = np.vstack([self._traces, trace])


LEARNING_MODELS: tuple[type[LearningModel], ...] = (
    BayesianModel,
    RescorlaWagnerModel,
    DualStoreModel,
    AllOrNoneModel,
    ActivationModel,
)
