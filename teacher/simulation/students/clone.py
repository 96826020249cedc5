"""A simulated learner that imitates one real learner by nearest-neighbour lookup in their log."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from statistics import median

import numpy as np

from keenly_common.errors import UserError
from teacher.core.actions import NO_ANSWER, Action, Ask, Cue, Outcome, Teach, Test
from teacher.core.arrays import FloatArray, normalize_weights, sample_index
from teacher.core.lesson import Lesson
from teacher.core.student_model import StudentModel
from teacher.fitting.trials import IndexedTrial

NEIGHBOUR_COUNT = 20
CUE_SECONDS = {"chime": 1.5, "encourage": 3.0, "pause": 14.0}
MAX_TRIAL_SECONDS = 60.0
"""An interval between trials that exceeds `MAX_TRIAL_SECONDS` is treated as a break, not as the
duration of a trial."""


@dataclass
class _WordHistory:
    """The exposure and answer history of one word."""

    exposure_count: int = 0
    streak: int = 0
    missed: bool = False
    last_time: float = 0.0

    def get_features(self, now: float) -> tuple[float, ...]:
        """Return the feature vector at time `now`, scaled for Euclidean distance."""
        lag = log1p(max(now - self.last_time, 0)) if self.exposure_count else 0.0
        return 2 * log1p(self.exposure_count), 2 * log1p(self.streak), 2 * self.missed, 0.7 * lag

    def record_trial(self, now: float, is_exposure: bool, recalled: bool | None) -> None:
        """Record a trial that ended at `now`. `recalled` is None if there was no answer."""
        self.exposure_count += is_exposure
        if recalled is not None:
            self.streak, self.missed = (self.streak + 1) * recalled, not recalled
        if is_exposure or recalled:
            self.last_time = now


class LearnerClone:
    """A simulated learner that imitates the real learner whose logged trials are `history`, as
    returned by `build_histories`. It produces no camera readings, and cues only advance its clock.

    Raises UserError if `history` has no scored answer.
    """

    def __init__(
        self, lesson: Lesson, history: Sequence[IndexedTrial], rng: np.random.Generator
    ) -> None:
        self.lesson, self.rng, self.clock = lesson, rng, 0.0
        self._word_histories = {word: _WordHistory() for word in lesson.words}
        features, answers, teach_seconds = [], [], []
        word_histories: dict[int, _WordHistory] = {}
        for indexed_trial, duration in zip(history, _compute_trial_durations(history), strict=True):
            trial = indexed_trial.trial
            word_history = word_histories.setdefault(indexed_trial.word_index, _WordHistory())
            if not trial.is_question:
                teach_seconds.append(duration)
            elif trial.correct is not None:
                features.append(word_history.get_features(indexed_trial.clock))
                guess_probability = 1 / trial.choice_count if trial.choice_count else 0.0
                answers.append(
                    (
                        trial.correct,
                        guess_probability,
                        min(trial.seconds or duration, duration),
                        duration,
                    )
                )
            word_history.record_trial(indexed_trial.clock + duration, trial.feedback, trial.correct)
        if not answers:
            raise UserError("a clone needs a learner who has answered at least one question")
        self._features = np.array(features)
        self._correct, self._guess_probabilities, self._response_seconds, self._seconds = np.array(
            answers
        ).T
        self._teach_seconds = teach_seconds or [StudentModel().teach_seconds]
        self._has_unseen_questions = bool((self._features[:, 0] == 0).any())

    def compute_knowledge(self, delay_seconds: float = 0.0) -> FloatArray:
        """Return each word's probability of a correct answer after `delay_seconds`."""
        recalls = [
            self._estimate_recall(word, self.clock + delay_seconds)[0] for word in self.lesson.words
        ]
        guess_probability = 1 / self.lesson.concepts
        return np.array(
            [guess_probability + (1 - guess_probability) * recall for recall in recalls]
        )

    def respond_to_action(self, action: Action) -> Outcome:
        """Perform `action`, advance `clock`, and return the outcome."""
        start = self.clock
        answers: tuple[int, ...] = ()
        response_seconds = None
        match action:
            case Teach(word, _):
                self.clock += self._teach_seconds[self.rng.integers(len(self._teach_seconds))]
                self._word_histories[word].record_trial(self.clock, is_exposure=True, recalled=None)
            case Ask(word, pictures, feedback):
                recalled, response_seconds = self._attempt_recall(word, feedback)
                guess = int(self.rng.choice(pictures)) if action.choice_count else NO_ANSWER
                answers = (self.lesson.find_correct_picture(word, pictures) if recalled else guess,)
            case Test():
                answers = tuple(map(self._answer_test_item, self.lesson.words))
            case Cue(kind):
                self.clock += CUE_SECONDS[kind]
        return Outcome(float(self.clock - start), answers, None, response_seconds)

    def _answer_test_item(self, word: int) -> int:
        if self._attempt_recall(word, feedback=False)[0]:
            return word
        return (
            NO_ANSWER
            if self.lesson.is_free_recall
            else int(self.rng.integers(self.lesson.concepts))
        )

    def _attempt_recall(self, word: int, feedback: bool) -> tuple[bool, float]:
        """Sample whether `word` is recalled, and advance `clock`. Return the result, and the
        response time in seconds of a similar logged answer with the same correctness.
        """
        recall, weights = self._estimate_recall(word, self.clock)
        recalled = bool(self.rng.random() < recall)
        neighbour_index = sample_index(
            weights * np.where(self._correct == recalled, 1, 1e-6), self.rng
        )
        self.clock += float(
            (self._seconds if feedback else self._response_seconds)[neighbour_index]
        )
        self._word_histories[word].record_trial(self.clock, feedback, recalled)
        return recalled, float(self._response_seconds[neighbour_index])

    def _estimate_recall(self, word: int, now: float) -> tuple[float, FloatArray]:
        """Return the probability of recalling `word` at time `now`, and the weight of each logged
        answer. The probability is the guess-corrected accuracy of the `NEIGHBOUR_COUNT` most
        similar logged answers.
        """
        word_history = self._word_histories[word]
        distances = np.square(self._features - word_history.get_features(now)).sum(axis=1)
        nearest = min(NEIGHBOUR_COUNT, len(distances)) - 1
        weights = normalize_weights(1.0 * (distances <= np.partition(distances, nearest)[nearest]))
        if not word_history.exposure_count and not self._has_unseen_questions:
            return 0.0, weights
        guess_probability = weights @ self._guess_probabilities
        return max(
            0.0, float((weights @ self._correct - guess_probability) / (1 - guess_probability))
        ), weights


def _compute_trial_durations(history: Sequence[IndexedTrial]) -> list[float]:
    """Return the duration of each trial in `history`: the seconds until the next trial starts. The
    median duration replaces any interval that is not positive or exceeds `MAX_TRIAL_SECONDS`.
    """
    clocks = [indexed_trial.clock for indexed_trial in history]
    gaps = [after - now for now, after in zip(clocks, [*clocks[1:], np.inf], strict=False)]
    median_seconds = median(
        [gap for gap in gaps if 0 < gap <= MAX_TRIAL_SECONDS] or [StudentModel().right_seconds]
    )
    return [gap if 0 < gap <= MAX_TRIAL_SECONDS else median_seconds for gap in gaps]
