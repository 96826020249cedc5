"""Course and lesson titles, read from logged snapshots because the course may not be installed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from desktop.export.query import ExportQuery
from resources import select_translation


@dataclass(frozen=True)
class Titles:
    """The English titles of a course and of its lessons, by lesson id."""

    course: str = ""
    lessons: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_sessions(
        cls, query: ExportQuery, latest_sessions: Mapping[str, tuple[str, str]]
    ) -> Self:
        """Read the most recent titles. `latest_sessions` maps lesson id to (start, session id)."""
        course, lessons = "", {}
        for lesson, (_, session_id) in sorted(latest_sessions.items(), key=lambda item: item[1]):
            course_titles, lesson_titles = query.fetch_titles(session_id)
            course = select_translation(course_titles or {}, "en") or course
            lessons[lesson] = select_translation(lesson_titles or {}, "en")
        return cls(course, lessons)

    def get_lesson_title(self, lesson_id: str) -> str:
        """Return the title of `lesson_id`, or the id if it has none."""
        return self.lessons.get(lesson_id) or lesson_id
