"""The teacher's actions and their outcomes."""

from dataclasses import dataclass
from typing import Literal, get_args

from teacher.core.exercise_spec import DEFAULT_EXERCISE_TYPE, EXERCISE_SPECS

Form = str  # A `Form` is an exercise type id: a key of `EXERCISE_SPECS`.
CueKind = Literal["chime", "encourage", "pause"]
FORMS: tuple[Form, ...] = tuple(EXERCISE_SPECS)
CUE_KINDS: tuple[CueKind, ...] = get_args(CueKind)

NO_ANSWER = -1
"""The answer value for "I don't know", or for an incorrect typed word."""


@dataclass(frozen=True)
class Teach:
    """Present `word` with `picture`."""

    word: int
    picture: int


@dataclass(frozen=True)
class Ask:
    """A question about `word`, which exactly one of `pictures` depicts.

    If `feedback` is true, the correct answer is revealed afterwards. `form` is the id of an
    `ExerciseSpec`. If the spec has choices, the learner selects one of `pictures`. Otherwise there
    is one picture, and its index is the answer when the word is produced correctly.
    """

    word: int
    pictures: tuple[int, ...]
    feedback: bool = True
    form: Form = DEFAULT_EXERCISE_TYPE

    @property
    def choice_count(self) -> int:
        """The number of options, or 0 if the learner must produce the word."""
        return len(self.pictures) if EXERCISE_SPECS[self.form].has_choices else 0


@dataclass(frozen=True)
class Test:
    """Ask every target word once, without feedback."""

    __test__ = False  # Prevents pytest from collecting `Test` as a test class.


@dataclass(frozen=True)
class Cue:
    """Give a cue of the specified `kind` to restore the learner's attention."""

    kind: CueKind


Action = Teach | Ask | Test | Cue


@dataclass(frozen=True)
class Outcome:
    """The observed result of an action.

    `seconds` is the time from displaying the action to the end of its feedback.
    `response_seconds` is the time from displaying the action to the answer.
    `answers` holds the selected picture for an Ask, and one concept per target word for a Test.
    `engagement` is the camera's estimate from 0 to 1 (at the last question of a Test), or None.
    `gap_seconds` is idle time before the action, during which only forgetting is modelled.
    `seen` is the camera's state at the end of the action, such as "eyes_closed", or None.
    """

    seconds: float
    answers: tuple[int, ...] = ()
    engagement: float | None = None
    response_seconds: float | None = None
    gap_seconds: float = 0.0
    seen: str | None = None
