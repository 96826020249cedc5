"""Extension points of the shared pages, which `desktop.app.contributions` implements."""

from collections.abc import Callable, Sequence
from typing import Protocol

from PySide6.QtWidgets import QWidget

from desktop.session import Profile
from desktop.ui.widgets import Button, Panel, Row


class HomeSection(Panel):
    """A panel at the top of the home page. It may offer a lesson, which `button` starts."""

    next_lesson: tuple[str, str] | None = None  # (course id, lesson id)
    button: Button | None = None


class Slots(Protocol):
    """Widget factories, which a page calls each time that it builds its content."""

    def create_login_actions(self, on_login: Callable[[Profile], object]) -> list[Button]: ...
    def create_home_sections(self) -> Sequence[HomeSection]: ...
    def create_preference_rows(self) -> list[QWidget]: ...
    def create_shared_computer_rows(self) -> list[Row]: ...
