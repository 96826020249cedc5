"""The content of a lesson, and validation of actions and outcomes against it."""

from collections.abc import Iterable, Sized
from copy import copy
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from teacher.core.actions import (
    CUE_KINDS,
    NO_ANSWER,
    Action,
    Ask,
    Cue,
    CueKind,
    Form,
    Outcome,
    Teach,
    Test,
)
from teacher.core.arrays import FloatArray
from teacher.core.exercise_spec import DEFAULT_EXERCISE_TYPE, EXERCISE_SPECS
from teacher.core.validation import INTEGER_TYPES, NUMBER_TYPES, check_range

MAX_SECONDS = 1e10
ROW_SUM_TOLERANCE = 0.02
"""Each row of `Lesson.pictures` must sum to 1 within `ROW_SUM_TOLERANCE` (0.02)."""


class Lesson:
    """A matrix of `pictures`, with rows P(concept | picture), where word j means concept j.

    `words` are the target concepts; the others serve as distractors. `pass_mark` is the fraction of
    test answers that must be correct. `test_pictures` are excluded from teaching. `goal` is the
    test's exercise type; `forms` and `cues` are the exercise types and cues that the teacher may
    use. Raises ValueError if any argument is invalid.
    """

    def __init__(
        self,
        pictures: ArrayLike,
        pass_mark: float = 0.9,
        *,
        words: Iterable[int] | None = None,
        test_pictures: Iterable[int] = (),
        goal: Form = DEFAULT_EXERCISE_TYPE,
        forms: Iterable[Form] | None = None,
        cues: Iterable[CueKind] = CUE_KINDS,
    ) -> None:
        self.pictures = _validate_pictures(pictures)
        picture_count, self.concepts = self.pictures.shape
        if not isinstance(pass_mark, NUMBER_TYPES) or not 0 < pass_mark <= 1:
            raise ValueError(f"the pass mark must be above 0 and at most 1, not {pass_mark!r}")
        self.pass_mark = float(pass_mark)
        self.words = _validate_indices(
            range(self.concepts) if words is None else words, self.concepts, "word"
        )
        if not self.words or len(set(self.words)) < len(self.words):
            raise ValueError("words must be non-empty and list each word only once")
        self.needed = max(1, ceil(pass_mark * len(self.words) - 1e-9))
        self.test_pictures = _validate_indices(test_pictures, picture_count, "test picture")
        self.goal = goal
        self.forms = tuple(dict.fromkeys((DEFAULT_EXERCISE_TYPE, goal) if forms is None else forms))
        self.fixed_forms = forms is not None
        self.cues = tuple(cues)
        if not {goal, *self.forms} <= EXERCISE_SPECS.keys():
            raise ValueError(
                f"the goal and the question forms must be among {tuple(EXERCISE_SPECS)}"
            )
        if not set(self.cues) <= set(CUE_KINDS):
            raise ValueError(f"the cues must be among {CUE_KINDS}")
        self.exercise_specs = tuple(EXERCISE_SPECS[exercise_type] for exercise_type in self.forms)
        self.is_free_recall = not EXERCISE_SPECS[goal].has_choices
        """Whether the test has no choices, so that the learner must produce each word."""

        self.teachable = np.ones(picture_count, dtype=bool)
        self.teachable[list(self.test_pictures)] = False
        max_probabilities = self.pictures.max(axis=0, where=self.teachable[:, None], initial=0)
        if missing := [word for word in self.words if max_probabilities[word] == 0]:
            raise ValueError(f"no teachable picture shows word {missing[0]}")
        self._word_indices = {word: word_index for word_index, word in enumerate(self.words)}

    def copy_without_cues(self) -> Self:
        """Return a shallow copy of the lesson that allows no cues."""
        lesson = copy(self)
        lesson.cues = ()
        return lesson

    def get_word_index(self, word: int) -> int:
        """Return the index of `word` in `words`. Raise ValueError if it is absent."""
        if not isinstance(word, INTEGER_TYPES) or word not in self._word_indices:
            raise ValueError(f"word {word!r} is not among this lesson's words")
        return self._word_indices[word]

    def is_passing(self, answers: Iterable[int]) -> bool:
        """Return whether at least `needed` of a test's `answers` are correct."""
        correct_count = sum(
            word == answer for word, answer in zip(self.words, answers, strict=True)
        )
        return correct_count >= self.needed

    def find_correct_picture(self, word: int, pictures: Iterable[int]) -> int:
        """Return the element of `pictures` that depicts `word`. Raise ValueError unless exactly one
        does.
        """
        self.get_word_index(word)
        options = _validate_indices(pictures, len(self.pictures), "picture")
        matches = [picture for picture in options if self.pictures[picture, word] > 0]
        if len(matches) != 1:
            raise ValueError(f"exactly one of the pictures {options} must show word {word}")
        return matches[0]

    def check_action(self, action: Action) -> None:
        """Raise ValueError unless `action` is valid in this lesson."""
        match action:
            case Teach(word, picture):
                self.find_correct_picture(word, (picture,))
            case Ask(word, pictures, _, exercise_type):
                self.find_correct_picture(word, pictures)
                if exercise_type not in EXERCISE_SPECS:
                    raise ValueError(
                        f"Ask.form must be among {tuple(EXERCISE_SPECS)}, not {exercise_type!r}"
                    )
                if (
                    len(set(pictures)) < len(pictures)
                    or (len(pictures) > 1) != EXERCISE_SPECS[exercise_type].has_choices
                ):
                    raise ValueError(
                        f"pictures {pictures} must be distinct: two or more if exercise type "
                        f"{exercise_type!r} has choices, and exactly one otherwise"
                    )
            case Cue(kind) if kind not in CUE_KINDS:
                raise ValueError(f"Cue.kind must be among {CUE_KINDS}, not {kind!r}")
            case Cue() | Test():
                pass
            case _:
                raise ValueError(f"action must be a Teach, Ask, Test or Cue, not {action!r}")

    def check_outcome(self, action: Action, outcome: Outcome) -> None:
        """Raise ValueError unless `action` is valid and `outcome` is a valid result of it."""
        self.check_action(action)
        check_range("seconds", outcome.seconds, 0, MAX_SECONDS)
        check_range("gap_seconds", outcome.gap_seconds, 0, MAX_SECONDS)
        if outcome.response_seconds is not None:
            check_range("response_seconds", outcome.response_seconds, 0, MAX_SECONDS)
        if outcome.engagement is not None:
            check_range("engagement", outcome.engagement, 0, 1)
        if outcome.seen is not None and not isinstance(outcome.seen, str):
            raise ValueError(f"seen must be the name of a state, not {outcome.seen!r}")
        expected_count = (
            len(self.words) if isinstance(action, Test) else int(isinstance(action, Ask))
        )
        if not isinstance(outcome.answers, Sized):
            raise ValueError(f"answers must be a tuple, not {outcome.answers!r}")
        if len(outcome.answers) != expected_count:
            raise ValueError(
                f"{action} takes {expected_count} answer(s), not {len(outcome.answers)}"
            )
        valid_answers = action.pictures if isinstance(action, Ask) else range(self.concepts)
        for answer in outcome.answers:
            if not isinstance(answer, INTEGER_TYPES) or not (
                answer == NO_ANSWER or int(answer) in valid_answers
            ):
                raise ValueError(f"{answer!r} is not a valid answer to {action}")


def _validate_pictures(pictures: ArrayLike) -> FloatArray:
    try:
        matrix = np.array(pictures, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError("pictures must be a table of numbers, a row for each picture") from error
    if matrix.ndim != 2 or matrix.shape[0] < 1 or matrix.shape[1] < 2:
        raise ValueError(
            f"pictures must be a table of pictures by two or more concepts, not {matrix.shape}"
        )
    is_valid_row = (matrix.min(axis=1) >= 0) & (abs(matrix.sum(axis=1) - 1) <= ROW_SUM_TOLERANCE)
    if not is_valid_row.all():
        raise ValueError(
            f"picture {is_valid_row.argmin()} must hold probabilities: none negative, summing to 1"
        )
    matrix.flags.writeable = False
    return matrix


def _validate_indices(values: Iterable[int], limit: int, name: str) -> tuple[int, ...]:
    indices = tuple(values)
    for value in indices:
        if not isinstance(value, INTEGER_TYPES) or not 0 <= value < limit:
            raise ValueError(f"{name} {value!r} does not exist: valid indices are 0 to {limit - 1}")
    return tuple(map(int, indices))
