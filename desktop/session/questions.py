"""A question as presented in practice or in a test, and its graded answer."""

from dataclasses import dataclass
from typing import Self

from resources import ChoiceQuestion, Snapshot
from teacher import Ask, Form
from teacher.core.exercise_spec import EXERCISE_SPECS, ExerciseSpec


@dataclass(frozen=True)
class GradedAnswer:
    """A graded response. `value` is a picture index in practice and a concept index in a test."""

    is_correct: bool = False
    value: int | None = None
    selected_index: int | None = None
    typed_text: str | None = None


@dataclass(frozen=True)
class PresentedQuestion:
    """A question. Selecting `ask.pictures[i]` gives the answer value `values[i]`."""

    ask: Ask
    values: tuple[int, ...]
    correct_index: int
    is_test: bool
    # If a fallback exercise type is presented, `replaced_type` is the type that the teacher
    # requested. Otherwise it is None.
    replaced_type: str | None = None

    @property
    def spec(self) -> ExerciseSpec:
        """The exercise type that is presented."""
        return EXERCISE_SPECS[self.ask.form]

    @classmethod
    def from_ask(cls, snapshot: Snapshot, ask: Ask) -> Self:
        """Create the practice question for the action `ask` on the words of `snapshot`."""
        shows_word = [
            ask.word in snapshot.concept_probabilities[picture] for picture in ask.pictures
        ]
        return cls(ask, ask.pictures, shows_word.index(True), is_test=False)

    @classmethod
    def from_test_question(cls, question: ChoiceQuestion, exercise_type: Form) -> Self:
        """Create a question of `exercise_type`, without feedback, from the test item `question`."""
        ask = Ask(question.word, question.pictures, feedback=False, form=exercise_type)
        return cls(ask, question.concepts, question.correct_index, is_test=True)
