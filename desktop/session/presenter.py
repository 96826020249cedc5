"""Builds view states by resolving the teacher's indices to words and pictures."""

from desktop.session.choices import get_displayed_choices
from desktop.session.questions import PresentedQuestion
from desktop.session.state import SessionState
from desktop.session.view_states import (
    LessonWord,
    QuestionState,
    ResultState,
    Score,
    TeachState,
    TestStartState,
)
from teacher import Teach

# If a session reaches its time limit, an introduced word is reported as learned if the probability
# that it is known is at least `MIN_LEARNED_PROBABILITY`.
MIN_LEARNED_PROBABILITY = 0.8


class Presenter:
    """Creates the view states of one session, with translations in `language`."""

    def __init__(self, state: SessionState, language: str) -> None:
        self._state = state
        snapshot = self._snapshot = state.snapshot
        shows_translations = state.config.translations and not state.config.test_only_phase
        self.words = tuple(
            LessonWord(
                entry,
                snapshot.pictures[snapshot.find_clearest_picture(index)],
                entry.get_meaning(language) if shows_translations else "",
            )
            for index, entry in enumerate(snapshot.entries[: snapshot.word_count])
        )

    def create_teach_state(self, teach: Teach) -> TeachState:
        """Return the view state for the action `teach`."""
        is_new = teach.word not in self._state.introduced_words
        picture = self._snapshot.pictures[teach.picture]
        return TeachState(
            self.words[teach.word], picture, is_new, is_new and self._state.config.allow_skip_known
        )

    def create_question_state(self, question: PresentedQuestion) -> QuestionState:
        """Return the view state for `question`."""
        return QuestionState(
            self.words[question.ask.word],
            question.ask.form,
            get_displayed_choices(
                self._snapshot, question.ask, allow_translation=self._state.config.translations
            ),
            number=len(self._state.test_events) + 1 if question.is_test else 0,
            question_count=len(self.words) if question.is_test else 0,
            is_check=self._state.word_to_verify is not None,
        )

    def create_test_start_state(self) -> TestStartState:
        """Return the notice that precedes a test."""
        required_count = None if self._state.config.test_only_phase else self._state.lesson.needed
        return TestStartState(len(self.words), required_count)

    def compute_score(self) -> Score:
        """Return the score of the last completed test."""
        state, results = self._state, self._state.test_results
        missed = tuple(self.words[word] for word, is_correct in results.items() if not is_correct)
        correct_count = len(results) - len(missed)
        return Score(correct_count, len(results), state.lesson.needed, missed, state.written_count)

    def create_result_state(self) -> ResultState:
        """Return the final view state, with the words divided into learned and unlearned."""
        state = self._state
        if state.final_outcome == "tested":
            return ResultState("tested", (), (), state.seconds, None)
        knowledge = state.teacher.summary().knowledge
        is_learned = [
            state.test_results[word]
            if state.has_passed
            else word in state.introduced_words and probability >= MIN_LEARNED_PROBABILITY
            for word, probability in enumerate(knowledge)
        ]
        return ResultState(
            "passed" if state.has_passed else "time_up",
            learned_words=tuple(word for index, word in enumerate(self.words) if is_learned[index]),
            unlearned_words=tuple(
                word for index, word in enumerate(self.words) if not is_learned[index]
            ),
            seconds=state.seconds,
            score=self.compute_score() if state.has_passed else None,
        )
