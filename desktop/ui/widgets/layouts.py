"""Rows, columns and grids whose spacing scales with the window's zoom."""

from collections.abc import Iterable
from enum import Enum
from typing import Self

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

from desktop.ui.theme.theme import theme


class _Spacer(Enum):
    STRETCH = 0


STRETCH = _Spacer.STRETCH
type Item = QWidget | QLayout | _Spacer


class Box(QBoxLayout):
    DIRECTION: QBoxLayout.Direction

    def __init__(self, *items: Item, gap: int = 12, margin: int | tuple[int, int] = 0) -> None:
        """Create a layout of `items` that are `gap` apart, in unscaled pixels.

        `margin` is one value for all sides, or a (horizontal, vertical) pair.
        """
        super().__init__(self.DIRECTION)
        self._gap = gap
        self._margin = margin if isinstance(margin, tuple) else (margin, margin)
        self.apply_zoom()
        self.add(*items)

    def add(self, *items: Item, stretch: int = 0) -> Self:
        """Append `items` with the `stretch` factor, and return this layout."""
        for item in items:
            if isinstance(item, QWidget):
                self.addWidget(item, stretch)
            elif isinstance(item, QLayout):
                self.addLayout(item, stretch)
            else:
                self.addStretch(stretch or 1)
        return self

    def delete_widget(self, widget: QWidget) -> None:
        """Remove `widget` from the layout, then delete it. Deleting it without removing it leaves
        PySide with a dangling pointer.
        """
        self.removeWidget(widget)
        _delete_later(widget)

    def delete_items(self) -> None:
        """Remove and delete every item."""
        _clear_layout(self)

    def apply_zoom(self) -> None:
        """Scale the spacing and margins by the current zoom."""
        side, top = map(theme.scale_length, self._margin)
        self.setSpacing(theme.scale_length(self._gap))
        self.setContentsMargins(side, top, side, top)


class Row(Box):
    DIRECTION = QBoxLayout.Direction.LeftToRight


class Column(Box):
    DIRECTION = QBoxLayout.Direction.TopToBottom


def _delete_later(widget: QWidget) -> None:
    widget.hide()
    # Qt moves the focus off a hidden widget only while the window is active.
    if widget.isAncestorOf(widget.window().focusWidget()) and (parent := widget.parentWidget()):
        parent.setFocus()
    widget.deleteLater()


def _clear_layout(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            _delete_later(widget)
        elif (inner := item.layout()) is not None:
            _clear_layout(inner)
            inner.deleteLater()


class Grid(QWidget):
    """A grid of equal cells, with as many columns as fit at a minimum width of `cell` pixels."""

    def __init__(
        self, widgets: Iterable[QWidget], cell: int = 220, centred: bool = False, gap: int = 14
    ) -> None:
        super().__init__()
        self._cells = list(widgets)
        self._cell = cell
        self._centred = centred
        self._gap = gap
        for widget in self._cells:
            widget.setParent(self)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _compute_cell_layout(self, width: int) -> tuple[int, QSize]:
        """Return the column count at `width`, and the size of a cell including one gap."""
        gap = theme.scale_length(self._gap)
        columns = max(1, (width + gap) // (theme.scale_text(self._cell) + gap))
        inner = (width + gap) // columns - gap
        heights = (
            cell.heightForWidth(inner) if cell.hasHeightForWidth() else cell.sizeHint().height()
            for cell in self._cells
        )
        return columns, QSize(inner + gap, max(heights, default=0) + gap)

    def heightForWidth(self, width: int) -> int:
        columns, step = self._compute_cell_layout(width)
        return max(
            0, -(-len(self._cells) // columns) * step.height() - theme.scale_length(self._gap)
        )

    def sizeHint(self) -> QSize:
        return QSize(theme.scale_text(self._cell), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns, step = self._compute_cell_layout(self.width())
        gap = theme.scale_length(self._gap)
        for index, widget in enumerate(self._cells):
            row, column = divmod(index, columns)
            empty_cell_count = (
                max(0, (row + 1) * columns - len(self._cells)) if self._centred else 0
            )
            left = round((column + empty_cell_count / 2) * step.width())
            widget.setGeometry(left, row * step.height(), step.width() - gap, step.height() - gap)


def centre_widget(widget: QWidget) -> Row:
    """Return a row that centres `widget` horizontally."""
    row = Row()
    row.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
    return row
