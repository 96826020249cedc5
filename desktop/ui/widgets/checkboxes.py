"""Checkboxes for tables and lists. Qt's default ones are small, and invisible in the dark theme."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.theme import theme
from desktop.ui.widgets.surfaces import fill_rounded, inset_rect


class CheckboxDelegate(QStyledItemDelegate):
    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._view = view
        side = theme.scale_length(22)
        view.setStyleSheet(f"::indicator {{ width: {side}px; height: {side}px; border: none; }}")

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        state = index.data(Qt.ItemDataRole.CheckStateRole)
        if state is None:
            return
        self.initStyleOption(cell := QStyleOptionViewItem(option), index)
        element, colours = QStyle.SubElement.SE_ItemViewItemCheckIndicator, theme.colours
        rect = QRectF(self._view.style().subElementRect(element, cell, self._view))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill_rounded(painter, rect, theme.scale_length(6), colours.edge)
        fill_rounded(
            painter, inset_rect(rect, theme.scale_length(2)), theme.scale_length(4), colours.surface
        )
        if Qt.CheckState(state) == Qt.CheckState.Checked:
            paint_icon(painter, "check", inset_rect(rect, theme.scale_length(3)), colours.accent)
        painter.restore()


class CheckboxList(QListWidget):
    """A list in which a click anywhere on a row toggles its checkbox."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(CheckboxDelegate(self))
        self.setSpacing(theme.scale_length(4))

    def add_row(self, text: str, value: str, *, checked: bool) -> None:
        """Append a row that shows `text`, holds `value` and is initially `checked` or not."""
        row = QListWidgetItem(text)
        row.setData(Qt.ItemDataRole.UserRole, value)
        _set_checked(row, checked)
        self.addItem(row)

    def get_checked_values(self) -> list[str]:
        """Return the values of the checked rows."""
        rows = map(self.item, range(self.count()))
        return [row.data(Qt.ItemDataRole.UserRole) for row in rows if is_checked(row)]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row = self.itemAt(event.position().toPoint())
        was_checked = row is not None and is_checked(row)
        super().mouseReleaseEvent(event)
        if row is not None and event.button() == Qt.MouseButton.LeftButton:
            _set_checked(row, not was_checked)


def is_checked(row: QListWidgetItem) -> bool:
    """Return whether the checkbox of `row` is checked."""
    return row.checkState() == Qt.CheckState.Checked


def _set_checked(row: QListWidgetItem, checked: bool) -> None:
    row.setCheckState(Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked)
