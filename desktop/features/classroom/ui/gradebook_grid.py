"""The gradebook's table model and view. Each word status has an icon as well as a colour."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    Qt,
)
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from desktop.features.classroom.gradebook import Gradebook
from desktop.features.classroom.learner_progress import WordStatus
from desktop.features.classroom.ui.labels import ClassroomLabels
from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import escape_tooltip, isolate_bidi
from desktop.ui.widgets.surfaces import fill_rounded, inset_rect

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# The icon name and the theme's foreground and background colour names, by word status.
STATUS_STYLES = {
    WordStatus.KNOWN: ("check", "good", "good_soft"),
    WordStatus.LEARNING: ("repeat", "accent", "accent_soft"),
    WordStatus.STRUGGLING: ("cross", "bad", "bad_soft"),
}
# Word columns start at index 2, after the learner's name (0) and status (1) columns.
_FIRST_WORD_COLUMN = 2
_ROOT = QModelIndex()


class GradebookModel(QAbstractTableModel):
    """The table model of a `Gradebook`."""

    gradebook = Gradebook(None, (), (), (), ())

    def set_gradebook(self, gradebook: Gradebook) -> None:
        """Display `gradebook`, keeping the scroll position if the row count and words match."""
        if (len(gradebook.rows), gradebook.words) == (
            len(self.gradebook.rows),
            self.gradebook.words,
        ):
            self.gradebook = gradebook
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        else:
            self.beginResetModel()
            self.gradebook = gradebook
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self.gradebook.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return _FIRST_WORD_COLUMN + len(self.gradebook.words)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if section < _FIRST_WORD_COLUMN:
            return (
                ClassroomLabels().get_column_headers()[section]
                if role == Role.DisplayRole
                else None
            )
        word = self.gradebook.words[section - _FIRST_WORD_COLUMN]
        if role == Role.ToolTipRole:
            return escape_tooltip(f"{isolate_bidi(word.label)}: {isolate_bidi(word.get_meaning())}")
        return word.label if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        row = self.gradebook.rows[index.row() - 1] if index.row() else None
        word = index.column() - _FIRST_WORD_COLUMN
        if role == Role.UserRole:
            return row.word_statuses[word].value if row and word >= 0 else None
        if role == Role.ForegroundRole:
            needs_help = row and row.alerts and index.column() == 1
            return QColor(theme.colours.bad if needs_help else theme.colours.ink)
        if role == Role.BackgroundRole:
            return QColor(theme.colours.sun_soft) if row and row.alerts and word < 0 else None
        if role == Role.FontRole:
            return theme.create_font(16) if not row or index.column() == 0 else None
        if role == Role.TextAlignmentRole:
            left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            return left if word < 0 else Qt.AlignmentFlag.AlignCenter
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = get_cell_text(self.gradebook, index.row(), index.column())
        return text if role == Role.DisplayRole else escape_tooltip(text)


def get_cell_text(gradebook: Gradebook, row: int, column: int) -> str:
    """Return the text of `gradebook` at `row` and `column`. Row 0 holds the class totals."""
    labels, word = ClassroomLabels(), column - _FIRST_WORD_COLUMN
    if not row:
        return labels.get_totals_labels()[column] if word < 0 else str(gradebook.count_known(word))
    progress = gradebook.rows[row - 1]
    if word >= 0:
        return labels.get_word_status_labels()[progress.word_statuses[word]]
    return labels.describe_progress(progress) if column else progress.profile.name


class _StatusDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (word_status := index.data(Role.UserRole)):
            super().paint(painter, option, index)
            return
        box = inset_rect(QRectF(option.rect), theme.scale_length(2))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, QRectF(option.rect), theme.scale_length(9), theme.colours.ink)
        icon, foreground, background = STATUS_STYLES.get(word_status, ("", "", "page"))
        fill_rounded(painter, box, theme.scale_length(7), getattr(theme.colours, background))
        if icon:
            square = QRectF(0, 0, theme.scale_length(17), theme.scale_length(17))
            square.moveCenter(box.center())
            paint_icon(painter, icon, square, getattr(theme.colours, foreground))
        painter.restore()


class _RotatingHeader(QHeaderView):
    """A header that rotates all word labels by 90 degrees if any is wider than its column."""

    is_rotated = False

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:  # noqa: N802
        painter.save()
        painter.fillRect(rect, QColor(theme.colours.sunken))
        painter.setFont(theme.create_font(15))
        painter.setPen(QColor(theme.colours.ink))
        pad, align = theme.scale_length(4), Qt.AlignmentFlag
        box, side = rect.adjusted(pad, pad, -pad, -pad), align.AlignLeft | align.AlignBottom
        if section >= _FIRST_WORD_COLUMN and self.is_rotated:
            painter.translate(rect.bottomLeft())
            painter.rotate(-90)
            box = QRect(2 * pad, 0, rect.height() - 3 * pad, rect.width())
            side = align.AlignLeft | align.AlignVCenter
        elif section >= _FIRST_WORD_COLUMN:
            side = align.AlignHCenter | align.AlignBottom
        text = self.model().headerData(section, self.orientation(), Role.DisplayRole)
        fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, side | align.AlignAbsolute, fitted)
        painter.restore()


class GradebookView(QTableView):
    """The table view of a gradebook, with columns fitted to the viewport."""

    def __init__(self, model: GradebookModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model, self._header = model, _RotatingHeader(Qt.Orientation.Horizontal)
        self.setAccessibleName(self.tr("Students by words"))
        self.setHorizontalHeader(self._header)
        self.setModel(model)
        self.setItemDelegate(_StatusDelegate(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalHeader().hide()
        model.modelReset.connect(self._fit_columns)
        model.dataChanged.connect(self._fit_columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        words, available_width = self._model.gradebook.words, self.viewport().width()
        name_width = theme.scale_text(160)
        # Widen the status column to fit its text, but leave each word column its minimum width of
        # 32 scaled pixels.
        preferred_width = min(
            self.sizeHintForColumn(1) + theme.scale_length(12),
            available_width - name_width - theme.scale_length(32) * len(words),
        )
        status_width = max(theme.scale_text(250), preferred_width)
        word_width = max(
            theme.scale_length(32),
            min(
                theme.scale_length(110),
                (available_width - name_width - status_width) // max(1, len(words)),
            ),
        )
        widths = [
            name_width,
            max(status_width, available_width - name_width - word_width * len(words)),
            *[word_width] * len(words),
        ]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        metrics = QFontMetrics(theme.create_font(15))
        max_label_width = max((metrics.horizontalAdvance(word.label) for word in words), default=0)
        self._header.is_rotated = max_label_width > word_width - theme.scale_length(10)
        height = (
            min(max_label_width, theme.scale_text(100))
            if self._header.is_rotated
            else metrics.height()
        )
        self._header.setFixedHeight(height + theme.scale_length(16))
        self.verticalHeader().setDefaultSectionSize(theme.scale_text(31))
