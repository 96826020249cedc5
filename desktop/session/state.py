"""The state of a session. It is a function of the event log, so resuming replays the log."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal, Self, cast
from urllib.parse import quote

from desktop.session.choices import unify_choice_kinds
from desktop.session.config import BUILTIN_TEACHER, SessionConfig
from desktop.session.preferences import PreferenceTracker
from desktop.session.strategy_monitor import StrategyMonitor, is_choice_exercise
from desktop.storage.repositories import events, reviews, sessions
from desktop.storage.repositories.events import AttentionReading, Event
from desktop.storage.repositories.session_summaries import get_replaced_seconds
from desktop.storage.repositories.sessions import LearnerEstimate, Session
from desktop.storage.store import Store
from perception import State
from resources import ChoiceQuestion, Snapshot
from teacher import (
    CUE_KINDS,
    NO_ANSWER,
    Action,
    Ask,
    Cue,
    CueKind,
    Outcome,
    Policy,
    Reason,
    StudentModel,
    Teach,
    Teacher,
    Test,
)
from teacher.baselines import TeacherProtocol
from teacher.registry import TEACHER_REGISTRY

# Outside a study, a break of at least `TIME_LIMIT_RESET_GAP_SECONDS` resets the elapsed time that
# counts towards the session's time limit.
TIME_LIMIT_RESET_GAP_SECONDS = 30 * 60
# If a fallback exercise type was shown, `Event.detail[REQUESTED_EXERCISE_KEY]` is the type that the
# teacher requested.
REQUESTED_EXERCISE_KEY = "in_place_of"


def format_word_key(snapshot: Snapshot, word_index: int) -> str:
    """Return the id used in exports for word `word_index` of `snapshot`.

    It is percent-encoded, because pyBKT requires ASCII skill names without brackets.
    """
    return quote(f"{snapshot.course_id}/{snapshot.entries[word_index].id}")


class SessionState:
    """A session's teachers, and the state derived from its events.

    `teacher` maintains the belief about the learner, and `acting_teacher` selects the actions. They
    are the same object, unless a study uses a teacher that has no belief model.
    """

    def __init__(self, store: Store, session: Session, prior: LearnerEstimate) -> None:
        self.session = session
        self.snapshot = Snapshot.from_dict(sessions.load_document(store, session.snapshot))
        self.config = config = (
            _load_document(store, session.terms, SessionConfig.from_dict) or SessionConfig()
        )
        cues = config.cues if isinstance(config.cues, tuple) else CUE_KINDS if session.cues else ()
        self.lesson = self.snapshot.create_lesson(
            session.pass_mark, goal=session.goal, forms=config.forms, cues=cues
        )
        recall = {
            word_index: prior.recall[entry_ids[0]]
            for word_index, entry_ids in enumerate(self.snapshot.entry_ids)
            if entry_ids[0] in prior.recall
        }
        self.teacher, self.acting_teacher = self._create_teachers(store, prior, recall)
        self.preference_tracker = PreferenceTracker(
            self.teacher, bool(session.preferences_enabled) and self.acting_teacher is self.teacher
        )
        self.strategy_monitor = StrategyMonitor(session, self.lesson)
        # `scheduled_words` holds the indices of the words that have a review card. The first answer
        # to each in this session is stored as a review rating.
        self.scheduled_words = {
            word_index
            for word_index, entry_ids in enumerate(self.snapshot.entry_ids)
            if self.counts_as_review
            and reviews.load_cards(store, session.learner, session.course, entry_ids)
        }
        self.introduced_words = set(recall) | self.scheduled_words
        self.asked_words: set[int] = set()
        self.reported_known: dict[int, bool | None] = {}
        self.last_event: Event | None = None
        self.last_action: Event | None = None
        self.step = 1
        self.seconds = self._seconds_since_break = 0.0
        self._earlier_seconds = get_replaced_seconds(store, session) if session.study else 0.0
        # `test_events` holds the answers of the test in progress. `test_results` maps each word
        # index to whether it was answered correctly in the last completed test.
        self.test_events: list[Event] = []
        self.test_results: dict[int, bool] = {}
        # `written_count` is the number of listening questions in the last completed test that were
        # presented as text instead.
        self.written_count = 0
        self._unobserved_seconds = 0.0

    def _create_teachers(
        self, store: Store, prior: LearnerEstimate, recall: Mapping[int, float]
    ) -> tuple[Teacher, TeacherProtocol]:
        session = self.session
        model = _load_document(store, session.model, StudentModel.from_dict)
        options: dict[str, Any] = {
            "policy": _load_document(store, session.policy, Policy.from_dict),
            "student": prior.student,
            "recall": recall,
            "learn_cues": self.config.cue_learning,
            "names": [
                format_word_key(self.snapshot, word_index) for word_index in self.lesson.words
            ],
        }
        builtin_teacher = Teacher(self.lesson, session.seed, model=model, **options)
        if session.teacher == BUILTIN_TEACHER:
            return builtin_teacher, builtin_teacher
        from desktop.session.teacher_plugins import create_teacher

        options = options if session.teacher in TEACHER_REGISTRY else {}
        options |= self.config.teacher_options
        study_teacher = create_teacher(session.teacher, self.lesson, session.seed, model, options)
        belief_teacher = study_teacher if isinstance(study_teacher, Teacher) else builtin_teacher
        return belief_teacher, study_teacher

    @classmethod
    def from_log(cls, store: Store, session: Session) -> Self:
        """Rebuild the state of `session` by applying its events from `store`."""
        prior = sessions.load_estimate(store, session, "start") or LearnerEstimate(None, {})
        state = cls(store, session, prior)
        for event, reading in events.load_events(store, session):
            state.apply_event(event, reading)
        return state

    @property
    def has_passed(self) -> bool:
        return sum(self.test_results.values()) >= self.lesson.needed

    @property
    def final_outcome(self) -> Literal["passed", "tested"] | None:
        """The outcome if the session is complete, otherwise None."""
        if self.config.test_only_phase:
            return "tested" if self.test_results else None
        return "passed" if self.has_passed else None

    @property
    def counts_as_review(self) -> bool:
        return self.config.daily_review and not self.config.test_only_phase

    @property
    def word_to_verify(self) -> int | None:
        """The index of a word that the learner reported as known and has not yet been asked."""
        return next(
            (word_index for word_index, known in self.reported_known.items() if known is None), None
        )

    def is_out_of_time(self, gap_seconds: float) -> bool:
        """Return whether the time limit is reached, given a current break of `gap_seconds`.

        Return False during a test, and while a word that the learner reported as known awaits its
        check question.
        """
        if self.test_events or self.config.test_only_phase or self.word_to_verify is not None:
            return False
        if self.session.study:
            return self._earlier_seconds + self.seconds >= self.session.time_limit
        return (
            gap_seconds < TIME_LIMIT_RESET_GAP_SECONDS
            and self._seconds_since_break >= self.session.time_limit
        )

    def choose_next_action(self) -> tuple[Action, Reason | None]:
        """Return the next action and the teacher's reason for it. The reason is None if the action
        comes from a teacher that has no belief model.
        """
        if self.test_events or self.config.test_only_phase:
            return Test(), Reason.READY
        if self.word_to_verify is None and self.acting_teacher is not self.teacher:
            return self.acting_teacher.choose(), None
        action, reason = self._choose_builtin_action()
        if isinstance(action, Ask):
            rng = random.Random(f"{self.session.seed} {self.step}")
            action = unify_choice_kinds(self.snapshot, action, rng)
        return action, reason

    def _choose_builtin_action(self) -> tuple[Action, Reason]:
        if self.word_to_verify is not None:
            return self.teacher.create_check_question(self.word_to_verify), Reason.UNSURE
        action = self.teacher.choose()
        if (
            isinstance(action, Teach | Ask)
            and action.word in self.scheduled_words - self.asked_words
        ):
            return self._create_review_question(action), Reason.UNSURE
        return action, self.teacher.get_reason()

    def _create_review_question(self, action: Teach | Ask) -> Ask:
        """Return a question about the word of `action` whose answer can be stored as a review
        rating.

        `action` itself may be unsuitable: an answer given just after teaching, or to a two-choice
        question, does not measure long-term memory.
        """
        if isinstance(action, Ask) and not is_choice_exercise(action.form):
            return action
        check_question = self.teacher.create_check_question(action.word)
        if isinstance(action, Teach) or check_question.form in self.lesson.forms:
            return check_question
        # The exercise type of `check_question` is not in `lesson.forms`, which a study can
        # restrict, so use the exercise type of `action`.
        is_choice = is_choice_exercise(check_question.form)
        return replace(check_question, form=action.form) if is_choice else action

    def get_test_question(self) -> ChoiceQuestion:
        """Return the next test question.

        The random seed is derived from `session.seed` and `step`, so a resumed session produces the
        same question.
        """
        seed = f"{self.session.seed} {self.step}"
        words = random.Random(seed).sample(self.lesson.words, len(self.lesson.words))
        word_index = words[len(self.test_events)]
        return self.snapshot.create_test_question(word_index, random.Random(f"{seed} {word_index}"))

    def get_estimate(self) -> LearnerEstimate:
        """Return the learner's estimated traits and each introduced word's recall probability."""
        knowledge = self.teacher.summary().knowledge
        recall = {
            self.snapshot.entry_ids[word_index][0]: knowledge[word_index]
            for word_index in sorted(self.introduced_words)
        }
        return LearnerEstimate(self.teacher.student(), recall)

    def apply_event(self, event: Event, reading: AttentionReading | None) -> None:
        """Update the state with the committed `event` and its attention `reading`."""
        self.preference_tracker.apply_event(event)
        self.strategy_monitor.apply_event(event, self.get_test_question)
        self.last_event = event
        if event.kind not in events.ACTION_KINDS:
            return
        self.last_action = event
        self.seconds += event.seconds
        if event.gap_seconds >= TIME_LIMIT_RESET_GAP_SECONDS:
            self._seconds_since_break = 0.0
        # Cue time does not count towards the time limit. Otherwise the session's length would
        # reveal the duration of the cues, which depend on private camera readings.
        if event.kind != "cue":
            self._seconds_since_break += event.seconds
        outcome = Outcome(event.seconds, (), None, event.response_seconds, event.gap_seconds)
        if reading and self.config.camera == "use":
            final_state = None if reading.ending == State.UNKNOWN else reading.ending
            outcome = replace(outcome, engagement=reading.engagement, seen=final_state)
        if event.kind == "cue":
            self._observe_outcome(Cue(cast(CueKind, event.cue)), outcome)
        elif event.word is not None:
            self.introduced_words.add(event.word)
            self._apply_to_word(event, event.word, outcome)

    def _apply_to_word(self, event: Event, word_index: int, outcome: Outcome) -> None:
        if event.kind == "teach" and event.claimed:
            # The learner selected "I know this already", so call `report_known` instead of passing
            # a `Teach` action to the teacher.
            self.teacher.report_known(word_index)
            self.reported_known[word_index] = None
            self._unobserved_seconds += event.seconds + event.gap_seconds
            self.step += 1
        elif event.kind == "teach":
            self._observe_outcome(Teach(word_index, event.pictures[0]), outcome)
        elif event.kind == "ask":
            self.asked_words.add(word_index)
            if event.claimed:
                self.reported_known[word_index] = bool(event.correct)
            # Report the exercise type that the teacher requested, not the fallback shown. Otherwise
            # the teacher would keep requesting listening questions while sound is muted.
            exercise_type = (event.detail or {}).get(REQUESTED_EXERCISE_KEY, event.form)
            ask = Ask(word_index, event.pictures, bool(event.feedback), str(exercise_type))
            self._observe_outcome(ask, replace(outcome, answers=(_get_answer(event),)))
        elif event.kind == "test":
            self.asked_words.add(word_index)
            self.test_events.append(event)
            if len(self.test_events) == len(self.lesson.words):
                self._finish_test(outcome)

    def _finish_test(self, last_outcome: Outcome) -> None:
        sorted_events = sorted(self.test_events, key=lambda event: event.word or 0)
        outcome = Outcome(
            seconds=sum(event.seconds for event in sorted_events),
            answers=tuple(map(_get_answer, sorted_events)),
            engagement=last_outcome.engagement,
            seen=last_outcome.seen,
            gap_seconds=sum(event.gap_seconds for event in sorted_events),
        )
        self._observe_outcome(Test(), outcome)
        self.test_results = {
            word_index: bool(event.correct) for word_index, event in enumerate(sorted_events)
        }
        self.written_count = sum(event.form != self.session.goal for event in sorted_events)
        self.test_events = []

    def _observe_outcome(self, action: Action, outcome: Outcome) -> None:
        outcome = replace(outcome, gap_seconds=outcome.gap_seconds + self._unobserved_seconds)
        self.teacher.observe(action, outcome)
        if self.acting_teacher is not self.teacher:
            self.acting_teacher.observe(action, outcome)
        self._unobserved_seconds = 0.0
        self.step += 1


def _load_document[Stored](
    store: Store, document_id: str | None, deserialize: Callable[[Any], Stored]
) -> Stored | None:
    return deserialize(sessions.load_document(store, document_id)) if document_id else None


def _get_answer(event: Event) -> int:
    return NO_ANSWER if event.answer is None else event.answer
