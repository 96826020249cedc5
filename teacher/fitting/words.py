"""Estimates each word's population-level ease from the model's residuals."""

from collections import Counter
from functools import partial

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.core.parallel import map_parallel
from teacher.core.student_model import MAX_EASE, MAX_WORD_EASE_COUNT, StudentModel
from teacher.fitting.likelihood import LearnerLog

MIN_LEARNERS = 5
"""A word's ease is fitted only if at least `MIN_LEARNERS` (5) learners answered it. With fewer, the
estimate would mostly reflect, and disclose, their individual performance."""
PRIOR_PRECISION = 4.0
"""`PRIOR_PRECISION` is the inverse variance of the Gaussian prior on a word's population mean
ease."""
ITERATION_COUNT = 6


def fit_word_ease(logs: list[LearnerLog], model: StudentModel) -> StudentModel:
    """Return `model` with the word eases that minimise the penalised residuals of `logs`."""
    learner_counts = Counter(
        word for log in logs for word in dict.fromkeys(_list_scored_words(log))
    )
    common = learner_counts.most_common(MAX_WORD_EASE_COUNT)
    ease = {word: 0.0 for word, count in common if count >= MIN_LEARNERS}
    for seed in range(ITERATION_COUNT if ease else 0):
        sums = {word: np.array([-PRIOR_PRECISION * ease[word], PRIOR_PRECISION]) for word in ease}
        for log, errors in zip(
            logs, map_parallel(partial(_compute_residuals, model, seed), logs), strict=True
        ):
            for word, error in zip(_list_scored_words(log), errors, strict=True):
                if word in sums:
                    sums[word] += error
        ease = {
            word: round(float(np.clip(ease[word] + gradient / curvature, -MAX_EASE, MAX_EASE)), 3)
            for word, (gradient, curvature) in sorted(sums.items())
        }
        model = model.with_ease(ease)
    return model


def _list_scored_words(log: LearnerLog) -> list[str]:
    return [
        indexed_trial.trial.word
        for indexed_trial in log.history
        if indexed_trial.trial.correct is not None
    ]


def _compute_residuals(model: StudentModel, seed: int, log: LearnerLog) -> FloatArray:
    """Return the residual and its variance for each scored answer in `log`."""
    probabilities = np.exp(log.compute_log_likelihoods(model, seed)[0])
    signs = np.array([1 if indexed_trial.trial.correct else -1 for indexed_trial in log.history])[
        log.scored
    ]
    return np.column_stack([signs * (1 - probabilities), probabilities * (1 - probabilities)])
