"""Navigation destinations as data. `desktop.app.routes` maps each one to a page or a flow."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

if TYPE_CHECKING:
    from desktop.session import Profile
    from desktop.session.config import SessionConfig
    from desktop.session.lesson_selection import LessonSelection
    from desktop.session.runner import Runner
    from resources import Course


class Route:
    """A destination. With `requires_pin`, the router first asks for the instructor's PIN."""

    requires_pin: ClassVar[bool] = False


class LessonAssignment(Protocol):
    """The part of a classroom assignment that configures a session."""

    @property
    def key(self) -> str: ...
    @property
    def session_config(self) -> SessionConfig: ...
    @property
    def lesson_selection(self) -> LessonSelection: ...


@dataclass(frozen=True)
class SignInRoute(Route):
    """Ask for the picture password of `profile`, if it has one, then call `on_success`."""

    profile: Profile
    on_success: Callable[[Profile], object]


@dataclass(frozen=True)
class HomeRoute(Route):
    """The current learner's home page."""


@dataclass(frozen=True)
class CourseRoute(Route):
    course_id: str


@dataclass(frozen=True)
class SettingsRoute(Route):
    """The current learner's settings page."""


@dataclass(frozen=True)
class CameraRoute(Route):
    """Ask for camera consent and show the preview. `on_done` is called after either answer."""

    on_done: Callable[[], object]
    config: SessionConfig | None = None


@dataclass(frozen=True)
class WithdrawConsentRoute(Route):
    """Stop the camera, withdraw consent and offer to erase the readings."""


@dataclass(frozen=True)
class LessonRoute(Route):
    """Start the lesson `lesson_id` of `course`, or a review if `lesson_id` is None.

    If `assignment` is None, the router looks up the assignment that applies to the lesson.
    """

    course: Course
    lesson_id: str | None
    assignment: LessonAssignment | None = None


@dataclass(frozen=True)
class SessionRoute(Route):
    """The lesson page for a session that has already been started."""

    runner: Runner


@dataclass(frozen=True)
class AddCourseRoute(Route):
    requires_pin = True


@dataclass(frozen=True)
class EditCourseRoute(Route):
    requires_pin = True
    course_id: str


@dataclass(frozen=True)
class ImportFilesRoute(Route):
    requires_pin = True
    paths: list[Path]


@dataclass(frozen=True)
class InstructorRoute(Route):
    requires_pin = True


@dataclass(frozen=True)
class AddTomlFileRoute(Route):
    """Install the assignment or study file at `path`."""

    requires_pin = True
    path: Path
