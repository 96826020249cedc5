"""Multiple choice: the learner selects the picture for a written or spoken word."""

from desktop.session.protocols import ExerciseLogic
from desktop.session.questions import GradedAnswer, PresentedQuestion
from resources import Snapshot


class ChoiceLogic(ExerciseLogic):
    def build_question(self, candidate: PresentedQuestion) -> PresentedQuestion:
        """Return `candidate` unchanged: each of its pictures is a choice."""
        return candidate

    def grade_response(
        self, question: PresentedQuestion, snapshot: Snapshot, response: int | str
    ) -> GradedAnswer | None:
        """Grade the choice with index `response`, or return None if there is no such choice."""
        if isinstance(response, int) and 0 <= response < len(question.values):
            return GradedAnswer(
                response == question.correct_index,
                question.values[response],
                selected_index=response,
            )
        return None

    def simulate_response(self, question: PresentedQuestion, snapshot: Snapshot, value: int) -> int:
        """Return the index of the choice whose answer value is `value`."""
        return question.values.index(value)


LOGIC = ChoiceLogic()
