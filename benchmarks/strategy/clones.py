"""Tests whether `LearnerClone`, a simulated learner fitted to one real learner, predicts that
learner's learning curve better than the pooled curve of all other learners.

Each clone is fitted to the trials of half of the words, and is evaluated on the trials of the other
half. A learning curve is accuracy as a function of the number of earlier trials of a word.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from teacher import Ask, Lesson, Teach
from teacher.core.arrays import FloatArray
from teacher.fitting.trials import IndexedTrial
from teacher.simulation.students.clone import LearnerClone

MAX_CURVE_INDEX = 8
RUN_COUNT = 4


def count_answers(
    schedule: Sequence[IndexedTrial], correct_values: Iterable[bool | None]
) -> FloatArray:
    """Return two rows: the number of answers in `schedule` that `correct_values` marks as correct,
    and the number of all answers. The column index is the number of earlier trials of the word,
    capped at `MAX_CURVE_INDEX`.
    """
    counts, trial_counts = np.zeros((2, MAX_CURVE_INDEX + 1)), Counter[int]()
    for indexed_trial, correct in zip(schedule, correct_values, strict=True):
        if indexed_trial.trial.correct is not None:
            counts[:, min(trial_counts[indexed_trial.word_index], MAX_CURVE_INDEX)] += (
                bool(correct),
                1,
            )
        trial_counts[indexed_trial.word_index] += 1
    return counts


def replay_schedule(
    history: Sequence[IndexedTrial], schedule: Sequence[IndexedTrial], seed: int
) -> list[bool]:
    """Return whether a `LearnerClone` of `history` answers each trial of `schedule` correctly."""
    lesson = Lesson(np.eye(max(indexed_trial.word_index for indexed_trial in schedule) + 1))
    clone, correct_values = LearnerClone(lesson, history, np.random.default_rng(seed)), []
    for indexed_trial in schedule:
        clone.clock, word = indexed_trial.clock, indexed_trial.word_index
        ask = Ask(word, (word,), indexed_trial.trial.feedback, "spell")
        outcome = clone.respond_to_action(
            ask if indexed_trial.trial.is_question else Teach(word, word)
        )
        correct_values.append(outcome.answers == (word,))
    return correct_values


def compute_curve_distance(model: FloatArray, observed: FloatArray) -> float:
    """Return the RMS difference in accuracy between the `count_answers` arrays `model` and
    `observed`, weighted by the answer counts in `observed`.
    """
    model_curve, observed_curve = (
        correct_values / np.maximum(totals, 1) for correct_values, totals in (model, observed)
    )
    return float(np.sqrt(np.average((model_curve - observed_curve) ** 2, weights=observed[1])))


def compute_distances(histories: Sequence[list[IndexedTrial]]) -> FloatArray:
    """Return two rows of RMS errors in predicting the learning curve of each of `histories`: the
    errors of a fitted `LearnerClone`, and the errors of the pooled curve of all other learners.
    """
    all_counts = [
        count_answers(history, (indexed_trial.trial.correct for indexed_trial in history))
        for history in histories
    ]
    population, distances = np.sum(all_counts, axis=0), []
    for history, learner_counts in zip(histories, all_counts, strict=True):
        train_trials, test_trials = (
            [indexed_trial for indexed_trial in history if indexed_trial.word_index % 2 == half]
            for half in (0, 1)
        )
        observed = count_answers(
            test_trials, (indexed_trial.trial.correct for indexed_trial in test_trials)
        )
        clone = np.sum(
            [
                count_answers(test_trials, replay_schedule(train_trials, test_trials, run))
                for run in range(RUN_COUNT)
            ],
            axis=0,
        )
        distances.append(
            (
                compute_curve_distance(clone, observed),
                compute_curve_distance(population - learner_counts, observed),
            )
        )
    return np.array(distances).T


def report_clone_accuracy(title: str, histories: Sequence[list[IndexedTrial]]) -> None:
    """Print `title` and the mean RMS errors that `compute_distances` returns for `histories`."""
    clone_errors, population_errors = compute_distances(histories)
    print(
        f"{title}: RMS error {clone_errors.mean():.3f} for clones, "
        f"{population_errors.mean():.3f} for the population curve; the clone is closer for "
        f"{np.sum(clone_errors < population_errors)} of {len(histories)}"
    )
