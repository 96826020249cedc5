"""The registry of built-in teachers, keyed by the ids used in simulations and study files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from teacher.baselines import FlashcardTeacher, HeuristicTeacher, TeacherProtocol
from teacher.core.lesson import Lesson
from teacher.core.student_model import StudentModel
from teacher.teacher import Teacher


@dataclass(frozen=True)
class TeacherEntry:
    """A registered teacher. `build(lesson, seed, **options)` accepts the options of `Teacher`,
    which baselines ignore.

    If `camera` is false, the caller must remove camera readings from each outcome.
    """

    title: str
    build: Callable[..., TeacherProtocol]
    camera: bool


def _create_published_teacher(
    lesson: Lesson, seed: int, model: StudentModel | None = None, **options: Any
) -> Teacher:
    core_model = (model or StudentModel()).bayesian_core()
    return Teacher(lesson.copy_without_cues(), seed, model=core_model, **options)


TEACHER_REGISTRY = {
    "keenly": TeacherEntry("Keenly", Teacher, camera=True),
    "keenly-blind": TeacherEntry("Keenly, camera off", Teacher, camera=False),
    "published": TeacherEntry("Published model alone", _create_published_teacher, camera=True),
    "heuristic": TeacherEntry(
        "Heuristic", lambda lesson, seed, **_: HeuristicTeacher(lesson, seed), False
    ),
    "flashcards": TeacherEntry(
        "Flashcards", lambda lesson, seed, **_: FlashcardTeacher(lesson, seed), False
    ),
}
