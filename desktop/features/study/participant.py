"""A participant's progress through a study, derived from their number and stored sessions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import chain

from desktop.common.clock_skew import MAX_CLOCK_SKEW, MIN_PLAUSIBLE_TIME
from desktop.features.study import repository
from desktop.features.study.design import Study
from desktop.session.runner import Runner
from desktop.session.services import Services
from desktop.storage import erasure
from desktop.storage.repositories import events, profiles, sessions
from desktop.storage.repositories.profiles import Profile
from desktop.storage.repositories.sessions import Phase as Phase
from desktop.storage.repositories.sessions import Purpose, Session
from keenly_common.errors import UserError
from teacher.core.exercise_spec import EXERCISE_SPECS

MAX_PARTICIPANT_NUMBER = 999_999


@dataclass(frozen=True)
class StudyStep:
    """One session of a study. `lesson` is None for a review."""

    phase: Phase
    lesson: str | None


class Participant:
    """One participant of a study.

    Pilot, simulated and real participants with the same number have different ids.
    """

    def __init__(
        self, services: Services, study: Study, number: int, purpose: Purpose = "learning"
    ) -> None:
        if not 1 <= number <= MAX_PARTICIPANT_NUMBER:
            raise UserError(f"A participant's number is from 1 to {MAX_PARTICIPANT_NUMBER}.")
        self._services, self._store = services, services.store
        self.study, self.number, self.purpose = study, number, purpose
        self.course = services.courses.get_course(study.lesson_selection.course)
        digest = study.derive_hash("participant", study.name, purpose, number)
        self.id, self._pseudonym = digest[:32], f"L{digest[32:44]}"
        self.config = replace(
            study.get_arm(number),
            participant=str(number),
            is_pilot=purpose == "pilot",
            study_fingerprint=study.fingerprint,
        )

    @property
    def profile(self) -> Profile:
        return profiles.load_profile(self._store, self.id)

    @property
    def has_consented(self) -> bool:
        return repository.has_consent(self._store, self.id, self._consent_subject)

    @property
    def has_withdrawn(self) -> bool:
        """Whether the store has a deletion marker for this participant's id.

        Such an id cannot be reused, because merging stores would erase any new records with that
        id.
        """
        return erasure.has_deletion_marker(self._store, self.id)

    @property
    def has_started(self) -> bool:
        return sessions.find_latest_session(self._store, self.id) is not None

    @property
    def can_skip_to_delayed_test(self) -> bool:
        """Whether the study has a delayed test and the participant has no session in this store, in
        which case they may have taken the lessons on another computer.
        """
        return self.study.delay is not None and not self.has_started

    @property
    def needs_camera_consent(self) -> bool:
        """Whether the arm uses the camera and the participant has not yet been asked."""
        return self.config.camera != "off" and self.profile.consent is None

    @property
    def has_changed_arm(self) -> bool:
        """Whether an edit of the study file changed the arm or teacher since the last session."""
        last_session = sessions.find_latest_session(self._store, self.id)
        allocation = (self.config.arm, self.config.teacher)
        return last_session is not None and (last_session.arm, last_session.teacher) != allocation

    def record_consent(self) -> None:
        """Create the profile and store its consent.

        Raise UserError if the participant has withdrawn.
        """
        if self.has_withdrawn:
            raise UserError(f"Participant {self.number} has withdrawn from this study.")
        now = self._services.clock.now()
        with self._store.open_transaction():
            if not repository.has_profile(self._store, self.id):
                profiles.create_profile(
                    self._store,
                    f"Participant {self.number}",
                    "🙂",
                    self.study.language,
                    now,
                    demo=self.purpose == "demo",
                    learner_id=self.id,
                    pseudonym=self._pseudonym,
                    study=self.study.name,
                )
            profiles.record_consent(self._store, self.id, True, now, subject=self._consent_subject)

    def withdraw_consent(self) -> None:
        """Erase the participant's profile and records."""
        self._services.profiles.delete_profile(self.profile)

    def get_remaining_steps(self) -> dict[Phase, list[StudyStep]]:
        """Return the unfinished steps of each phase of the study, in order."""
        study = self.study
        remaining: dict[Phase, list[StudyStep]] = (
            {"pretest": self._list_remaining_steps("pretest")} if study.has_pretest else {}
        )
        remaining["lesson"] = self._list_remaining_steps("lesson")
        # A started delayed test implies that the lessons were taken, possibly on another machine.
        if self._has_started_delayed_test:
            remaining = {phase: [] for phase in remaining}
        if study.delay is not None:
            remaining["delayed"] = self._list_remaining_steps("delayed")
        return remaining

    def get_next_step(self, *, include_reviews: bool = True) -> StudyStep | datetime | None:
        """Return the next step, the time at which the delayed test opens, or None if the study is
        complete. With `include_reviews`, a due review is returned when no other step is available.
        """
        step = next(chain.from_iterable(self.get_remaining_steps().values()), None)
        opening_time = self._get_delayed_test_time() if step and step.phase == "delayed" else None
        if step and (opening_time is None or self._services.clock.now() >= opening_time):
            return step
        offers_reviews = include_reviews and self.config.daily_review
        courses = self._services.courses
        if offers_reviews and courses.get_progress(self.profile, self.course).due_count:
            return StudyStep("review", None)
        return opening_time

    def start_step(self, step: StudyStep, *, can_speak: bool = False) -> Runner:
        """Start or resume the session for `step`. `can_speak` is whether speech synthesis is
        available.

        Raise UserError if the participant has not consented to the study.
        """
        if not self.has_consented:
            raise UserError(f"Participant {self.number} has not agreed to take part.")
        digest = self.study.derive_hash("sitting", self.number, step.phase, step.lesson)
        seed = int(digest, 16) % 2**31
        test_only_phase = step.phase if step.phase in ("pretest", "delayed") else None
        config = replace(self.config, test_only_phase=test_only_phase)
        return self._services.sessions.start_session(
            self.profile, self.course, step.lesson, can_speak=can_speak, seed=seed, config=config
        )

    @property
    def needs_sound(self) -> bool:
        """Whether the arm has listening questions, which would fall back to text without audio."""
        exercise_types = filter(None, (self.config.goal, *(self.config.forms or ())))
        return any(EXERCISE_SPECS[exercise_type].is_listening for exercise_type in exercise_types)

    @property
    def has_recordings(self) -> bool:
        lessons = map(self.course.get_lesson_entries, self.study.lesson_selection.lessons)
        return all(entry.recording for entry in chain.from_iterable(lessons))

    @property
    def _has_started_delayed_test(self) -> bool:
        return sessions.find_latest_session(self._store, self.id, kind="delayed") is not None

    @property
    def _consent_subject(self) -> str:
        return f"study:{self.study.name}"

    def _list_remaining_steps(self, phase: Phase) -> list[StudyStep]:
        lessons = self.study.lesson_selection.lessons
        return [
            StudyStep(phase, lesson)
            for lesson in lessons
            if not self._find_finished_session(phase, lesson)
        ]

    def _find_finished_session(self, phase: Phase, lesson: str) -> Session | None:
        for outcome in ("passed", "time_up", "tested"):
            session = sessions.find_latest_session(
                self._store, self.id, kind=phase, lesson=lesson, outcome=outcome
            )
            if session:
                return session
        return None

    def _get_delayed_test_time(self) -> datetime | None:
        delay, lessons = self.study.delay, self.study.lesson_selection.lessons
        last_session = self._find_finished_session("lesson", lessons[-1])
        if not delay or not last_session or self._has_started_delayed_test:
            return None
        now = self._services.clock.now()
        end_times = (
            end
            for end in self._estimate_end_times(last_session)
            if _is_plausible_end(end, now, min(delay, MAX_CLOCK_SKEW))
        )
        # If no estimate of the last lesson's end time is plausible, do not enforce the delay before
        # the delayed test.
        if not (end_time := next(end_times, None)):
            return None
        end_time = end_time.astimezone(now.tzinfo)
        if not self.study.is_calendar_delay:
            return end_time + delay
        return datetime.combine(end_time.date() + delay, time(), now.tzinfo)

    def _estimate_end_times(self, session: Session) -> Iterator[datetime]:
        """Yield one estimate of the end time of `session` per event, starting with the last event.

        The estimates differ if the system clock was changed during the session.
        """
        logged = [event for event, _ in events.load_events(self._store, session)]
        end = logged[-1].onset + logged[-1].seconds
        for event, following in zip(logged[::-1], [None, *logged[:0:-1]], strict=True):
            if following and following.kind == "resume":
                # Subtract the gap before a `resume` event, because it was measured with the system
                # clock and includes any change to that clock.
                end -= following.onset - event.onset - event.seconds
            yield datetime.fromisoformat(event.time) + timedelta(seconds=end - event.onset)


def _is_plausible_end(end: datetime, now: datetime, tolerance: timedelta) -> bool:
    """Return whether `end` is at most `tolerance` after `now`.

    A time before `MIN_PLAUSIBLE_TIME` indicates a reset system clock. Return True if only `now` is
    such a time, and False if only `end` is.
    """
    if (end < MIN_PLAUSIBLE_TIME) != (now < MIN_PLAUSIBLE_TIME):
        return now < MIN_PLAUSIBLE_TIME
    return end <= now + tolerance
