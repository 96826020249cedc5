"""The profile, course and session services that pages and commands call.

The teacher, FSRS and the course library are imported on first use, to keep launch fast.
"""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Self

from desktop.common.clock import Clock, SystemClock
from desktop.config import MachineConfig, load_machine_config
from desktop.config.data_directory import STORE_NAME, get_data_directory
from desktop.storage import erasure
from desktop.storage.maintenance.managed_store import check_store_before_opening
from desktop.storage.repositories import listening
from desktop.storage.repositories import profiles as learners
from desktop.storage.repositories.profiles import Profile
from desktop.storage.store import Store
from keenly_common.errors import UserError
from resources import Course

if TYPE_CHECKING:
    from desktop.common.progress import Progress
    from desktop.review.progress import CourseProgress, HomeSummary
    from desktop.review.scheduler import ReviewHistory
    from desktop.session.config import SessionConfig
    from desktop.session.protocols import ExerciseLoader
    from desktop.session.runner import Runner
    from resources.library import Library, StoredCourse
    from resources.library.draft import Draft
    from teacher import Policy, StudentModel


@dataclass
class CourseService:
    """Courses, and each learner's progress in them."""

    _store: Store
    _clock: Clock
    _machine_config: MachineConfig

    @cached_property
    def library(self) -> Library:
        """The built-in and imported courses."""
        from resources.library import Library

        return Library(self._store.path.parent)

    def list_courses(self) -> list[Course]:
        """Return the imported courses, and the built-in courses that lab.toml enables."""
        from resources.library import StoredCourse

        return [
            course
            for course in self.library.list_courses()
            if isinstance(course, StoredCourse) or self._machine_config.is_course_enabled(course.id)
        ]

    def get_courses_by_id(self) -> dict[str, Course]:
        """Return every course in the library, including those that lab.toml disables."""
        return {course.id: course for course in self.library.list_courses()}

    def get_course(self, course_id: str) -> Course:
        """Return the course with `course_id`. Raise UserError if there is none."""
        try:
            return self.library.get_course(course_id)
        except KeyError:
            known_ids = ", ".join(self.get_courses_by_id())
            raise UserError(f"There is no course {course_id!r}. There are: {known_ids}.") from None

    def get_home_summary(self, profile: Profile) -> HomeSummary:
        """Return today's home page statistics for `profile`."""
        from desktop.review.progress import compute_home_summary

        return compute_home_summary(
            self._store, profile, self.get_courses_by_id(), self._clock.now().date()
        )

    def get_progress(self, profile: Profile, course: Course) -> CourseProgress:
        """Return the progress of `profile` in each lesson of `course`."""
        from desktop.review.progress import compute_course_progress

        today = self._clock.now().date()
        return compute_course_progress(
            self._store, profile, course, self.get_courses_by_id(), today
        )

    def predict_known_words(self, profile: Profile, course: Course) -> dict[str, float]:
        """Return today's recall probability of each word of `course` that `profile` knows."""
        from desktop.review.progress import predict_known_words

        return predict_known_words(self._store, profile, course, self._clock.now().date())

    def count_unheard_words(
        self, profile: Profile, course: Course, entry_ids: Iterable[str]
    ) -> int:
        """Count the `entry_ids` that `profile` never answered correctly in a listening test."""
        heard_labels = listening.get_heard_labels(self._store, profile.id, course.id)
        return sum(entry.label not in heard_labels for entry in course.get_entries(entry_ids))

    def import_history(self, profile: Profile, course_id: str, history: ReviewHistory) -> int:
        """Store `history` as reviews by `profile`, and return the number of words scheduled."""
        from desktop.review.scheduler import import_history

        return import_history(self._store, profile.id, course_id, history, self._clock.now().tzinfo)

    def save_with_history(self, profile: Profile, draft: Draft, progress: Progress) -> StoredCourse:
        """Save `draft` as a course, and import its review history for `profile`.

        If either step raises an exception, neither the course nor the history is stored.
        """
        history, batch_size = list(draft.history.items()), 200
        with self._store.open_transaction():
            for start in range(0, len(history), batch_size):
                progress(0.9 * start / len(history))
                self.import_history(profile, draft.id, dict(history[start : start + batch_size]))
            return self.library.save_course(draft, lambda fraction: progress(0.9 + 0.1 * fraction))


@dataclass
class SessionFactory:
    """Starts and resumes sessions. At most one runner is active."""

    _store: Store
    _clock: Clock
    _machine_config: MachineConfig
    _courses: CourseService
    _model: StudentModel | None
    _policy: Policy | None
    # `desktop.app.bootstrap` injects `load_exercise_logic`, because this package must not import
    # the exercise packages.
    load_exercise_logic: ExerciseLoader | None = None
    _runner: Runner | None = None

    def preload_modules(self) -> None:
        """Import the teacher and FSRS on a background thread, before the first session."""
        threading.Thread(target=import_module, args=["desktop.session.factory"]).start()

    def get_active_runner(self, profile: Profile) -> Runner | None:
        """Return the most recently started runner if it belongs to `profile`, otherwise None."""
        return self._runner if self._runner and self._runner.profile.id == profile.id else None

    def start_session(
        self,
        profile: Profile,
        course: Course,
        lesson_id: str | None,
        *,
        config: SessionConfig | None = None,
        can_speak: bool = False,
        seed: int | None = None,
        assignment_key: str | None = None,
    ) -> Runner:
        """Start or resume `lesson_id` or, if it is None, the next review round of `course`.

        For an assignment, pass its configuration and its `assignment_key`.
        Raise UserError if the lesson does not exist or no word is due.
        """
        from desktop.session.config import SessionConfig
        from desktop.session.factory import SessionBuilder

        assert self.load_exercise_logic, "load_exercise_logic is not set: use desktop.app.bootstrap"
        if self._runner:
            self._runner.leave_session()
        profile = learners.load_profile(self._store, profile.id)
        if not self._machine_config.sound:
            profile = replace(profile, settings=replace(profile.settings, muted=True))
        builder = SessionBuilder(
            self._store,
            self._clock,
            profile,
            course,
            config or SessionConfig(),
            self._model,
            self._policy,
            self.load_exercise_logic,
            can_speak,
            seed,
            assignment_key,
        )
        if lesson_id is None:
            self._runner = builder.start_review(self._courses.get_courses_by_id())
        else:
            self._runner = builder.start_lesson(lesson_id)
        return self._runner


