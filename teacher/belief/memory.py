"""A particle filter over the learner's distribution of meanings for each word.

The learner holds a distribution m over a word's meanings. On an exposure with picture y, they apply
Bayes' rule tempered by a strength β in (0, 1]:

    m(c) ∝ m(c) · (P(c | y) + floor) ** β

A particle stores m as log-odds against the true meaning for a few competitors: the concepts that
share the word's pictures, and last, all the others pooled. The rule is then an addition. It has two
extensions. Log-odds decay by a power law, whose time scale (the stability) grows with practice. An
all-or-none learner instead holds one guess: with probability β they keep it if it is consistent
with the picture or sample another from the picture, and decay is the probability of losing it
entirely.

A particle's `ease` is the word's standardised log learning rate. Its `retention_quantile`, sampled
at each exposure, sets how well that exposure is retained: a very low value is a memory lapse, which
loses most of the log-odds at once.

Arrays are indexed by (word, [category,] particle). Category 0 is the true meaning, and the
competitors follow. Particles are grouped by latent class, and weights sum to 1 within each group.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from teacher.belief.traits import LatentClasses, Resolution
from teacher.core.arrays import BoolArray, FloatArray, IndexArray, normalize_weights
from teacher.core.student_model import StudentModel

type WordSelector = slice | IndexArray

KNOWN_PARTICLE_COUNT = 2
KNOWN_LOG_ODDS = 4.0
"""The log-odds of a current guess, or a previously known word, against all competitors."""
MAX_LOG_ODDS = 30.0
MAX_STABILITY_SECONDS = 1e6
EASE_JITTER = 0.2
"""`EASE_JITTER` is the standard deviation of the noise added to each particle's `ease` at each
exposure, which prevents sample impoverishment."""

NORMAL_QUANTILES = np.array(
    [NormalDist().inv_cdf((n + 0.5) / 256) for n in range(256)], dtype=np.float32
)


class MemoryFilter:
    """The particles of every word, for every latent class."""

    def __init__(
        self,
        model: StudentModel,
        competitor_counts: FloatArray,
        rng: np.random.Generator,
        resolution: Resolution,
        names: Sequence[str],
    ) -> None:
        """Initialise the particles of every word from the prior of `model`.

        `competitor_counts` is the number of concepts pooled in each (word, competitor). `names` are
        the words' identifiers, which `model.get_word_ease` maps to their prior ease.
        """
        self.model, self.rng, self.classes = model, rng, LatentClasses.from_model(model, resolution)
        particles_per_class = resolution.particle_count
        self.competitor_counts = competitor_counts.astype(np.float32)
        self.group_shape = (len(self.classes.prior), particles_per_class)
        word_count, competitor_count = competitor_counts.shape
        shape = (word_count, self.group_shape[0] * particles_per_class)

        self.all_or_none = self.classes.all_or_none.repeat(particles_per_class)
        self._log_rate = self.classes.ability.repeat(particles_per_class) * model.student_spread
        self._log_rate += np.log(model.rate)
        forgetting = self.classes.forgetting.repeat(particles_per_class)
        log_ability = self._log_rate - np.log(model.rate)
        self._decay = model.decay * np.exp(
            forgetting * model.decay_spread - model.ease_keeps * log_ability
        )
        # `model.massing`, the reduction in learning rate for closely spaced exposures, applies only
        # to latent classes whose `forgetting` z-score is at least 0.
        self._massing = model.massing * (forgetting >= 0).astype(np.float32)
        self._initial_stability = np.where(
            self.all_or_none, model.sudden_stability_seconds, model.stability_seconds
        ).astype(np.float32)
        self._index_in_group = np.arange(shape[1]) % particles_per_class

        self._prior_ease = np.array(model.get_word_ease(names) or [0] * word_count, np.float32)[
            :, None
        ]
        self.log_odds = np.zeros((word_count, competitor_count, shape[1]), dtype=np.float32)
        self.ease = np.empty(shape, dtype=np.float32)
        self.stability = np.empty(shape, dtype=np.float32)
        self.decay = np.empty(shape, dtype=np.float32)
        self.retention_quantile = np.empty(shape, dtype=np.float32)
        self.weights = np.empty(shape, dtype=np.float32)
        self.last_exposure_times = np.empty(word_count)
        self.reset_words(slice(None), model.known_share)

    def reset_words(self, words: WordSelector, known_probability: float) -> None:
        """Reset `words` to the prior, in which each is already known with `known_probability`."""
        class_count, particle_count = self.group_shape
        known_count = KNOWN_PARTICLE_COUNT if known_probability else 0
        new_count = particle_count - known_count
        is_known = np.tile(np.arange(particle_count) >= new_count, class_count)
        quantiles = np.concatenate(
            [(np.arange(count) + 0.5) / count for count in (new_count, known_count)]
        )
        self.ease[words] = self._prior_ease[words] + np.tile(
            _get_normal_quantile(quantiles), class_count
        )
        self.log_odds[words] = -self._get_known_log_odds(words) * is_known
        self.stability[words] = np.where(is_known, MAX_STABILITY_SECONDS, self._initial_stability)
        self.decay[words] = self._decay
        self.retention_quantile[words] = np.where(self.all_or_none, 0.5, 1)
        self.weights[words] = np.where(
            is_known, known_probability / KNOWN_PARTICLE_COUNT, (1 - known_probability) / new_count
        )
        self.last_exposure_times[words] = np.nan

    def compute_retention(self, words: WordSelector, now: float | FloatArray) -> FloatArray:
        """Return the fraction of each particle's log-odds retained at time `now`, in seconds."""
        lag, retention_quantile = self._get_lag_seconds(words, now), self.retention_quantile[words]
        decayed = np.exp(-self.decay[words] * np.log(1 + lag / self.stability[words]))
        lapse_factor = np.minimum(retention_quantile / max(self.model.upset, 1e-9), 1)
        retention: FloatArray = np.where(
            self.all_or_none, decayed > retention_quantile, decayed * lapse_factor
        )
        return retention

    def compute_competitor_odds(
        self, words: WordSelector, retention: FloatArray, is_typed: bool | BoolArray
    ) -> FloatArray:
        """Return each competitor's odds against the true meaning, after `retention`.

        Where `is_typed`, the pooled competitor counts as `model.spelling_rivals` concepts.
        """
        counts = self.competitor_counts[words].copy()
        counts[:, -1] = np.where(is_typed, self.model.spelling_rivals, counts[:, -1])
        odds: FloatArray = np.exp(self.log_odds[words] * retention[:, None])
        odds *= counts[..., None]
        return odds

    def compute_learning_rate(self, words: WordSelector, now: float | FloatArray) -> FloatArray:
        """Return each particle's learning rate for an attentive exposure of `words` at `now`."""
        recency = np.exp(
            np.minimum(self.last_exposure_times[words] - now, 0) / self.model.massing_seconds
        )
        rate: FloatArray = np.exp(self._log_rate + self.model.word_spread * self.ease[words])
        rate *= 1 - self._massing * np.fmax(recency, 0).astype(np.float32)[:, None]
        return rate

    def update_posterior(self, words: WordSelector, likelihood: FloatArray) -> FloatArray:
        """Reweight particles of `words` by `likelihood`; return the evidence by (word, class)."""
        weights = (self.weights[words] * likelihood).reshape(-1, *self.group_shape)
        self.weights[words] = normalize_weights(weights).reshape(len(weights), -1)
        evidence: FloatArray = weights.sum(axis=-1)
        return evidence

    def apply_exposure(
        self,
        words: WordSelector,
        now: float | FloatArray,
        retention: FloatArray,
        picture_distribution: FloatArray,
        attention_gain: FloatArray,
        recalled: FloatArray | float,
    ) -> None:
        """Apply one exposure to `words`; `picture_distribution` is P(concept | picture) by
        category.

        `attention_gain` scales the learning rate, and `recalled` is the probability that the
        learner had just retrieved the word.
        """
        model = self.model
        effort_draw, guess_draw, retention_quantile, ease_draw = self.sample_stratified_uniforms(
            4, len(retention)
        )
        effort = attention_gain * (1 + model.recall_gain * recalled)
        effort *= np.exp(model.moment_spread * _get_normal_quantile(effort_draw))
        strength = -np.expm1(-self.compute_learning_rate(words, now) * effort)
        log_odds = self.log_odds[words] * retention[:, None]
        evidence = np.log(picture_distribution + model.floor)
        updated = log_odds + strength[:, None] * (evidence[:, 1:] - evidence[:, :1])[..., None]
        # Add the time since the last exposure to `stability`, so that the forgetting curve
        # continues unchanged if `study_growth` and `recall_growth` are 0.
        stability = self.stability[words] + self._get_lag_seconds(words, now)
        stability *= 1 + attention_gain * (model.study_growth + model.recall_growth * recalled)

        all_or_none = slice(len(self.all_or_none) - int(self.all_or_none.sum()), None)
        current_guess = log_odds[..., all_or_none]
        probability = guess_draw[:, all_or_none] / np.maximum(strength[:, all_or_none], 1e-9)
        guesses = (probability < 1) & ~self._is_guess_consistent(
            current_guess, picture_distribution
        )
        guessed = self._sample_guess(words, picture_distribution, probability)
        updated[..., all_or_none] = np.where(guesses[:, None], guessed, current_guess)
        stability[:, all_or_none] = np.where(
            guesses, self._initial_stability[all_or_none], stability[:, all_or_none]
        )

        self.log_odds[words] = updated.clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
        self.stability[words] = np.minimum(stability, MAX_STABILITY_SECONDS)
        self.retention_quantile[words] = retention_quantile
        prior_ease = self._prior_ease[words]
        ease_residual = (1 - EASE_JITTER**2) ** 0.5 * (self.ease[words] - prior_ease)
        self.ease[words] = (
            prior_ease + ease_residual + EASE_JITTER * _get_normal_quantile(ease_draw)
        )
        log_durability = model.ease_keeps * model.word_spread * self.ease[words]
        log_durability += (
            model.fade_spread * _get_normal_quantile(retention_quantile) * ~self.all_or_none
        )
        self.decay[words] = self._decay * np.exp(-log_durability)
        self.last_exposure_times[words] = now

    def resample_particles(self, words: IndexArray) -> None:
        """Apply systematic resampling to each latent class of `words` whose effective sample size
        is less than half its particle count.
        """
        class_count, particle_count = self.group_shape
        weights = self.weights[words].reshape(-1, particle_count)
        offsets = self.rng.random((len(weights), 1))
        (degenerate,) = np.nonzero((weights**2).sum(axis=1) * particle_count > 2)
        if not len(degenerate):
            return
        bounds = weights[degenerate].cumsum(axis=1, dtype=float)
        ends = np.floor(bounds / bounds[:, -1:] * particle_count + offsets[degenerate]).astype(
            np.intp
        )
        copies = np.diff(ends, prepend=0).ravel()
        rows = words[degenerate // class_count].repeat(particle_count)
        columns = (
            degenerate[:, None] % class_count * particle_count + np.arange(particle_count)
        ).ravel()
        sources = columns.repeat(copies)
        self.log_odds[rows, :, columns] = self.log_odds[rows, :, sources]
        for values in (self.ease, self.stability, self.decay, self.retention_quantile):
            values[rows, columns] = values[rows, sources]
        self.weights[rows, columns] = 1 / particle_count

    def sample_stratified_uniforms(self, count: int, word_count: int) -> FloatArray:
        """Return uniform samples of shape (`count`, `word_count`, particle), stratified within each
        latent class.

        All classes share the same samples (common random numbers), which reduces the variance of
        the class posterior.
        """
        particle_count = self.group_shape[1]
        order = self.rng.random((count, word_count, particle_count)).argsort(axis=-1)
        stratified = (order + 0.999 * self.rng.random((count, word_count, 1))) / particle_count
        samples: FloatArray = stratified.astype(np.float32).take(self._index_in_group, axis=-1)
        return samples

    def _get_lag_seconds(self, words: WordSelector, now: float | FloatArray) -> FloatArray:
        lag: FloatArray = np.fmax(now - self.last_exposure_times[words], 0).astype(np.float32)[
            :, None
        ]
        return lag

    def _get_known_log_odds(self, words: WordSelector) -> FloatArray:
        competitor_count = np.maximum(
            self.competitor_counts[words].sum(axis=1), self.model.spelling_rivals
        )
        log_odds: FloatArray = KNOWN_LOG_ODDS + np.log(competitor_count)[:, None, None]
        return log_odds

    @staticmethod
    def _is_guess_consistent(
        current_guess: FloatArray, picture_distribution: FloatArray
    ) -> BoolArray:
        """Return whether each `current_guess` is probable under `picture_distribution`."""
        suggested = picture_distribution >= 0.25 * picture_distribution.max(axis=1, keepdims=True)
        is_correct = (current_guess[:, -1] < 0) & (current_guess.max(axis=1) < 0) & suggested[:, :1]
        is_consistent: BoolArray = is_correct | ((current_guess > 0) & suggested[:, 1:, None]).any(
            axis=1
        )
        return is_consistent

    def _sample_guess(
        self, words: WordSelector, picture_distribution: FloatArray, uniform: FloatArray
    ) -> FloatArray:
        """Return the log-odds after adopting one concept sampled from `picture_distribution`."""
        mass = picture_distribution.copy()
        mass[:, 1:] *= self.competitor_counts[words]
        bounds = normalize_weights(mass).cumsum(axis=1)[:, :-1, None]
        category_index = (uniform[:, None] >= bounds).sum(axis=1, keepdims=True)
        competitor_indices = np.arange(1, picture_distribution.shape[1])[:, None]
        guess: FloatArray = self._get_known_log_odds(words) * (
            (category_index == competitor_indices).astype(np.float32) - (category_index == 0)
        )
        return guess


def _get_normal_quantile(uniform: FloatArray) -> FloatArray:
    return NORMAL_QUANTILES.take((uniform * len(NORMAL_QUANTILES)).astype(np.intp))
