"""Immutable view states, which the runner produces and the window or a script displays."""

from dataclasses import dataclass
from typing import Literal

from resources import Entry, Picture
from teacher import CueKind, Form, Reason
from teacher.belief.cues import CuePair
from teacher.core.exercise_spec import EXERCISE_SPECS, ExerciseSpec


@dataclass(frozen=True)
class LessonWord:
    """A word with its least ambiguous picture. `translation` is empty if translations are off."""

    entry: Entry
    picture: Picture
    translation: str


@dataclass(frozen=True)
class TeachState:
    """Presents `word` with `picture`. `can_report_known` enables "I know this already"."""

    word: LessonWord
    picture: Picture
    is_new: bool
    can_report_known: bool


@dataclass(frozen=True)
class QuestionState:
    """A question about `word`. `is_check` is true if it verifies a word reported as known.

    In a test, `number` is the question's 1-based index and `question_count` is the total. Both are
    0 outside a test.
    """

    word: LessonWord
    exercise_type: Form
    pictures: tuple[Picture, ...]
    number: int = 0
    question_count: int = 0
    is_check: bool = False

    @property
    def spec(self) -> ExerciseSpec:
        """The properties of the exercise type."""
        return EXERCISE_SPECS[self.exercise_type]


@dataclass(frozen=True)
class FeedbackState:
    """The feedback for an answered question.

    `correct_index` and `selected_index` are indices into `question.pictures`.
    """

    question: QuestionState
    is_correct: bool
    correct_index: int
    selected_index: int | None
    typed_text: str | None


@dataclass(frozen=True)
class CueState:
    """An attention cue. `is_audible` is false while sound is muted."""

    kind: CueKind
    is_audible: bool


@dataclass(frozen=True)
class TestStartState:
    """The notice before a test. `required_count` is None if the test has no pass mark."""

    __test__ = False  # Stops pytest from collecting this class.

    question_count: int
    required_count: int | None


@dataclass(frozen=True)
class Score:
    """A test's score. `written_count` is the number of listening questions presented as text."""

    correct_count: int
    question_count: int
    required_count: int
    missed_words: tuple[LessonWord, ...]
    written_count: int = 0


@dataclass(frozen=True)
class FailedTestState:
    """The notice after a failed test, after which the lesson continues."""

    score: Score


@dataclass(frozen=True)
class ResultState:
    """The end of a session. `score` is None unless the test was passed.

    A study's test-only session has the outcome "tested", with no words and no score.
    """

    outcome: Literal["passed", "time_up", "tested"]
    learned_words: tuple[LessonWord, ...]
    unlearned_words: tuple[LessonWord, ...]
    seconds: float
    score: Score | None


type ViewState = (
    TeachState
    | QuestionState
    | FeedbackState
    | CueState
    | TestStartState
    | FailedTestState
    | ResultState
)


@dataclass(frozen=True)
class BeliefPanelState:
    """The teacher's estimates, and its `reason` for the current action.

    `best_cue` is the most effective cue for this learner, or None without sufficient evidence.
    """

    words: tuple[tuple[LessonWord, float], ...]
    attention: float
    pass_probability: float
    reason: Reason | None
    best_cue: CuePair | None
