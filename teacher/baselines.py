"""Baseline teachers, for comparison with `Teacher` in simulations and studies."""

from typing import Protocol

import numpy as np

from teacher.core.actions import Action, Ask, Outcome, Teach, Test
from teacher.core.arrays import sample_index
from teacher.core.lesson import Lesson
from teacher.policy.stimulus_selection import StimulusSelector


class TeacherProtocol(Protocol):
    """The interface of every teacher, including plugins."""

    def choose(self) -> Action:
        """Return the next action."""
        ...

    def observe(self, action: Action, outcome: Outcome) -> None:
        """Update the teacher's state with the `outcome` of `action`."""
        ...


class HeuristicTeacher:
    """Whitehill and Movellan's baseline, which teaches random words and gives a test after every
    `rounds_per_word * len(lesson.words)` steps.
    """

    def __init__(self, lesson: Lesson, seed: int = 0, rounds_per_word: int = 6) -> None:
        self.lesson, self._seed = lesson, seed
        self._test_interval, self._step_count = rounds_per_word * len(lesson.words), 0

    def choose(self) -> Action:
        """Return a test if one is due, or else a random word with a picture sampled by P(c | y)."""
        if self._step_count % (self._test_interval + 1) == self._test_interval:
            return Test()
        rng = np.random.default_rng([self._seed, self._step_count])
        word = self.lesson.words[rng.integers(len(self.lesson.words))]
        return Teach(word, sample_index(self.lesson.pictures[:, word] * self.lesson.teachable, rng))

    def observe(self, action: Action, outcome: Outcome) -> None:
        """Count the step. Raise ValueError if `action` or `outcome` is invalid."""
        self.lesson.check_outcome(action, outcome)
        self._step_count += 1


class FlashcardTeacher:
    """The Leitner system: present each card `exposure_count` times, ask until each has advanced
    through `box_count` boxes, then test.

    A correct answer moves a card up one box, and an incorrect one resets it to the first.
    """

    def __init__(
        self,
        lesson: Lesson,
        seed: int = 0,
        exposure_count: int = 2,
        box_count: int = 2,
        choice_count: int = 4,
    ) -> None:
        self.lesson, self._seed = lesson, seed
        self._exposure_count = exposure_count
        self._box_count = box_count
        self._choice_count = choice_count
        self._selector = StimulusSelector(lesson, np.random.default_rng(seed))
        self._box_indices = np.full(len(lesson.words), -exposure_count)
        """`_box_indices` holds each card's Leitner box. A negative value -n means that n exposures
        remain before the card is asked."""
        self._last_step = np.full(len(lesson.words), -1)
        self._picture_history: list[list[int]] = [[] for _ in lesson.words]
        self._step_count = 0

    def choose(self) -> Action:
        """Return a `Teach` or `Ask` for the least recently shown card that has not completed its
        boxes, or a `Test` if every card has.
        """
        (pending,) = np.nonzero(
            self._box_indices < (0 if self._box_indices.min() < 0 else self._box_count)
        )
        if not len(pending):
            return Test()
        word_index = int(pending[self._last_step[pending].argmin()])
        selector = self._selector
        picture_history = self._picture_history[word_index]
        exercise_type = self.lesson.goal
        uniform_confusion = np.zeros(selector.confusable_count + 1)
        if self._box_indices[word_index] < 0 or (
            selector.max_choice_counts[word_index] == 1 and not self.lesson.is_free_recall
        ):
            return selector.select_teach_action(word_index, uniform_confusion, picture_history)
        rng = np.random.default_rng([self._seed, self._step_count])
        return selector.select_question(
            word_index, exercise_type, self._choice_count, uniform_confusion, picture_history, rng
        )

    def observe(self, action: Action, outcome: Outcome) -> None:
        """Update the Leitner box of each word in `action` according to `outcome`. Raise ValueError
        if either is invalid.
        """
        self.lesson.check_outcome(action, outcome)
        self._step_count += 1
        match action:
            case Teach(word, picture):
                self._move_card(word, picture, is_correct=True)
            case Ask(word, pictures):
                picture = self.lesson.find_correct_picture(word, pictures)
                self._move_card(word, picture, is_correct=outcome.answers[0] == picture)
            case Test():
                self._box_indices[
                    np.not_equal(outcome.answers, self.lesson.words)
                ] = -self._exposure_count

    def _move_card(self, word: int, picture: int, is_correct: bool) -> None:
        word_index = self.lesson.get_word_index(word)
        self._box_indices[word_index] = self._box_indices[word_index] + 1 if is_correct else 0
        self._last_step[word_index] = self._step_count
        self._picture_history[word_index].append(picture)
