"""The session runner, shared by the GUI, the demo, `keenly script` and the tests.

For each input, the runner commits an event, then updates the teacher, then changes the screen.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import Any

from desktop.common.clock import Clock
from desktop.session.finalization import finalize_session, record_reviews
from desktop.session.preferences import PreferenceTracker
from desktop.session.presenter import Presenter
from desktop.session.protocols import Capabilities, ExerciseLoader, ExerciseLogic, Response
from desktop.session.questions import GradedAnswer, PresentedQuestion
from desktop.session.recorder import ReadingSource, Recorder
from desktop.session.state import REQUESTED_EXERCISE_KEY, SessionState
from desktop.session.view_states import (
    BeliefPanelState,
    CueState,
    FailedTestState,
    FeedbackState,
    QuestionState,
    ResultState,
    TeachState,
    TestStartState,
    ViewState,
)
from desktop.storage.repositories import sessions
from desktop.storage.repositories.events import BeliefSnapshot, Event
from desktop.storage.repositories.profiles import Profile, load_profile
from desktop.storage.store import Store
from teacher import Action, Ask, Cue, Reason, Teach, Test
from teacher.belief.cues import CuePair
from teacher.core.exercise_spec import Capability

# Progress is measured from `_BASELINE_KNOWLEDGE`, the mean knowledge probability that guessing
# alone achieves.
_BASELINE_KNOWLEDGE = 0.15
# Teaching advances the progress bar up to `_MAX_PROGRESS_BEFORE_TEST`. The test fills the rest.
_MAX_PROGRESS_BEFORE_TEST = 0.9


def _is_effective_cue(pair: CuePair) -> bool:
    return pair.value >= 0.5 and pair.reliability >= 0.2


class Runner:
    """Runs one session. `screen` is the view state to display.

    An input is ignored unless it is valid for the screen, the screen has been painted and the
    session is not paused. An input that raises StoreError leaves the screen unchanged and can be
    retried.
    """

    screen: ViewState
    # `action` is the teacher's action for the current screen. `question` is the most recently
    # presented question.
    action: Action
    question: PresentedQuestion

    def __init__(
        self,
        store: Store,
        clock: Clock,
        profile: Profile,
        state: SessionState,
        load_exercise_logic: ExerciseLoader,
        capabilities: Capabilities,
    ) -> None:
        self.profile = profile
        self.snapshot, self.lesson = state.snapshot, state.lesson
        self.session, self.config = state.session, state.config
        self.is_review = state.session.kind == "review"
        self.is_paused = False
        # `on_paint` is called after a screen's first paint, and `on_response` after each response.
        # Studies use them to send event markers to recording software.
        self.on_paint: Callable[[], None] = lambda: None
        self.on_response: Callable[[Event], None] = lambda event: None
        self._store, self._clock, self._state = store, clock, state
        self._load_exercise_logic, self.capabilities = load_exercise_logic, capabilities
        self._recorder = Recorder(store, clock, state)
        self._presenter = Presenter(state, profile.language)
        self._is_painted = self._is_detached = self._is_finalization_pending = False
        # While feedback is displayed, `_pending_answer` is the committed answer event that has not
        # yet been passed to the teacher.
        self._pending_answer: Event | None = None
        self._max_progress = 0.0
        self._reason: Reason | None = None
        if state.last_event:
            latest_number = sessions.get_next_session_number(store, profile.id) - 1
            self._recorder.commit_annotation("resume", detail={"latest_number": latest_number})
        if self.config.carry_over:
            self.preference_tracker.load_from_profile(profile, self.log_annotation)
        self._start_next_step()

    @property
    def progress(self) -> float:
        """The session's progress from 0 to 1. It reaches 1 only when the final test is complete,
        and decreases only after a failed test.
        """
        if self._state.final_outcome:
            return 1.0
        start = 0.0 if self.config.test_only_phase else self._max_progress
        return start + (1 - start) * len(self._state.test_events) / self.snapshot.word_count

    @property
    def preference_tracker(self) -> PreferenceTracker:
        """The session's teaching preferences."""
        return self._state.preference_tracker

    @property
    def exercise_logic(self) -> ExerciseLogic:
        """The logic of the current question's exercise type."""
        return self._load_exercise_logic(self.question.ask.form)

    @property
    def step(self) -> int:
        """The number of the current step, counting from 1."""
        return self._state.step

    @property
    def beliefs(self) -> BeliefPanelState:
        """The teacher's current estimates, for the belief panel."""
        summary = self._summary
        words = tuple(zip(self._presenter.words, summary.knowledge, strict=True))
        effective_pairs = filter(_is_effective_cue, self._state.teacher.cue_pairs())
        best_cue = max(effective_pairs, key=lambda pair: pair.value, default=None)
        return BeliefPanelState(
            words, summary.attention, summary.pass_chance, self._reason, best_cue
        )

    def record_paint(self) -> None:
        """Record that the current screen is visible, and start its timer on the first call."""
        if self._is_painted or self._is_detached:
            return
        self._is_painted = True
        self._sync_timer()
        self.on_paint()
        if isinstance(self.screen, TeachState | QuestionState | CueState):
            self._recorder.start_step()
        if isinstance(self.screen, QuestionState) and self.screen.spec.is_typed:
            self._recorder.record_input(typing=True)

    def submit_response(self, response: Response) -> None:
        """Grade and commit `response`. Ignore it if it is invalid for the current question."""
        if not self._accept_input(QuestionState):
            return
        if response is None:
            self._commit_answer(GradedAnswer())
        elif answer := self.exercise_logic.grade_response(self.question, self.snapshot, response):
            self._commit_answer(answer)

    def report_known(self) -> None:
        """Record that the learner reports knowing the word, and present a check question."""
        can_report = isinstance(self.screen, TeachState) and self.screen.can_report_known
        if self._accept_input(TeachState) and can_report:
            self._finish_presentation(is_reported_known=True)

    def advance_screen(self) -> None:
        """Complete a screen that takes no response, and show the next screen."""
        if not self._accept_input(
            TeachState, CueState, FeedbackState, TestStartState, FailedTestState
        ):
            return
        if isinstance(self.screen, TestStartState):
            self._present_test_question()
        elif isinstance(self.screen, FailedTestState):
            self._start_next_step()
        elif self._pending_answer:
            event = self._recorder.update_timing(self._pending_answer)
            self._recorder.commit_event(event)
            self._finish_step(event)
        else:
            self._finish_presentation(is_reported_known=False)

    def log_annotation(self, kind: str, **fields: Any) -> None:
        """Commit and apply a non-action event of type `kind`. `fields` are fields of `Event`."""
        self._state.apply_event(
            self._recorder.commit_annotation(kind, step=self.step, **fields), None
        )

    def pause_session(self) -> None:
        """Stop the timer and ignore inputs until `resume_session` is called."""
        self.is_paused = True
        self._sync_timer()

    def resume_session(self) -> None:
        """Restart the timer and accept inputs again."""
        self.is_paused = False
        self._sync_timer()

    def record_tick(self) -> None:
        """Record a heartbeat. Call once a second, so that system sleep can be detected."""
        self._recorder.stopwatch.record_tick()

    def leave_session(self) -> None:
        """Detach the camera and ignore further inputs. The session can be resumed from its log."""
        self._is_detached = True
        self._recorder.camera = None

    def set_camera(self, camera: ReadingSource | None) -> None:
        """Attach `camera`, or detach with None. Raise ValueError without the learner's consent."""
        if camera and not load_profile(self._store, self.profile.id).consent:
            raise ValueError(
                f"Cannot attach `camera`: learner {self.profile.id} has not agreed to it."
            )
        self._recorder.camera = None if self.config.camera == "off" else camera

    def set_sound_enabled(self, is_enabled: bool) -> None:
        """Unmute the session if `is_enabled` is true. Otherwise mute it, and replace a current
        question that requires audio by its fallback type.
        """
        self.capabilities = replace(self.capabilities, is_muted=not is_enabled)
        if not is_enabled:
            self.apply_audio_fallback()

    def enable_voice(self) -> None:
        """Record that a speech synthesis voice is now available for the course's language."""
        self.capabilities = replace(self.capabilities, has_voice=True)

    def apply_audio_fallback(self) -> None:
        """Replace a question that requires audio by its fallback type. Its timer continues."""
        if isinstance(self.screen, QuestionState) and self._needs_fallback(
            self.question, has_audio=False
        ):
            self.question = self._build_fallback(self.question)
            self.screen = self._presenter.create_question_state(self.question)

    def rebuild_from_log(self) -> None:
        """Rebuild the state from the log, so that erased readings no longer affect the belief."""
        if self._is_detached or isinstance(self.screen, ResultState):
            return
        self._state = SessionState.from_log(self._store, self._state.session)
        self._presenter = Presenter(self._state, self.profile.language)
        self._pending_answer = None
        self._recorder.stopwatch.reset()
        self._start_next_step()

    def _accept_input(self, *screen_types: type) -> bool:
        """Return whether the runner accepts input and the current screen is one of `screen_types`.

        An accepted input is also reported to the camera.
        """
        if self._is_detached or self.is_paused or not self._is_painted:
            return False
        if self._is_finalization_pending:
            # The last event was committed but finalization failed, so retry the finalization.
            self._start_next_step()
            return False
        if isinstance(self.screen, screen_types):
            self._recorder.record_input()
            return True
        return False

    def _finish_presentation(self, is_reported_known: bool) -> None:
        action, step = self.action, self._state.step
        if isinstance(action, Teach):
            event = self._recorder.create_event(
                "teach",
                step=step,
                word=action.word,
                pictures=(action.picture,),
                claimed=is_reported_known,
            )
        else:
            assert isinstance(action, Cue)
            event = self._recorder.create_event("cue", step=step, cue=action.kind)
        self.on_response(event)
        self._recorder.commit_event(event, self._create_belief_snapshot())
        self._finish_step(event)

    def _commit_answer(self, answer: GradedAnswer) -> None:
        state, ask, question = self._state, self.question.ask, self.screen
        assert isinstance(question, QuestionState)
        correct_index, replaced_type = self.question.correct_index, self.question.replaced_type
        event = self._recorder.create_event(
            "test" if self.question.is_test else "ask",
            step=state.step,
            word=ask.word,
            form=ask.form,
            pictures=ask.pictures,
            feedback=ask.feedback,
            claimed=question.is_check,
            answer=answer.value,
            correct=answer.is_correct,
            typed=answer.typed_text,
            detail={REQUESTED_EXERCISE_KEY: replaced_type} if replaced_type else None,
        )
        event = replace(event, response_seconds=event.seconds)
        self.on_response(event)
        with self._recorder.open_transaction():
            self._recorder.commit_event(
                event, self._create_belief_snapshot(state.teacher.predict_correct(ask))
            )
            if ask.word in state.scheduled_words:
                record_reviews(self._store, state, {ask.word: answer.is_correct}, self._clock.now())
        if ask.feedback:
            self._pending_answer = event
            feedback = FeedbackState(
                question, answer.is_correct, correct_index, answer.selected_index, answer.typed_text
            )
            self._set_screen(feedback)
        else:
            self._finish_step(event)

    def _finish_step(self, event: Event) -> None:
        state = self._state
        self._pending_answer = None
        self._recorder.stopwatch.reset()
        state.apply_event(event, self._recorder.last_reading)
        state.strategy_monitor.flush_annotations(self.log_annotation)
        if state.test_events:
            self._present_test_question()
        elif event.kind == "test" and not state.final_outcome:
            self._max_progress = 0.0
            self._update_progress()
            self._set_screen(FailedTestState(self._presenter.compute_score()))
        else:
            self._start_next_step()

    def _start_next_step(self) -> None:
        state = self._state
        self._update_progress()
        if state.final_outcome or state.is_out_of_time(self._recorder.stopwatch.gap_seconds):
            self._finalize_session()
            return
        self.action, self._reason = state.choose_next_action()
        match action := self.action:
            case Teach():
                self._set_screen(self._presenter.create_teach_state(action))
            case Ask():
                self._present_question(PresentedQuestion.from_ask(self.snapshot, action))
            case Cue():
                self._set_screen(CueState(action.kind, not self.capabilities.is_muted))
            case Test() if state.test_events:
                self._present_test_question()
            case Test():
                self._set_screen(self._presenter.create_test_start_state())

    def _update_progress(self) -> None:
        self._summary = summary = self._state.teacher.summary()
        knowledge = (fmean(summary.knowledge) - _BASELINE_KNOWLEDGE) / (1 - _BASELINE_KNOWLEDGE)
        readiness = (2 * max(knowledge, 0.0) + summary.pass_chance) / 3
        self._max_progress = max(self._max_progress, _MAX_PROGRESS_BEFORE_TEST * readiness)

    def _create_belief_snapshot(self, correct_probability: float | None = None) -> BeliefSnapshot:
        reason = self._reason.value if self._reason else ""
        pairs_json = None
        if isinstance(self.action, Cue):
            pairs_json = json.dumps([pair.to_dict() for pair in self._state.teacher.cue_pairs()])
        summary = self._summary
        return BeliefSnapshot(
            correct_probability,
            reason=reason,
            cue_pairs=pairs_json,
            knowledge=summary.knowledge,
            attention=summary.attention,
            pass_chance=summary.pass_chance,
            uncertainty=summary.uncertainty,
        )

    def _present_test_question(self) -> None:
        item, goal = self._state.get_test_question(), self._state.session.goal
        self._present_question(PresentedQuestion.from_test_question(item, goal))

    def _present_question(self, candidate: PresentedQuestion) -> None:
        recording = self.snapshot.entries[candidate.ask.word].recording
        can_speak = self.capabilities.has_voice or bool(recording)
        if self._needs_fallback(candidate, has_audio=can_speak and not self.capabilities.is_muted):
            self.question = self._build_fallback(candidate)
        else:
            self.question = self._load_exercise_logic(candidate.ask.form).build_question(candidate)
        self._set_screen(self._presenter.create_question_state(self.question))

    def _needs_fallback(self, question: PresentedQuestion, *, has_audio: bool) -> bool:
        return not question.spec.requires <= ({Capability.AUDIO_OUTPUT} if has_audio else set())

    def _build_fallback(self, question: PresentedQuestion) -> PresentedQuestion:
        spec = question.spec
        assert spec.fallback_id, f"Exercise type {spec.id!r} has requirements but no fallback_id."
        ask = replace(question.ask, form=spec.fallback_id)
        candidate = replace(question, ask=ask, replaced_type=spec.id)
        return self._load_exercise_logic(spec.fallback_id).build_question(candidate)

    def _finalize_session(self) -> None:
        result = self._presenter.create_result_state()
        self._is_finalization_pending = True
        finalize_session(self._store, self._state, result.outcome, self._clock.now())
        self._is_finalization_pending = False
        self._set_screen(result)

    def _set_screen(self, screen: ViewState) -> None:
        self.screen, self._is_painted = screen, False
        self._sync_timer()

    def _sync_timer(self) -> None:
        # Time on the notices before and after a test is excluded from every step's duration.
        self._recorder.stopwatch.set_paused(
            self.is_paused or isinstance(self.screen, TestStartState | FailedTestState)
        )
