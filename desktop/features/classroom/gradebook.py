"""The gradebook: each learner's status on each word of one lesson."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.learner_progress import (
    LearnerProgress,
    WordStatus,
    compute_progress,
)
from desktop.features.classroom.result_sources import (
    LessonKey,
    SourceCache,
    group_sessions_by_learner,
)
from desktop.session.state import format_word_key
from resources import Course, CourseLesson, Entry, Snapshot
from resources.library import Library


@dataclass(frozen=True)
class LessonRef:
    """A lesson of a course, and its assignment if it has one."""

    course: Course
    lesson: CourseLesson
    assignment: Assignment | None = None

    @property
    def key(self) -> LessonKey:
        """The course id and lesson id."""
        return self.course.id, self.lesson.id


@dataclass(frozen=True)
class Gradebook:
    """The results for the lesson `lesson_ref`. `rows` has one row per learner, and rows with alerts
    come first.

    `started_lessons` are the lessons that any learner has started, regardless of assignments.
    """

    lesson_ref: LessonRef | None
    words: tuple[Entry, ...]
    rows: tuple[LearnerProgress, ...]
    started_lessons: tuple[LessonRef, ...]
    unreadable_paths: tuple[Path, ...]

    @property
    def passed_count(self) -> int:
        """The number of learners who passed the lesson."""
        return sum(row.passed for row in self.rows)

    @property
    def alert_count(self) -> int:
        """The number of learners who have at least one alert."""
        return sum(bool(row.alerts) for row in self.rows)

    def count_known(self, word_index: int) -> int:
        """Return the number of learners who know the word at `word_index`."""
        return sum(row.word_statuses[word_index] is WordStatus.KNOWN for row in self.rows)


def list_assigned_lessons(assignment: Assignment, library: Library) -> list[LessonRef]:
    """Return the lessons of `assignment`, resolved in `library`."""
    course = library.get_course(assignment.lesson_selection.course)
    lessons = {lesson.id: lesson for lesson in course.lessons}
    return [
        LessonRef(course, lessons[lesson_id], assignment)
        for lesson_id in assignment.lesson_selection.lessons
    ]


def read_gradebook(
    source_cache: SourceCache,
    library: Library,
    lesson_ref: LessonRef | None,
    directory: Path | None,
    now: datetime,
) -> Gradebook:
    """Build the gradebook of `lesson_ref` from the local store and the files in `directory`.

    `now` is used to detect sessions with implausible timestamps.
    """
    sources, unreadable = source_cache.read_sources(
        directory, lesson_ref.key if lesson_ref else None
    )
    started_lessons = _resolve_lessons(
        library, frozenset().union(*(source.started_lessons for source in sources))
    )
    snapshot = _create_snapshot(lesson_ref) if lesson_ref else None
    if not (lesson_ref and snapshot):
        return Gradebook(lesson_ref, (), (), started_lessons, tuple(unreadable))
    assignment = lesson_ref.assignment
    words = [format_word_key(snapshot, word) for word in range(snapshot.word_count)]
    rows = [
        compute_progress(profile, summaries, words, assignment)
        for profile, summaries in group_sessions_by_learner(sources, now)
        if not assignment or assignment.is_for_class(profile.class_name)
    ]
    rows.sort(key=lambda row: not row.alerts)
    return Gradebook(
        lesson_ref, snapshot.entries[: len(words)], tuple(rows), started_lessons, tuple(unreadable)
    )


def _create_snapshot(lesson_ref: LessonRef) -> Snapshot | None:
    """Return the snapshot of `lesson_ref`, or None if an edit has made the lesson invalid."""
    try:
        return Snapshot.from_lesson(lesson_ref.course, lesson_ref.lesson.id)
    except ValueError, KeyError:
        return None


def _resolve_lessons(library: Library, lesson_keys: frozenset[LessonKey]) -> tuple[LessonRef, ...]:
    lesson_refs: list[LessonRef] = []
    for course_id in sorted({course for course, _ in lesson_keys}):
        # A submission can refer to a course that is not installed on this machine.
        with suppress(KeyError):
            course = library.get_course(course_id)
            lesson_refs += (
                LessonRef(course, lesson)
                for lesson in course.lessons
                if (course_id, lesson.id) in lesson_keys
            )
    return tuple(lesson_refs)
