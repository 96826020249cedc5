"""Creates teachers by name: the built-in teachers, and plugins from entry points."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Any

from keenly_common.errors import UserError
from teacher import Action, Ask, Cue, Lesson, Outcome, StudentModel
from teacher.baselines import TeacherProtocol
from teacher.registry import TEACHER_REGISTRY

# Plugin teachers are loaded only from the installed entry points in `ENTRY_POINT_GROUP`, so that a
# study file cannot import arbitrary code.
ENTRY_POINT_GROUP = "keenly.teachers"


class TeacherError(UserError):
    """A plugin teacher is not installed, or raised an exception."""


def list_teacher_names() -> list[str]:
    """Return the built-in teacher names, followed by the installed plugin names."""
    return [
        *TEACHER_REGISTRY,
        *sorted(entry_points(group=ENTRY_POINT_GROUP).names - TEACHER_REGISTRY.keys()),
    ]


def uses_camera(name: str) -> bool:
    """Return whether teacher `name` uses camera readings.

    Raise TeacherError if it cannot be loaded.
    """
    if name in TEACHER_REGISTRY:
        return TEACHER_REGISTRY[name].camera
    return bool(getattr(_load_plugin(name), "camera", False))


def create_teacher(
    name: str, lesson: Lesson, seed: int, model: StudentModel | None, options: Mapping[str, Any]
) -> TeacherProtocol:
    """Create teacher `name` for `lesson` with `seed` and `options`.

    Only built-in teachers receive `model`. Raise TeacherError if a plugin fails.
    """
    if name in TEACHER_REGISTRY:
        return TEACHER_REGISTRY[name].build(lesson, seed, model=model, **options)
    return PluginTeacher(name, lesson, seed, options)


class PluginTeacher:
    """Wraps a plugin teacher and validates its actions against the lesson.

    The plugin's `choose` is called exactly once per step, also during replay, so a plugin that
    draws random numbers resumes deterministically.
    """

    def __init__(self, name: str, lesson: Lesson, seed: int, options: Mapping[str, Any]) -> None:
        self._name, self._lesson = name, lesson
        self._action: Action | None = None
        factory = _load_plugin(name)
        with _wrap_plugin_errors(name):
            self._teacher: TeacherProtocol = factory(lesson, seed, **options)

    def choose(self) -> Action:
        """Return the plugin's action for this step. Raise TeacherError if it is invalid."""
        if self._action is None:
            with _wrap_plugin_errors(self._name):
                self._action = self._validate_action(self._teacher.choose())
        return self._action

    def observe(self, action: Action, outcome: Outcome) -> None:
        """Pass `action` and `outcome` to the plugin. Raise TeacherError if it fails."""
        self.choose()
        self._action = None
        with _wrap_plugin_errors(self._name):
            self._teacher.observe(action, outcome)

    def _validate_action(self, action: Action) -> Action:
        self._lesson.check_action(action)
        if isinstance(action, Ask) and action.form not in self._lesson.forms:
            raise ValueError(f"this arm has no questions of the form {action.form!r}")
        if isinstance(action, Cue) and action.kind not in self._lesson.cues:
            raise ValueError(f"this arm has no cue {action.kind!r}")
        return action


def _load_plugin(name: str) -> Any:
    installed = entry_points(group=ENTRY_POINT_GROUP)
    if name not in installed.names:
        raise TeacherError(f'The teacher "{name}" is not installed on this computer.')
    with _wrap_plugin_errors(name):
        return installed[name].load()


@contextmanager
def _wrap_plugin_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise TeacherError(f'The teacher "{name}" failed. {cause}') from error
