"""The package that implements each exercise type. Packages are imported on first use.

A package defines `LOGIC` in logic.py, which must not import Qt, and `VIEW_CLASS` in view.py.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop.session.protocols import ExerciseLogic
    from desktop.ui.exercise_view import QuestionView

# `EXERCISE_PACKAGES` has the same keys as `teacher.core.exercise_spec.EXERCISE_SPECS`.
EXERCISE_PACKAGES = {
    "recognise": "desktop.exercises.choice",
    "hear": "desktop.exercises.choice",
    "spell": "desktop.exercises.typed",
}


def load_exercise_logic(exercise_type: str) -> ExerciseLogic:
    """Return the logic of `exercise_type`. Raise KeyError if it is not registered."""
    logic: ExerciseLogic = import_module(f"{EXERCISE_PACKAGES[exercise_type]}.logic").LOGIC
    return logic


def load_view_class(exercise_type: str) -> type[QuestionView]:
    """Return the view class of `exercise_type`. Raise KeyError if it is not registered."""
    module = import_module(f"{EXERCISE_PACKAGES[exercise_type]}.view")
    view_class: type[QuestionView] = module.VIEW_CLASS
    return view_class