class ProfileService:
    """Profiles, camera consent and erasure.

    Features that keep copies of a learner's data append to `on_profile_deleted` and
    `on_readings_erased`. The callbacks run on the caller's thread, even if the erasure raises,
    because rewriting the database file can fail after the rows are deleted.
    """

    def __init__(self, store: Store, clock: Clock, sessions: SessionFactory) -> None:
        self._store, self._clock, self._sessions = store, clock, sessions
        self.on_profile_deleted: list[Callable[[Profile], None]] = []
        self.on_readings_erased: list[Callable[[Profile], None]] = []

    def list_profiles(self) -> list[Profile]:
        """Return the profiles that the login page lists."""
        return learners.list_profiles(self._store)

    def load_profile(self, learner_id: str) -> Profile:
        """Return the stored profile with `learner_id`."""
        return learners.load_profile(self._store, learner_id)

    def create_profile(self, name: str, picture: str, language: str = "en") -> Profile:
        """Store and return a new profile with `name`, `picture` and interface `language`."""
        return learners.create_profile(self._store, name, picture, language, self._clock.now())

    def save_profile(self, profile: Profile) -> Profile:
        """Store the changed fields of `profile`, and return it as stored."""
        return learners.save_profile(self._store, profile, self._clock.now())

    def remove_profile(self, profile: Profile) -> None:
        """Remove `profile` from this computer only. `delete_profile` erases it everywhere."""
        if runner := self._sessions.get_active_runner(profile):
            runner.leave_session()
        erasure.remove_learner(self._store, profile.id)

    def delete_profile(self, profile: Profile) -> None:
        """Erase `profile`, store a deletion marker that propagates to other stores in merges, and
        call the `on_profile_deleted` callbacks.
        """
        if runner := self._sessions.get_active_runner(profile):
            runner.leave_session()
        try:
            erasure.erase_learner(self._store, profile.id, self._clock.now())
        finally:
            for callback in self.on_profile_deleted:
                callback(profile)

    def set_consent(self, profile: Profile, granted: bool) -> Profile:
        """Record whether `profile` has `granted` camera consent, and return it as stored."""
        # Detach the camera first, in case storing the withdrawal fails.
        if not granted and (runner := self._sessions.get_active_runner(profile)):
            runner.set_camera(None)
        return learners.record_consent(self._store, profile.id, granted, self._clock.now())

    def has_readings(self, profile: Profile) -> bool:
        """Return whether any camera readings are stored for `profile`."""
        return erasure.has_readings(self._store, profile.id)

    def erase_readings(self, profile: Profile) -> None:
        """Erase the camera readings of `profile`, and call `on_readings_erased`."""
        try:
            erasure.erase_readings(self._store, profile.id, self._clock.now())
        finally:
            if runner := self._sessions.get_active_runner(profile):
                runner.rebuild_from_log()
            for callback in self.on_readings_erased:
                callback(profile)


@dataclass(frozen=True)
class Services:
    """The services of one store. `desktop.app.bootstrap` adds exercises and callbacks."""

    store: Store
    clock: Clock
    machine_config: MachineConfig
    profiles: ProfileService
    courses: CourseService
    sessions: SessionFactory

    @classmethod
    def from_store(
        cls,
        store: Store,
        clock: Clock | None = None,
        model: StudentModel | None = None,
        policy: Policy | None = None,
    ) -> Self:
        """Create the services of `store`. `model` and `policy` replace the shipped ones."""
        clock, machine_config = clock or SystemClock(), load_machine_config()
        courses = CourseService(store, clock, machine_config)
        sessions = SessionFactory(store, clock, machine_config, courses, model, policy)
        return cls(
            store, clock, machine_config, ProfileService(store, clock, sessions), courses, sessions
        )

    @classmethod
    def open(
        cls,
        directory: Path | None = None,
        *,
        model: StudentModel | None = None,
        policy: Policy | None = None,
        clock: Clock | None = None,
    ) -> Self:
        """Open the store in `directory`, which defaults to the data directory, without acquiring
        the application lock or starting backups.
        """
        path = (directory or get_data_directory()) / STORE_NAME
        check_store_before_opening(path)
        return cls.from_store(Store(path), clock, model, policy)

    @property
    def directory(self) -> Path:
        """The data directory."""
        return self.store.path.parent

    def close(self) -> None:
        """Close the store."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
