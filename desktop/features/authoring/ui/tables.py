"""Table models and a view for a draft's items and an import's warnings."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from desktop.ui.context import AppContext
from desktop.ui.error_messages import translate_message
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import escape_tooltip
from desktop.ui.widgets.art import paint_picture
from desktop.ui.widgets.checkboxes import CheckboxDelegate
from desktop.ui.widgets.surfaces import fill_rounded, inset_rect
from resources import Picture
from resources.importers.wordlist import WordList
from resources.library.draft import Draft, DraftItem, format_spellings

type Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_THUMBNAIL_PIXELS = 36


class WordColumn(IntEnum):
    """The column indices of `WordsModel`."""

    PICTURE = 0
    WORD = 1
    MEANING = 2
    READING = 3
    LESSON = 4


def load_picture_source(context: AppContext, draft: Draft, picture: Picture) -> bytes | str:
    """Return the image bytes or text of `picture`, using the file staged in `draft` if any."""
    staged = draft.staging.paths.get(picture.source)
    return staged.read_bytes() if staged else context.assets.load_picture(picture)


def render_thumbnail(source: bytes | str, size: int, pixel_ratio: float) -> QPixmap:
    """Render `source` as a square of `size` logical pixels at `pixel_ratio`."""
    side = theme.scale_length(size)
    pixmap = QPixmap(QSize(side, side) * pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill_rounded(painter, QRectF(0, 0, side, side), side / 5, theme.colours.paper)
        paint_picture(painter, inset_rect(QRectF(0, 0, side, side), side / 20), source)
    return pixmap


class _HeadedTableModel(QAbstractTableModel):
    headings: Sequence[str]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_column_heading = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self.headings[section] if is_column_heading else None


class WordsModel(_HeadedTableModel):
    """A table model with one row for each item of `draft`.

    `suggestions` maps an item to the pictures that are attached when its checkbox is checked.
    """

    edited = Signal()

    def __init__(
        self,
        context: AppContext,
        draft: Draft,
        editable: bool = False,
        suggestions: dict[DraftItem, tuple[Picture, ...]] | None = None,
    ) -> None:
        super().__init__()
        self._context, self._draft, self._editable = context, draft, editable
        self._suggestions = suggestions or {}
        self.rows = list(draft.items)
        self.headings = (
            self.tr("Picture"),
            self.tr("Word"),
            self.tr("Meaning"),
            self.tr("Reading"),
            self.tr("Lesson"),
        )

    def filter_rows(self, query: str) -> None:
        """Restrict the rows to the items that contain `query`."""
        self.beginResetModel()
        self.rows = filter_items(self._draft.items, query)
        self.endResetModel()

    def refresh_cells(self) -> None:
        """Emit `dataChanged` for every cell."""
        if self.rows:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.rows) - 1, WordColumn.LESSON)
            )

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() != WordColumn.PICTURE:
            return flags | Qt.ItemFlag.ItemIsEditable if self._editable else flags
        has_suggestion = self.rows[index.row()] in self._suggestions
        return flags | Qt.ItemFlag.ItemIsUserCheckable if has_suggestion else flags

    def data(self, index: Index, role: int = 0) -> Any:
        item = self.rows[index.row()]
        if index.column() == WordColumn.PICTURE:
            return self._get_picture_data(item, role)
        if role in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            text = _get_cell_texts(item)[index.column() - 1]
            return text and escape_tooltip(text) if role == Role.ToolTipRole else text
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        item = self.rows[index.row()]
        if role == Role.CheckStateRole:
            self.apply_suggestion(item, Qt.CheckState(value) == Qt.CheckState.Checked)
        elif value == _get_cell_texts(item)[index.column() - 1]:
            return False
        elif index.column() == WordColumn.LESSON:
            self._draft.move_word(item, value)
        else:
            texts = list(_get_cell_texts(item)[:3])
            texts[index.column() - 1] = value
            self._draft.edit_word(item, *texts)
        self.dataChanged.emit(index, index)
        self.edited.emit()
        return True

    def apply_suggestion(self, item: DraftItem, accepted: bool) -> None:
        """Attach the suggested pictures to `item` if `accepted`, and otherwise remove them."""
        change = self._draft.add_pictures if accepted else self._draft.remove_pictures
        change(item, self._suggestions[item])

    def _get_picture_data(self, item: DraftItem, role: int) -> Any:
        pictures = item.entry.pictures or self._suggestions.get(item, ())
        if role == Role.DecorationRole and pictures:
            source = load_picture_source(self._context, self._draft, pictures[0])
            return render_thumbnail(
                source, _THUMBNAIL_PIXELS, self._context.navigator.window().devicePixelRatioF()
            )
        if role == Role.CheckStateRole and item in self._suggestions:
            return Qt.CheckState.Checked if item.entry.pictures else Qt.CheckState.Unchecked
        if role == Role.AccessibleTextRole:
            return self.tr("%n picture(s)", "", len(pictures))
        return None


def _get_cell_texts(item: DraftItem) -> tuple[str, str, str, str]:
    return (
        format_spellings(item.entry),
        item.entry.get_meaning(),
        item.entry.reading,
        item.lesson.title,
    )


def filter_items(items: Sequence[DraftItem], query: str) -> list[DraftItem]:
    """Return the `items` with a text column that contains `query`, ignoring case."""
    normalized_query = query.strip().casefold()
    if not normalized_query:
        return list(items)
    return [
        item for item in items if normalized_query in "\n".join(_get_cell_texts(item)).casefold()
    ]


class WarningsModel(_HeadedTableModel):
    def __init__(self, word_list: WordList) -> None:
        super().__init__()
        self._warnings = word_list.warnings
        position_heading = self.tr("Line") if word_list.unit == "line" else self.tr("Note")
        self.headings = (position_heading, self.tr("Text"), self.tr("Why"))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._warnings)

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        line, code, text = self._warnings[index.row()]
        cell = (str(line or ""), text, translate_message(code))[index.column()]
        return cell and escape_tooltip(cell) if role == Role.ToolTipRole else cell


class WeightedTableView(QTableView):
    """A table whose column widths are proportional to `weights`. A weight of 0 hides a column."""

    def __init__(self, name: str, model: _HeadedTableModel, weights: Sequence[float]) -> None:
        super().__init__()
        self._weights = weights
        self.setAccessibleName(name)
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(CheckboxDelegate(self))
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column, weight in enumerate(weights):
            self.setColumnHidden(column, not weight)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.verticalHeader().setDefaultSectionSize(theme.scale_text(_THUMBNAIL_PIXELS + 10))
        available_width, weights = self.viewport().width(), sum(self._weights)
        # Size the columns in ascending order of weight, because a narrow column's header may need
        # more than its proportional width, which reduces the width of the others.
        for weight, column in sorted(
            (value, index) for index, value in enumerate(self._weights) if value
        ):
            width = max(
                int(available_width * weight / weights),
                self.horizontalHeader().sectionSizeHint(column),
            )
            self.setColumnWidth(column, width)
            available_width, weights = available_width - width, weights - weight

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            event.ignore()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            editable = self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
            if editable and self.state() != QTableView.State.EditingState:
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)
            # Accept the event, so that an arrow key at the table's edge does not move the focus.
            event.accept()
