"""Typed recall: the learner types the word for one picture."""

from dataclasses import replace

from desktop.session.protocols import ExerciseLogic
from desktop.session.questions import GradedAnswer, PresentedQuestion
from resources import Snapshot

MAX_ANSWER_LENGTH = 500


class TypedLogic(ExerciseLogic):
    def build_question(self, candidate: PresentedQuestion) -> PresentedQuestion:
        """Return a copy of `candidate` in which all pictures except the correct one are removed."""
        index = candidate.correct_index
        ask = replace(candidate.ask, pictures=(candidate.ask.pictures[index],))
        return replace(candidate, ask=ask, values=(candidate.values[index],), correct_index=0)

    def grade_response(
        self, question: PresentedQuestion, snapshot: Snapshot, response: int | str
    ) -> GradedAnswer | None:
        """Grade the text `response`, or return None if it is blank or is not text."""
        if not isinstance(response, str) or not response.strip():
            return None
        text = response[:MAX_ANSWER_LENGTH]
        concept = snapshot.find_typed_concept(question.ask.word, text)
        if concept == question.ask.word:
            return GradedAnswer(True, question.values[question.correct_index], typed_text=text)
        return GradedAnswer(False, concept if question.is_test else None, typed_text=text)

    def simulate_response(self, question: PresentedQuestion, snapshot: Snapshot, value: int) -> str:
        """Return the correct spelling of the word in `question`. `value` is ignored, because a
        typed question has no distractors.
        """
        return snapshot.entries[question.ask.word].word


LOGIC = TypedLogic()
