"""Resumes an unfinished session, or creates one with priors from the learner's history."""

import secrets
import uuid
from dataclasses import dataclass, replace
from datetime import date
from importlib.metadata import version
from typing import Any

from desktop.common.clock import Clock
from desktop.review import scheduler
from desktop.review.cards import load_cards
from desktop.review.progress import CoursesById, list_due_words
from desktop.session.config import SessionConfig
from desktop.session.finalization import finalize_session
from desktop.session.protocols import Capabilities, ExerciseLoader
from desktop.session.runner import Runner
from desktop.session.state import SessionState, format_word_key
from desktop.storage.repositories import sessions
from desktop.storage.repositories.profiles import Profile, Settings
from desktop.storage.repositories.sessions import LearnerEstimate, Phase, Session, WordRow
from desktop.storage.store import Store, format_timestamp
from keenly_common.errors import UserError
from perception.models import get_model_identifier
from resources import Course, Snapshot
from teacher import MODEL_VERSION, Policy, StudentModel

MAX_REVIEW_ROUND_WORDS = 10
APP_VERSION = version("keenly")


@dataclass(frozen=True)
class SessionBuilder:
    """The inputs of one `SessionFactory.start_session` call."""

    store: Store
    clock: Clock
    profile: Profile
    course: Course
    config: SessionConfig
    model: StudentModel | None
    policy: Policy | None
    load_exercise_logic: ExerciseLoader
    can_speak: bool
    seed: int | None
    assignment_key: str | None = None

    def start_lesson(self, lesson_id: str) -> Runner:
        """Start or resume `lesson_id`. Raise UserError if the course does not contain it."""
        try:
            snapshot = Snapshot.from_lesson(self.course, lesson_id)
        except KeyError:
            raise UserError("This lesson is no longer in the course.") from None
        previous = self._load_previous_session(lesson_id)
        snapshot_id = sessions.compute_document_id(snapshot.to_dict())
        is_unchanged = previous is not None and previous.snapshot == snapshot_id
        runner = self._resume_or_finalize(previous, is_unchanged)
        return runner or self._create_session(snapshot, previous)

    def start_review(self, courses: CoursesById) -> Runner:
        """Start or resume today's review round.

        The daily review limit applies to the total across all `courses`. Raise `UserError` if no
        word of `self.course` is due.
        """
        previous = self._load_previous_session("")
        is_from_today = previous is not None and previous.day == self._today.isoformat()
        if runner := self._resume_or_finalize(previous, is_from_today):
            return runner
        due_words = list_due_words(self.store, self.profile, courses, self._today)
        words = [word for course, word in due_words if course == self.course.id]
        if not words:
            raise UserError("Nothing in this course is due for review today.")
        # Balance the round sizes, so that the last round is not a single word.
        round_count = -(-len(words) // MAX_REVIEW_ROUND_WORDS)
        return self._create_session(Snapshot.from_entries(self.course, words[::round_count]), None)

    @property
    def _today(self) -> date:
        return self.clock.now().date()

    @property
    def _settings(self) -> Settings:
        """The learner's settings with the configuration's overrides applied."""
        learner_settings, config = self.profile.settings, self.config
        cues = learner_settings.cues if config.cues is None else bool(config.cues)
        return replace(
            learner_settings,
            goal=config.goal or learner_settings.goal,
            cues=cues,
            minutes=config.minutes or learner_settings.minutes,
        )

    def _serialize_documents(self) -> dict[str, dict[str, Any]]:
        """Serialize the non-default configuration, model and policy, by column name."""
        sources = {"terms": self.config, "model": self.model, "policy": self.policy}
        return {
            name: source.to_dict()
            for name, source in sources.items()
            if source and source != SessionConfig()
        }

    def _get_engagement_model(self) -> str | None:
        """Return the id of the face engine and engagement model, or None with the camera off."""
        return None if self.config.camera == "off" else get_model_identifier()

    def _get_phase(self, lesson_id: str) -> Phase:
        return self.config.test_only_phase or ("lesson" if lesson_id else "review")

    def _load_previous_session(self, lesson_id: str) -> Session | None:
        kind = self._get_phase(lesson_id)
        return sessions.find_latest_session(
            self.store, self.profile.id, course=self.course.id, lesson=lesson_id, kind=kind
        )

    def _resume_or_finalize(self, previous: Session | None, is_current: bool) -> Runner | None:
        """Return a runner that resumes `previous`, or None if it cannot be resumed.

        Resuming requires that `previous` is unfinished, `is_current` is true and the configuration
        is unchanged. An outdated unfinished session is finalized, so that the next session inherits
        its estimates.
        """
        # A session with `partial_from` set was merged from an assignment submission, which omits
        # the random seed, so it cannot be resumed.
        if previous is None or previous.outcome is not None or previous.partial_from is not None:
            return None
        state = SessionState.from_log(self.store, previous)
        settings = self._settings
        document_ids = {
            name: sessions.compute_document_id(document)
            for name, document in self._serialize_documents().items()
        }
        has_same_config = (
            previous.goal == settings.goal
            and previous.cues == settings.cues
            and previous.model_version == MODEL_VERSION
            and previous.engagement_model in (None, self._get_engagement_model())
            and previous.assignment in (None, self.assignment_key)
            and previous.terms == document_ids.get("terms")
            and previous.model == document_ids.get("model")
            and previous.policy == document_ids.get("policy")
        )
        if is_current and has_same_config:
            return self._create_runner(state)
        finalize_session(self.store, state, state.final_outcome or "replaced", self.clock.now())
        return None

    def _create_session(self, snapshot: Snapshot, previous: Session | None) -> Runner:
        store, learner_id = self.store, self.profile.id
        settings, config = self._settings, self.config
        is_teaching = not config.test_only_phase
        words = [
            WordRow(
                format_word_key(snapshot, index),
                entry.label,
                entry.get_meaning(),
                index < snapshot.word_count,
            )
            for index, entry in enumerate(snapshot.entries)
        ]
        learner_traits = sessions.load_latest_learner_traits(store, learner_id, MODEL_VERSION)
        prior = LearnerEstimate(
            learner_traits if config.carry_over else None,
            self._estimate_prior_recall(snapshot, previous),
        )
        with store.open_transaction():
            document_ids = {
                name: sessions.save_document(store, document)
                for name, document in self._serialize_documents().items()
            }
            session = Session(
                id=uuid.uuid4().hex,
                learner=learner_id,
                number=sessions.get_next_session_number(store, learner_id),
                started=format_timestamp(self.clock.now()),
                day=self._today.isoformat(),
                kind=self._get_phase(snapshot.lesson_id),
                purpose="demo" if self.profile.demo else "pilot" if config.is_pilot else "learning",
                course=self.course.id,
                lesson=snapshot.lesson_id,
                snapshot=sessions.save_document(store, snapshot.to_dict(), words),
                goal=settings.goal,
                cues=settings.cues,
                pass_mark=snapshot.create_lesson(config.pass_mark).pass_mark,
                time_limit=settings.minutes * 60,
                seed=secrets.randbits(31) if self.seed is None else self.seed,
                model=document_ids.get("model"),
                model_version=MODEL_VERSION,
                app_version=APP_VERSION,
                teacher=config.teacher,
                study=config.study,
                arm=config.arm,
                participant=config.participant,
                terms=document_ids.get("terms"),
                policy=document_ids.get("policy"),
                preferences_enabled=config.preferences_enabled and is_teaching,
                strategy_tracking_enabled=config.strategy_tracking_enabled and is_teaching,
                assignment=self.assignment_key,
                engagement_model=self._get_engagement_model(),
            )
            sessions.begin_session(store, session, prior)
            state = SessionState(store, session, prior)
        return self._create_runner(state)

    def _create_runner(self, state: SessionState) -> Runner:
        capabilities = Capabilities(self.can_speak, self.profile.settings.muted)
        return Runner(
            self.store, self.clock, self.profile, state, self.load_exercise_logic, capabilities
        )

    def _estimate_prior_recall(
        self, snapshot: Snapshot, previous: Session | None
    ) -> dict[str, float]:
        """Return the prior recall probability of each previously seen word, by entry id.

        It comes from the word's review card if there is one, otherwise from the final estimate of
        `previous`.
        """
        store, today, carry_over = self.store, self._today, self.config.carry_over
        recall = {}
        is_inherited = previous and (carry_over or previous.outcome == "replaced")
        if previous and is_inherited and (final := sessions.load_estimate(store, previous, "end")):
            last_day = date.fromisoformat(previous.day)
            retention = scheduler.predict_unscheduled_retention(last_day, today)
            recall = {word: probability * retention for word, probability in final.recall.items()}
        for entry_ids in snapshot.entry_ids if carry_over else ():
            if cards := load_cards(store, self.profile.id, self.course.id, today, entry_ids):
                recall[entry_ids[0]] = min(scheduler.predict_recall(card, today) for card in cards)
        return recall
