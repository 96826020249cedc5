"""Text fields and drop-down lists."""

import time
from collections.abc import Callable, Mapping

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyledItemDelegate, QWidget

from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.theme import theme
from desktop.ui.widgets.layouts import Column
from desktop.ui.widgets.surfaces import create_antialiased_painter
from desktop.ui.widgets.text import Label

# Some input methods forward the Enter key event that committed their text. An Enter within
# `_SAME_KEYSTROKE_SECONDS` of a commit is therefore ignored.
_SAME_KEYSTROKE_SECONDS = 0.05


class Field(QLineEdit):
    """A single-line field. An Enter that commits input method text does not emit `submitted`."""

    submitted = Signal()

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.is_composing = False
        self._confirmed_at = float("-inf")

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if self.is_composing and not event.preeditString():
            self._confirmed_at = time.monotonic()
        self.is_composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        is_confirming = time.monotonic() - self._confirmed_at < _SAME_KEYSTROKE_SECONDS
        if not (self.is_composing or is_confirming or event.isAutoRepeat()):
            self.submitted.emit()


class Dropdown(QComboBox):
    def __init__(
        self, name: str, labels: Mapping[str, str], current: str, on_change: Callable[[str], object]
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Use a fixed width: a long item must not widen the page, and measuring every item loads a
        # font for each script.
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self._item_delegate = QStyledItemDelegate(self)
        for value, label in labels.items():
            self.addItem(label, value)
        self.setCurrentIndex(max(0, self.findData(current)))
        self.activated.connect(lambda: on_change(self.currentData()))

    def showPopup(self) -> None:  # noqa: N802
        """Show the popup with a scroll bar and an item delegate that supports style sheets. The
        popup of Qt's Fusion style has neither by default.
        """
        view = self.view()
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        view.setItemDelegate(self._item_delegate)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore `event`, so that scrolling the page does not change the selection."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        side = theme.scale_length(20)
        rect = QRectF(self.width() - theme.scale_length(32), (self.height() - side) / 2, side, side)
        with create_antialiased_painter(self) as painter:
            paint_icon(painter, "down", rect, theme.colours.ink)


def create_search_field(name: str, on_change: Callable[[str], object], text: str = "") -> Field:
    """Return a field with the placeholder `name` that passes each edit to `on_change`."""
    field = Field(name, name)
    field.setText(text)
    field.textChanged.connect(on_change)
    return field


def create_labelled_column(control: QWidget) -> Column:
    """Return a column with `control` below a label of its accessible name."""
    return Column(Label(control.accessibleName(), "strong"), control, gap=4)
