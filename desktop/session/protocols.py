"""The interface between the runner and the exercise packages, which are in a higher layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from desktop.session.questions import GradedAnswer, PresentedQuestion
    from resources import Snapshot

# A `Response` is the index of the selected choice, the typed text, or None for "I don't know".
type Response = int | str | None


class ExerciseLogic(Protocol):
    """Builds and grades the questions of an exercise type. It is stateless and uses no Qt."""

    def build_question(self, candidate: PresentedQuestion) -> PresentedQuestion:
        """Return the question to present, given the word and pictures selected in `candidate`."""

    def grade_response(
        self, question: PresentedQuestion, snapshot: Snapshot, response: int | str
    ) -> GradedAnswer | None:
        """Grade `response` to `question`, or return None if it is invalid and must be ignored."""

    def simulate_response(
        self, question: PresentedQuestion, snapshot: Snapshot, value: int
    ) -> Response:
        """Return the response that is graded as `value`, one of `question.values`."""


# An `ExerciseLoader` maps an exercise type's id to its `ExerciseLogic`.
type ExerciseLoader = Callable[[str], ExerciseLogic]


@dataclass(frozen=True)
class Capabilities:
    """The device state that determines which exercise types can be presented."""

    has_voice: bool = False
    is_muted: bool = False
