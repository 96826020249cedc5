"""The course editor: editing words and pictures, saving and exporting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from desktop.features.authoring.ui.components import DraftPage, create_side_panel
from desktop.features.authoring.ui.details_page import DetailsPage
from desktop.features.authoring.ui.tables import WeightedTableView, WordColumn, WordsModel
from desktop.features.authoring.ui.word_panel import WordPanel
from desktop.ui.context import AppContext
from desktop.ui.file_dialogs import choose_new_file, get_dropped_files
from desktop.ui.stack_window import QuestionPage
from desktop.ui.tasks import TaskPage
from desktop.ui.widgets import Button, Column, Row, create_search_field, isolate_bidi
from resources.importers.wordlist import ProgressCallback
from resources.library import Library, StoredCourse
from resources.library.course_file import COURSE_FILE_SUFFIX, write_course_file
from resources.library.draft import Draft, DraftItem
from resources.library.spreadsheet import write_csv

_Hint = QAbstractItemDelegate.EndEditHint


def edit_course(context: AppContext, course_id: str) -> None:
    """Load the stored course `course_id` and open the editor. Built-in courses are ignored."""
    course = context.courses.library.get_course(course_id)
    if isinstance(course, StoredCourse):
        context.tasks.run_task(
            QCoreApplication.translate("EditorPage", "Opening…"),
            lambda _: Draft.from_course(course),
            lambda draft: context.navigator.push_page(EditorPage(context, draft)),
        )


class _EditableTable(WeightedTableView):
    """An editable table where Enter and Tab advance from word to meaning, then to the next row."""

    def __init__(self, name: str, model: WordsModel, add_word: Callable[[], None]) -> None:
        super().__init__(name, model, (1.7, 3, 3.6, 2, 1.9))
        self._model, self._add_word = model, add_word

    def edit_cell(self, row: int, column: WordColumn) -> None:
        """Open the cell editor at `row` and `column`."""
        self.setFocus()
        self.setCurrentIndex(self._model.index(row, column))
        self.edit(self.currentIndex())

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:  # noqa: N802
        super().closeEditor(editor, _Hint.NoHint)
        row, column = self.currentIndex().row(), self.currentIndex().column()
        if hint not in (_Hint.SubmitModelCache, _Hint.EditNextItem):
            return
        entry = self._model.rows[row].entry
        if (
            column == WordColumn.WORD
            and entry.word
            and (hint == _Hint.EditNextItem or not entry.meanings)
        ):
            self.edit_cell(row, WordColumn.MEANING)
        elif column == WordColumn.MEANING and row + 1 < len(self._model.rows):
            self.setCurrentIndex(self._model.index(row + 1, WordColumn.WORD))
        elif column == WordColumn.MEANING and entry.word:
            self._add_word()


class EditorPage(DraftPage):
    def __init__(self, context: AppContext, draft: Draft, is_new: bool = False) -> None:
        super().__init__(context)
        self.draft = draft
        draft.staging.parent_directory = context.courses.library.data_directory
        self._saved_content = self._get_content()
        self._is_new = is_new
        self._query = ""
        self._selected_item = next(iter(draft.items), None)
        self.setAcceptDrops(True)
        self.navigator.window().installEventFilter(self)

    def build_content(self) -> None:
        self.set_title(isolate_bidi(self.draft.title))
        search = create_search_field(self.tr("Search"), self._apply_search, self._query)
        self.header.add(search, Button(self.tr("Course"), self._open_details, icon="settings"))
        self._model = WordsModel(self.context, self.draft, editable=True)
        self._table = _EditableTable(self.tr("Words"), self._model, self._add_word)
        self._panel = WordPanel(
            self.context, self.draft, self._model.refresh_cells, self._remove_word
        )
        self._model.edited.connect(self._sync_selection)
        self._table.selectionModel().currentRowChanged.connect(self._sync_selection)
        self.body.add(
            Row(gap=16).add(self._table, stretch=1).add(create_side_panel(Column(self._panel))),
            stretch=1,
        )
        self.footer.insertWidget(0, Button(self.tr("Add a word"), self._add_word, icon="plus"))
        self.footer.add(
            Button(self.tr("Save as CSV"), partial(self._export_course, ".csv", write_csv)),
            Button(
                self.tr("Save to hand out"),
                partial(self._export_course, COURSE_FILE_SUFFIX, write_course_file),
                icon="download",
            ),
            Button(self.tr("Save"), self._save_course, "primary", "check"),
        )
        self.default_focus = self._table
        self._apply_search(self._query)

    def _apply_search(self, text: str) -> None:
        self._query = text
        self._model.filter_rows(text)
        rows = self._model.rows
        row = rows.index(self._selected_item) if self._selected_item in rows else 0
        self._table.setCurrentIndex(self._model.index(row, WordColumn.WORD))
        self._sync_selection()

    def _sync_selection(self) -> None:
        row = self._table.currentIndex().row()
        self._selected_item = self._model.rows[row] if row >= 0 else None
        self._panel.show_word(self._selected_item)

    def _select_item(self, item: DraftItem | None) -> None:
        self._selected_item, previous_query, self._query = item, self._query, ""
        if previous_query:
            self.rebuild_content()
        else:
            self._apply_search("")

    def _add_word(self) -> None:
        self._table.setFocus()
        self._select_item(self.draft.add_word())
        self._table.edit_cell(len(self._model.rows) - 1, WordColumn.WORD)

    def _remove_word(self, item: DraftItem) -> None:
        rows = self._model.rows
        row = rows.index(item)
        self._selected_item = next(
            iter(rows[row + 1 : row + 2] + rows[max(0, row - 1) : row]), None
        )
        self.draft.remove_words([item])
        self._apply_search(self._query)
        self._table.setFocus()

    def _open_details(self) -> None:
        self.navigator.push_page(DetailsPage(self.context, self.draft, can_delete=not self._is_new))

    def dropEvent(self, event: QDropEvent) -> None:
        """Add the dropped pictures to the row under the cursor, or else to the selected row."""
        event.acceptProposedAction()
        index = self._table.indexAt(
            self._table.viewport().mapFrom(self, event.position().toPoint())
        )
        if index.isValid():
            self._table.setCurrentIndex(index)
        self._panel.add_files(get_dropped_files(event))

    def _get_content(self) -> tuple[object, ...]:
        return replace(self.draft, items=self._get_nonempty_items()).get_content()

    def _get_nonempty_items(self) -> list[DraftItem]:
        """Return the draft's items that have a word, a meaning or a picture."""
        return [
            item
            for item in self.draft.items
            if item.entry.word or item.entry.meanings or item.entry.pictures
        ]

    def _commit_cell_editor(self) -> None:
        """Commit and close an open cell editor, even if the window is inactive."""
        if editor := self._table.indexWidget(self._table.currentIndex()):
            self._table.commitData(editor)
            self._table.closeEditor(editor, _Hint.NoHint)
        if self.navigator.current_page is self:
            self._table.setFocus()

    def _run_save_task(
        self, job: Callable[[ProgressCallback], object], on_success: Callable[[], object]
    ) -> None:
        self._commit_cell_editor()
        self.draft.items[:] = self._get_nonempty_items()
        self._select_item(self.draft.find_incomplete_item() or self._selected_item)
        self.context.tasks.run_task(self.tr("Saving…"), job, lambda _: on_success())

    def _save_course(self, on_success: Callable[[], object] | None = None) -> None:
        def on_saved() -> None:
            self._saved_content = self._get_content()
            self.close_authoring_pages()
            saved = self.tr("“{title}” is saved.")
            self.navigator.show_toast(saved.format(title=isolate_bidi(self.draft.title)))
            if on_success:
                on_success()

        self._run_save_task(partial(self.context.courses.library.save_course, self.draft), on_saved)

    def _export_course(
        self, suffix: str, write: Callable[[Draft, Library, Path, ProgressCallback], None]
    ) -> None:
        if path := choose_new_file(self, self.tr("Save"), self.draft.title + suffix):
            job = partial(write, self.draft, self.context.courses.library, path)
            self._run_save_task(job, partial(self.navigator.show_saved_toast, path))

    def go_back(self) -> None:
        self._commit_cell_editor()
        if self._get_content() == self._saved_content:
            self.navigator.pop_page()
        else:
            self._confirm_unsaved_changes(None)

    def _confirm_unsaved_changes(self, on_success: Callable[[], object] | None) -> None:
        def discard_changes() -> None:
            self._saved_content = self._get_content()
            (on_success or self.navigator.pop_page)()

        self.navigator.ask_question(
            self.tr("Save your changes?"),
            self.tr("Past sessions stay as they were, and so does everyone's progress."),
            [
                (self.tr("Save"), partial(self._save_course, on_success)),
                (self.tr("Don't save"), discard_changes),
                (self.tr("Keep editing"), None),
            ],
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Intercept the window's close event to ask about unsaved changes."""
        if event.type() != QEvent.Type.Close:
            return False
        self._commit_cell_editor()
        if self._get_content() == self._saved_content:
            return False
        event.ignore()
        if not isinstance(self.navigator.current_page, QuestionPage | TaskPage):
            self._confirm_unsaved_changes(self.navigator.close)
        return True

    def on_close(self) -> None:
        self.navigator.window().removeEventFilter(self)
