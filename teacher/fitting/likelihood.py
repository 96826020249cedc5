"""The likelihood of a log under a model, vectorised over words.

Words are conditionally independent given the latent class. All words' first trials are therefore
filtered together, then all second trials, and so on, and the class posterior is computed
afterwards. A log has no face readings, so attention is fixed at its stationary distribution.
"""

from dataclasses import dataclass

import numpy as np

from teacher.belief import EncodedAnswer
from teacher.belief.answers import compute_error_probability
from teacher.belief.attention import compute_stationary_levels
from teacher.belief.joint import sample_attention_gain
from teacher.belief.memory import MemoryFilter
from teacher.belief.timing import compute_log_seconds, compute_t_density
from teacher.belief.traits import Resolution
from teacher.core.arrays import FloatArray, IndexArray
from teacher.core.student_model import StudentModel
from teacher.fitting.replay import CARD_DISTRIBUTION, COMPETITOR_COUNT, encode_card_answer
from teacher.fitting.trials import IndexedTrial

COARSE_RESOLUTION = Resolution(ability_count=6, forgetting_count=2, particle_count=32)


@dataclass(frozen=True)
class TrialBatch:
    """The n-th trial of every word that has at least n trials, as arrays indexed by word.

    `history_indices` are the indices of those trials in `LearnerLog.history`.
    """

    history_indices: IndexArray
    start: FloatArray
    end: FloatArray
    scored: FloatArray
    correct: FloatArray
    typed: FloatArray
    feedback: FloatArray
    timed: FloatArray
    centered_log_seconds: FloatArray
    answer: EncodedAnswer


class LearnerLog:
    """One learner's `history`, arranged into batches for likelihood evaluation."""

    def __init__(self, history: list[IndexedTrial]) -> None:
        self.history = history
        self.scored = np.array(
            [indexed_trial.trial.correct is not None for indexed_trial in history]
        )
        self._timed = np.array(
            [
                bool(indexed_trial.trial.correct and indexed_trial.trial.seconds)
                for indexed_trial in history
            ]
        )
        log_times = np.array(
            [compute_log_seconds(indexed_trial.trial.seconds or 1) for indexed_trial in history]
        )
        log_times -= log_times @ self._timed / max(self._timed.sum(), 1)
        self.mean_error_probability = 0.2
        """`mean_error_probability` is the latest estimate of the mean error probability of correct
        answers. An answer with that error probability is expected to take the mean log response
        time."""

        by_word: dict[int, list[int]] = {}
        for index, indexed_trial in enumerate(history):
            by_word.setdefault(indexed_trial.word_index, []).append(index)
        for indices in by_word.values():
            while indices and not self.scored[indices[-1]]:
                indices.pop()
        by_trial_count = sorted(by_word.values(), key=len, reverse=True)
        self._names = [history[indices[0]].trial.word for indices in by_trial_count if indices]
        self._batches = []
        for repetition in range(len(by_trial_count[0])):
            batch_indices = np.array(
                [indices[repetition] for indices in by_trial_count if repetition < len(indices)]
            )
            trials = [history[index].trial for index in batch_indices]
            answers = [
                encode_card_answer(bool(trial.correct), trial.choice_count) for trial in trials
            ]
            start = np.array([history[index].clock for index in batch_indices])
            columns = (
                self.scored[batch_indices],
                [bool(trial.correct) for trial in trials],
                [not trial.choice_count for trial in trials],
                [trial.feedback for trial in trials],
                self._timed[batch_indices],
                log_times[batch_indices],
            )
            scored, correct, typed, feedback, timed, batch_log_times = np.array(
                columns, np.float32
            )[..., None]
            end = start + [trial.seconds or 0 for trial in trials]
            answer_fields = zip(*(vars(answer).values() for answer in answers), strict=True)
            answer = EncodedAnswer(*map(np.concatenate, answer_fields))
            self._batches.append(
                TrialBatch(
                    batch_indices,
                    start,
                    end,
                    scored,
                    correct,
                    typed,
                    feedback,
                    timed,
                    batch_log_times,
                    answer,
                )
            )

    def compute_log_likelihoods(
        self, model: StudentModel, seed: int
    ) -> tuple[FloatArray, FloatArray, float]:
        """Return the log-likelihoods of each answer and of its time under `model`, and the mean
        error probability of correct answers. `seed` seeds the particle filter.
        """
        counts = np.full((len(self._batches[0].history_indices), 1), COMPETITOR_COUNT)
        memory = MemoryFilter(
            model, counts, np.random.default_rng(seed), COARSE_RESOLUTION, self._names
        )
        levels = compute_stationary_levels(model).astype(np.float32)[:, None]
        answers, times, errors = np.ones((3, len(self.history), memory.group_shape[0]))
        for batch in self._batches:
            words = slice(len(batch.history_indices))
            retention = memory.compute_retention(words, batch.start)
            odds = memory.compute_competitor_odds(words, retention, batch.typed[:, 0] > 0)
            by_level = np.broadcast_to(levels, (len(retention), 3, 1))
            if batch.scored.any():
                likelihood = batch.answer.compute_likelihood(odds, model)
                by_level = levels * np.where(batch.scored[..., None], likelihood, 1)
                answers[batch.history_indices] = memory.update_posterior(
                    words, by_level.sum(axis=1)
                )
                error_probability = compute_error_probability(odds[:, 0], model)
                residual = batch.centered_log_seconds - model.doubt_slowing * (
                    error_probability - self.mean_error_probability
                )
                time_likelihood = np.where(
                    batch.timed, compute_t_density(residual, model.time_noise**2), 1
                )
                times[batch.history_indices] = memory.update_posterior(words, time_likelihood)
                weighted = memory.weights[words] * error_probability
                errors[batch.history_indices] = weighted.reshape(-1, *memory.group_shape).sum(
                    axis=-1
                )
            recalled = batch.correct / (1 + odds[:, 0])
            attention_gain = sample_attention_gain(memory, by_level)
            attention_gain *= np.where(batch.feedback, 1, recalled * model.unaided_gain)
            memory.apply_exposure(
                words,
                batch.end,
                retention,
                np.tile(CARD_DISTRIBUTION, (len(retention), 1)),
                attention_gain,
                recalled,
            )
            memory.resample_particles(np.arange(len(retention)))

        answers, times, errors = answers[self.scored], times[self.scored], errors[self.scored]
        posteriors = _filter_class_posteriors(answers * times, memory.classes.prior, model.drift)
        answer_log_likelihoods = np.log((posteriors * answers).sum(axis=1))
        time_log_likelihoods = (
            np.log((posteriors * answers * times).sum(axis=1)) - answer_log_likelihoods
        )
        mean_error = (
            (posteriors * errors).sum(axis=1) @ self._timed[self.scored] / max(self._timed.sum(), 1)
        )
        return answer_log_likelihoods, time_log_likelihoods, float(mean_error)


def _filter_class_posteriors(evidence: FloatArray, prior: FloatArray, drift: float) -> FloatArray:
    """Return the class posterior before each `evidence` row, mixing in `prior` at `drift`."""
    probabilities, posterior, drift_term = np.empty_like(evidence), prior, drift * prior
    for index, likelihood in enumerate(evidence):
        probabilities[index] = posterior
        posterior = posterior * likelihood * ((1 - drift) / (posterior @ likelihood)) + drift_term
    return probabilities
