"""The `Navigator` protocol, and `Screen`, the base class of the pages that a navigator shows."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from desktop.ui.routes import Route
from desktop.ui.widgets.buttons import KEYBOARD_IN_USE

type DialogChoice = tuple[str, Callable[[], object] | None]
ARROW_KEYS: dict[int, bool] = {
    Qt.Key.Key_Right: True,
    Qt.Key.Key_Down: True,
    Qt.Key.Key_Left: False,
    Qt.Key.Key_Up: False,
}


class Navigator(Protocol):
    """The page stack and the messages of a window. `StackWindow` implements and documents it."""

    @property
    def current_page(self) -> Screen: ...
    @property
    def can_go_back(self) -> bool: ...
    def push_page(self, target: Screen | Route) -> None: ...
    def replace_page(self, target: Screen | Route) -> None: ...
    def pop_page(self) -> None: ...
    def pop_to_root(self) -> None: ...
    def ask_question(self, title: str, text: str, choices: Sequence[DialogChoice]) -> None: ...
    def show_warning(self, title: str, text: str, choices: Sequence[DialogChoice]) -> None: ...
    def show_message(self, title: str, text: str) -> None: ...
    def show_error(self, error: Exception) -> None: ...
    def show_toast(self, text: str) -> None: ...
    def show_saved_toast(self, path: Path) -> None: ...
    def hide_toast(self) -> None: ...
    def window(self) -> QWidget: ...
    def close(self) -> bool: ...


class Screen(QWidget):
    """A widget that fills the window. Escape goes back, and the arrow keys move the focus."""

    # `shows_camera` is true for a screen that displays the camera indicator. The camera is stopped
    # when a screen without the indicator becomes current.
    shows_camera = False
    accepts_dropped_files = False

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self.navigator = navigator
        self._focus_widget: QWidget = self

    def set_focus_widget(self, widget: QWidget) -> None:
        """Focus `widget` now, and again if this screen is shown without a focused child."""
        self._focus_widget = widget
        widget.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        # Focus `_focus_widget` again, because in an inactive window Qt discards a `setFocus` call
        # that was made while the widget was hidden.
        if not self.isAncestorOf(self.window().focusWidget()) and isValid(self._focus_widget):
            self._focus_widget.setFocus()

    def on_enter(self) -> None:
        """Called each time that this screen becomes the current page."""

    def on_close(self) -> None:
        """Called once, when this screen is removed from the stack."""

    def go_back(self) -> None:
        """Handle Escape or the Back button. By default, pop this screen."""
        self.navigator.hide_toast()
        self.navigator.pop_page()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            if not event.isAutoRepeat():
                self.go_back()
        elif event.key() in ARROW_KEYS:
            self.window().setAttribute(KEYBOARD_IN_USE)
            (self.focusWidget() or self).focusNextPrevChild(ARROW_KEYS[event.key()])
        else:
            super().keyPressEvent(event)
