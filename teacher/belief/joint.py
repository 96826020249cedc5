"""The full belief state: per-word memory, and the variables that all words share.

Joint particles would degenerate on a long test, so the belief is factored. An observation's
likelihood is computed for every attention level and every particle of the word concerned; each
factor is then updated with that likelihood marginalised over the other.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from teacher.belief.answers import EncodedAnswer, compute_error_probability
from teacher.belief.attention import (
    ATTENTION_DYNAMICS,
    ATTENTION_GAIN,
    CAMERA_PRIOR,
    LOG_SLOWDOWN,
    AttentionFilter,
)
from teacher.belief.calibration import PredictionCalibrator
from teacher.belief.cues import CUE_PRIOR
from teacher.belief.memory import MemoryFilter
from teacher.belief.timing import PRIOR_STDS, Regressor, TimingModel, build_design_row
from teacher.belief.traits import Resolution
from teacher.core.actions import CUE_KINDS, CueKind, Outcome
from teacher.core.arrays import FloatArray, IndexArray, normalize_weights
from teacher.core.student_model import StudentModel

CUE_SECONDS = (1.5, 3.0, 12.0)
PRIOR_MIXING_WEIGHT = 0.2
"""The weight of the population prior when a stored posterior is restored."""


class Belief:
    """The factored posterior for one learner. `learner_state` is from `export_learner_state`."""

    def __init__(
        self,
        model: StudentModel,
        competitor_counts: FloatArray,
        rng: np.random.Generator,
        learner_state: Mapping[str, Any] | None,
        resolution: Resolution,
        names: Sequence[str],
    ) -> None:
        self.model = model
        self.now = self.session_start = 0.0
        self.memory = MemoryFilter(model, competitor_counts, rng, resolution, names)
        self.durations = TimingModel(model, with_feedback=True)
        self.response_times = TimingModel(model, with_feedback=False)
        self.cue_seconds = np.array(CUE_SECONDS)
        self.calibration = PredictionCalibrator(model)

        def restore_posterior(
            name: str, prior: FloatArray, stored_weight: float = 1 - PRIOR_MIXING_WEIGHT
        ) -> FloatArray:
            stored = np.asarray((learner_state or {}).get(name, prior), dtype=float)
            # A posterior stored under a model with different latent classes has another shape.
            is_usable = stored.shape == prior.shape and np.isfinite(stored).all()
            return prior + stored_weight * (stored - prior) if is_usable else prior

        self.class_posterior = restore_posterior("kinds", self.memory.classes.prior.astype(float))
        self.attention = AttentionFilter(
            model,
            restore_posterior("temperament", normalize_weights(np.ones(len(ATTENTION_DYNAMICS)))),
            # The stored camera posterior has a weight of only 0.5, because the camera position and
            # lighting may change between sessions.
            restore_posterior("camera", CAMERA_PRIOR, stored_weight=0.5),
            restore_posterior("cues", CUE_PRIOR, stored_weight=0.95),
        )
        for name, timing in (("durations", self.durations), ("responses", self.response_times)):
            timing.mean = restore_posterior(name, timing.mean)
            if learner_state:
                timing.covariance = np.diag((0.6 * PRIOR_STDS) ** 2)

    def export_learner_state(self) -> dict[str, Any]:
        """Return the posteriors that are independent of the words, as a JSON-serialisable dict that
        the constructor accepts as `learner_state`.
        """
        state = {
            "kinds": self.class_posterior,
            "temperament": self.attention.by_dynamics.sum(axis=1),
            "camera": self.attention.get_camera_posterior(),
            "cues": self.attention.cues.get_posterior(),
            "durations": self.durations.mean,
            "responses": self.response_times.mean,
        }
        return {name: values.round(5).tolist() for name, values in state.items()}

    def get_particle_weights(self, words: slice) -> FloatArray:
        """Return the particle weights of `words`, multiplied by the class posterior."""
        by_class = self.class_posterior.astype(np.float32).repeat(self.memory.group_shape[1])
        return self.memory.weights[words] * by_class

    def get_all_or_none_probability(self) -> float:
        """Return the posterior probability that the learner is an all-or-none learner."""
        return float(self.class_posterior @ self.memory.classes.all_or_none)

    def compute_entropy(self, is_typed: bool) -> float:
        """Return the entropy, in bits per word, of P(correct) binned into deciles."""
        all_words = slice(None)
        odds = self.memory.compute_competitor_odds(
            all_words, self.memory.compute_retention(all_words, self.now), is_typed
        )
        deciles = (9.999 / (1 + odds.sum(axis=1))).astype(np.intp)
        deciles += 10 * np.arange(len(odds))[:, None]
        probabilities = np.bincount(deciles.ravel(), self.get_particle_weights(all_words).ravel())
        probabilities = probabilities[probabilities > 0]
        return max(0.0, float(-probabilities @ np.log2(probabilities)) / len(odds))

    def build_prediction_regressors(
        self, word_index: int, answer: EncodedAnswer, is_typed: bool
    ) -> FloatArray:
        """Return the calibration regressors for `answer`, if `word_index` were asked next."""
        row = slice(word_index, word_index + 1)
        odds = self.memory.compute_competitor_odds(
            row, self.memory.compute_retention(row, self.now), is_typed
        )
        by_level = (
            answer.compute_likelihood(odds, self.model)[0] @ self.get_particle_weights(row)[0]
        )
        probability = float(self.attention.predict_levels() @ by_level)
        return self.calibration.build_regressors(
            probability, self._get_lag_seconds(word_index), self.now - self.session_start
        )

    def observe_teach(
        self, word_index: int, picture_distribution: FloatArray, outcome: Outcome
    ) -> None:
        """Update for a teach step; `picture_distribution` is P(concept | picture) by category."""
        self._begin_step(outcome)
        if outcome.seconds:
            slowdown = float(self.attention.levels @ LOG_SLOWDOWN)
            row = build_design_row(Regressor.TEACH, slowdown=slowdown)
            times = self.durations.compute_likelihood(
                outcome.seconds, row, 0.0, LOG_SLOWDOWN - slowdown
            )
            self.attention.update_posterior(times[:, 0])
            self.durations.update_posterior(outcome.seconds, row)
        self.now += outcome.seconds
        words = slice(word_index, word_index + 1)
        attention_gain = sample_attention_gain(self.memory, self.attention.levels[None, :, None])
        retention = self.memory.compute_retention(words, self.now)
        self.memory.apply_exposure(
            words, self.now, retention, picture_distribution[None], attention_gain, 0.0
        )

    def observe_answer(
        self,
        word_index: int,
        answer: EncodedAnswer,
        is_correct: bool,
        choice_count: int,
        feedback: FloatArray | None,
        outcome: Outcome,
    ) -> None:
        """Update for an `answer` among `choice_count` options (0 means typed).

        `feedback` is the distribution of the picture revealed afterwards, or None.
        """
        self._begin_step(outcome)
        self.attention.cues.context.misses.append(not is_correct)
        words = slice(word_index, word_index + 1)
        is_typed = choice_count == 0
        levels = self.attention.levels
        retention = self.memory.compute_retention(words, self.now)
        odds = self.memory.compute_competitor_odds(words, retention, is_typed)
        weights = self.get_particle_weights(words)[0]
        likelihood = answer.compute_likelihood(odds, self.model)[0]

        error_odds = odds.sum(axis=1)
        error_probabilities = compute_error_probability(error_odds[0], self.model)
        joint = levels[:, None] * likelihood * weights
        probability = joint.sum()
        joint /= probability
        self.calibration.record_answer(is_correct, probability, self._get_lag_seconds(word_index))
        mean_error = float(joint.sum(axis=0) @ error_probabilities)
        slowdown = joint.sum(axis=1) @ LOG_SLOWDOWN
        row = build_design_row(
            Regressor.CORRECT if is_correct else Regressor.INCORRECT,
            choice_count,
            is_typed,
            mean_error,
            slowdown,
        )
        timed = [(self.response_times, outcome.response_seconds), (self.durations, outcome.seconds)]
        # A duration of 0 or None means that it was not measured.
        measured = [(timing, seconds) for timing, seconds in timed if seconds]
        for timing, seconds in measured[:1]:
            likelihood = likelihood * timing.compute_likelihood(
                seconds,
                row,
                (error_probabilities - mean_error) * is_correct,
                LOG_SLOWDOWN - float(slowdown),
            )
        for timing, seconds in measured:
            timing.update_posterior(seconds, row)

        self.attention.update_posterior(likelihood @ weights)
        by_level = levels.astype(np.float32)[:, None] * likelihood
        self._update_class_posterior(self.memory.update_posterior(words, by_level.sum(axis=0)))
        self.now += outcome.seconds
        attention_gain = sample_attention_gain(self.memory, by_level[None])
        recalled = is_correct / (1 + error_odds)
        if feedback is None:
            self._apply_retrieval_practice(words, retention, attention_gain, recalled)
        else:
            self.memory.apply_exposure(
                words, self.now, retention, feedback[None], attention_gain, recalled
            )
        self.memory.resample_particles(np.array([word_index]))

    def observe_test(
        self, answers: EncodedAnswer, correct_indices: IndexArray, is_typed: bool, outcome: Outcome
    ) -> None:
        """Update for a test's `answers`; `correct_indices` are the words answered correctly."""
        word_count = len(answers.guess_probability)
        midpoint_levels = self.attention.predict_levels((word_count + 1) // 2).astype(np.float32)
        self._begin_step(outcome, step_count=word_count)
        retention = self.memory.compute_retention(slice(None), self.now + outcome.seconds / 2)
        odds = self.memory.compute_competitor_odds(slice(None), retention, is_typed)
        likelihood = midpoint_levels @ answers.compute_likelihood(odds, self.model)
        self._update_class_posterior(self.memory.update_posterior(slice(None), likelihood))
        if outcome.seconds:
            row = build_design_row(
                Regressor.TEST, is_typed=is_typed, slowdown=float(midpoint_levels @ LOG_SLOWDOWN)
            )
            self.durations.update_posterior(outcome.seconds / word_count, row)
        self.now += outcome.seconds / 2
        if len(correct_indices):
            recalled = 1 / (1 + odds[correct_indices].sum(axis=1))
            self._apply_retrieval_practice(
                correct_indices,
                retention[correct_indices],
                midpoint_levels @ ATTENTION_GAIN,
                recalled,
            )
        self.now += outcome.seconds / 2
        self.memory.resample_particles(np.arange(word_count))

    def observe_cue(self, kind: CueKind, outcome: Outcome) -> None:
        """Update attention and the mean cue duration for a cue of `kind` and its `outcome`."""
        self.attention.apply_cue(kind)
        self._observe_camera(outcome)
        cue = CUE_KINDS.index(kind)
        seconds = min(max(outcome.seconds, 0.2), 4 * CUE_SECONDS[cue])
        self.cue_seconds[cue] += (seconds - self.cue_seconds[cue]) / self.attention.cues.use_counts[
            cue
        ]
        self.now += outcome.seconds

    def _get_lag_seconds(self, word_index: int) -> float:
        """Return the seconds since the last exposure of `word_index`, or NaN if it has had none."""
        return float(self.now - self.memory.last_exposure_times[word_index])

    def _begin_step(self, outcome: Outcome, step_count: int = 1) -> None:
        self.attention.advance_steps(step_count)
        self._observe_camera(outcome)

    def _observe_camera(self, outcome: Outcome) -> None:
        self.attention.observe_reading(outcome.engagement)
        context = self.attention.cues.context
        context.camera_state = outcome.seen
        context.seconds += outcome.seconds

    def _update_class_posterior(self, evidence: FloatArray) -> None:
        log_evidence = np.log(evidence, dtype=float).sum(axis=0)
        self.class_posterior = normalize_weights(
            self.class_posterior * np.exp(log_evidence - log_evidence.max())
        )
        self.class_posterior += self.model.drift * (
            self.memory.classes.prior - self.class_posterior
        )

    def _apply_retrieval_practice(
        self,
        words: slice | IndexArray,
        retention: FloatArray,
        attention_gain: FloatArray,
        recalled: FloatArray,
    ) -> None:
        """Strengthen `words` in proportion to `recalled`, for a question without feedback."""
        meaning = np.zeros((len(retention), self.memory.log_odds.shape[1] + 1), dtype=np.float32)
        meaning[:, 0] = 1
        attention_gain = attention_gain * recalled * self.model.unaided_gain
        self.memory.apply_exposure(words, self.now, retention, meaning, attention_gain, recalled)


def sample_attention_gain(memory: MemoryFilter, by_level: FloatArray) -> FloatArray:
    """Sample each particle's attention gain from `by_level`, indexed by (word, level, particle)."""
    threshold = memory.sample_stratified_uniforms(1, len(by_level))[0] * by_level.sum(axis=1)
    level = (threshold > by_level[:, 0]).astype(np.intp)
    level += threshold > by_level[:, 0] + by_level[:, 1]
    attention_gain: FloatArray = ATTENTION_GAIN[level]
    return attention_gain
