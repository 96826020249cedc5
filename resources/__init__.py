"""Courses, their entries and pictures, and their conversion to lessons for the teacher."""

from importlib import import_module
from typing import TYPE_CHECKING

from resources.art import Credit, get_credits, render_picture
from resources.model import Course, CourseLesson, Entry, Picture, select_translation

if TYPE_CHECKING:
    from resources.builtin.catalogue import find_matching_pictures
    from resources.builtin.courses import TEN_WORDS, get_builtin_courses
    from resources.course.snapshot import ChoiceQuestion, Snapshot
    from resources.text.answer_matching import get_concept_key, is_correct_answer

# The first screen needs only pictures, so these exports are imported on first access.
_LAZY_EXPORT_MODULES = {
    "find_matching_pictures": "builtin.catalogue",
    "TEN_WORDS": "builtin.courses",
    "get_builtin_courses": "builtin.courses",
    "ChoiceQuestion": "course.snapshot",
    "Snapshot": "course.snapshot",
    "get_concept_key": "text.answer_matching",
    "is_correct_answer": "text.answer_matching",
}

__all__ = [
    "TEN_WORDS",
    "ChoiceQuestion",
    "Course",
    "CourseLesson",
    "Credit",
    "Entry",
    "Picture",
    "Snapshot",
    "find_matching_pictures",
    "get_builtin_courses",
    "get_concept_key",
    "get_credits",
    "is_correct_answer",
    "render_picture",
    "select_translation",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY_EXPORT_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"resources.{_LAZY_EXPORT_MODULES[name]}"), name)
