"""The service layer for assignments, enrolment and result submission.

The home page imports this module, so the spreadsheet and bundle modules are imported lazily to
reduce startup time.
"""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from desktop.features.classroom import repository
from desktop.features.classroom.assignments import Assignment, AssignmentDirectory
from desktop.session import Services
from desktop.storage.repositories.passwords import set_password
from desktop.storage.repositories.profiles import Profile

if TYPE_CHECKING:
    from desktop.features.classroom.enrolment import EnrolmentPlan
    from desktop.features.classroom.result_sources import SourceCache
    from desktop.features.classroom.roster import Roster


class AssignmentProgress(NamedTuple):
    """The ids of an assignment's `passed` and `remaining` lessons.

    `passed_in_writing` has the ids of the listening lessons that were passed only without sound.
    """

    passed: set[str]
    passed_in_writing: set[str]
    remaining: list[str]


class ClassroomService:
    """Manages assignments, enrolment and submitted results. Instances have no mutable state."""

    def __init__(self, services: Services) -> None:
        self._store, self._clock = services.store, services.clock
        library, shared_directory = services.courses.library, services.machine_config.assignments
        self.assignments = AssignmentDirectory(services.directory, library, shared_directory)

    def select_assignment(
        self, profile: Profile, course_id: str, lesson_id: str | None
    ) -> Assignment | None:
        """Return the first assignment of `lesson_id` in `course_id` that `profile` has not yet
        passed.

        If all such assignments are passed, return the first. Return None if the lesson is not
        assigned.
        """
        candidates = [
            assignment
            for assignment in self.assignments.list_for_profile(profile)
            if assignment.lesson_selection.course == course_id
            and lesson_id in assignment.lesson_selection.lessons
        ]

        def is_passed(assignment: Assignment) -> bool:
            return lesson_id in assignment.get_passed_lessons(self._store, profile.id)

        return min(candidates, key=is_passed, default=None)

    def get_progress(self, profile: Profile, assignment: Assignment) -> AssignmentProgress:
        """Return the progress of `profile` through the lessons of `assignment`."""
        passed = assignment.get_passed_lessons(self._store, profile.id)
        passed_in_writing = assignment.get_written_passes(self._store, profile.id) - passed
        remaining = [
            lesson for lesson in assignment.lesson_selection.lessons if lesson not in passed
        ]
        # Sort the lessons in `passed_in_writing` last, so that a learner without audio output is
        # offered the other lessons instead of repeating one.
        remaining.sort(key=passed_in_writing.__contains__)
        return AssignmentProgress(passed, passed_in_writing, remaining)

    def plan_enrolment(self, roster: Roster) -> EnrolmentPlan:
        """Return what enrolling `roster` would change, without changing it."""
        from desktop.features.classroom.enrolment import plan_enrolment

        return plan_enrolment(self._store, roster)

    def enrol_roster(
        self, roster: Roster, language: str, confirmed_keys: Collection[tuple[str, int]]
    ) -> None:
        """Create and update profiles from `roster`, with `language` as the default language.

        `confirmed_keys` has the sheet name and line number of each row that is a confirmed rename.
        """
        from desktop.features.classroom.enrolment import enrol_roster

        enrol_roster(self._store, roster, self._clock.now(), language, confirmed_keys)

    def reset_password(self, profile: Profile) -> None:
        """Remove the picture password of `profile`."""
        set_password(self._store, profile.id, None, self._clock.now())

    def create_source_cache(self) -> SourceCache:
        """Return an empty cache of results, for use by one thread at a time."""
        from desktop.features.classroom.result_sources import SourceCache

        return SourceCache(self._store.path)

    def get_change_token(self, learner_id: str) -> object:
        """Return a value that changes whenever `learner_id` has new results to submit."""
        return repository.get_change_token(self._store, learner_id)

    def submit_results(self, learner_id: str, directory: Path, course_ids: Collection[str]) -> None:
        """Copy the answers of `learner_id` in `course_ids` to `directory`, from any thread."""
        from desktop.features.classroom.submission import submit_results

        submit_results(self._store.path, learner_id, directory, course_ids)

    def retract_results(self) -> None:
        """Remove erased learners' submissions. Call this after erasing a learner."""
        from desktop.features.classroom.submission import retract_results

        retract_results(
            self._store,
            {
                assignment.results_directory
                for assignment in self.assignments.list_assignments()
                if assignment.results_directory
            },
        )

    def clean_results(self, profile: Profile) -> None:
        """Remove camera data from the submissions of `profile`, after erasing their readings."""
        from desktop.features.classroom.submission import clean_submissions

        clean_submissions(self._store, profile.id, self.assignments.get_result_courses(profile))
