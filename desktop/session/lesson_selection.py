"""The settings that studies and assignments share: course, lessons, goal and pass mark."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

from desktop.config.toml_file import TomlTable, list_texts, normalize_key, suggest_choice
from desktop.storage.repositories.profiles import Goal as Goal
from desktop.storage.repositories.sessions import Session
from resources import Course
from resources.library import Library

if TYPE_CHECKING:
    from desktop.session.selection_schema import LessonSelectionSchema

GOALS: tuple[Goal, ...] = get_args(Goal)


@dataclass(frozen=True)
class LessonSelection:
    """A course and its lessons, by id. If `pass_mark` is None, each lesson uses its default."""

    course: str
    lessons: tuple[str, ...]
    goal: Goal = "recognise"
    pass_mark: float | None = None

    def is_met_by(self, session: Session) -> bool:
        """Return whether `session` was passed with a goal that satisfies `self.goal` and a pass
        mark of at least `self.pass_mark`.

        The caller must set `session.goal` to the exercise type that was tested, after any fallback.
        """
        meets_goal = self.goal in (session.goal, "recognise")
        return (
            session.outcome == "passed"
            and meets_goal
            and session.pass_mark >= (self.pass_mark or 0)
        )


def read_lesson_selection(
    table: TomlTable, values: LessonSelectionSchema, library: Library
) -> LessonSelection:
    """Resolve the course and lesson names in `values` to ids in `library`.

    If a value is invalid, raise `UserError` with its line number in `table`.
    """
    course = _resolve_course(table, values.course, library)
    goal = table.match_choice("goal", values.goal, GOALS)
    lessons = _resolve_lessons(table, values.lessons, course)
    return LessonSelection(course.id, lessons, goal, _parse_pass_mark(table, values.pass_mark))


def _resolve_course(table: TomlTable, name: str, library: Library) -> Course:
    courses = {course.id: course for course in library.list_courses()}
    titles = {course.id: course.titles for course in courses.values()}
    if course_id := _find_id_by_name(table, "course", name, titles):
        return courses[course_id]
    raise table.create_error(
        "course",
        f'there is no course "{name}" on this computer; one of your own must be imported first. '
        + suggest_choice(name, courses),
    )


def _resolve_lessons(
    table: TomlTable, value: str | int | list[str | int] | None, course: Course
) -> tuple[str, ...]:
    """Return the ids of the lessons of `course` that `value` lists by id, title or 1-based number.

    `value` may be None only if `course` has exactly one lesson.
    """
    titles = {lesson.id: lesson.titles for lesson in course.lessons}
    lesson_ids = list(titles)
    if value is None and len(lesson_ids) == 1:
        return (lesson_ids[0],)
    if value is None or not (names := list_texts(value)):
        key = "lessons" if "lessons" in table else "course"
        raise table.create_error(key, "say which lessons of the course, such as lessons = [1, 2].")
    selected_ids = []
    for name, item in zip(names, value if isinstance(value, list) else [value], strict=True):
        # A lesson's title can be numeric, so a string `item` is matched against ids and titles
        # before it is parsed as a lesson number.
        lesson_id = (
            _find_id_by_name(table, "lessons", name, titles) if isinstance(item, str) else None
        )
        if (
            not lesson_id
            and re.fullmatch(r"[0-9]{1,9}", name)
            and 1 <= int(name) <= len(lesson_ids)
        ):
            lesson_id = lesson_ids[int(name) - 1]
        if not lesson_id:
            known_titles = [lesson.get_title() for lesson in course.lessons[:50]]
            message = f'there is no "{name}" among lessons 1 to {len(lesson_ids)}.'
            raise table.create_error("lessons", f"{message} {suggest_choice(name, known_titles)}")
        selected_ids.append(lesson_id)
    return tuple(dict.fromkeys(selected_ids))


def _find_id_by_name(
    table: TomlTable, key: str, name: str, titles: Mapping[str, Mapping[str, str]]
) -> str | None:
    """Return the key of `titles` that matches `name` by id or else by title, or None.

    Raise `UserError` for `key` in `table` if `name` is ambiguous.
    """
    normalized_name = normalize_key(name)
    matches = [item_id for item_id in titles if normalize_key(item_id) == normalized_name] or [
        item_id
        for item_id in titles
        if normalized_name in map(normalize_key, titles[item_id].values())
    ]
    if len(matches) > 1:
        raise table.create_error(
            key, f'"{name}" is the title of several. Use one of: {", ".join(matches)}.'
        )
    return matches[0] if matches else None


def _parse_pass_mark(table: TomlTable, value: Any) -> float | None:
    if value is None:
        return None
    if isinstance(value, str) and (percent := re.fullmatch(r"(\d+(?:\.\d+)?)\s*%", value.strip())):
        value = float(percent[1]) / 100
    # Numbers below 50 are not read as percentages, because they could be word counts.
    elif type(value) in (int, float) and 50 <= value <= 100:
        value /= 100
    if type(value) not in (int, float) or not 0 < value <= 1:
        raise table.create_error(
            "pass_mark", 'pass_mark must be a share of the words: 0.9 (no quotes) or "90%".'
        )
    return float(value)
