"""The preview of an import, displayed before the course is saved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from desktop.features.authoring.ui.components import (
    DraftPage,
    create_side_panel,
    create_title_field,
)
from desktop.features.authoring.ui.editor_page import EditorPage
from desktop.features.authoring.ui.tables import WarningsModel, WeightedTableView, WordsModel
from desktop.ui.context import AppContext
from desktop.ui.error_messages import translate_message
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Dropdown,
    Label,
    Options,
    Row,
    Switch,
    create_labelled_column,
    isolate_bidi,
)
from resources import Picture
from resources.importers.errors import ImportErrorCode
from resources.importers.wordlist import ImportOptions, ProgressCallback
from resources.library import StoredCourse
from resources.library.draft import DraftItem, create_course_id
from resources.library.importing import (
    PreparedImport,
    attach_confirmed_pictures,
    has_conflicting_version,
    prepare_import,
    suggest_pictures,
)


@dataclass(frozen=True)
class _PreviewData:
    paths: list[Path]
    result: PreparedImport
    suggestions: dict[DraftItem, tuple[Picture, ...]]
    confirmed_items: list[DraftItem]


def import_files(context: AppContext, paths: list[Path]) -> None:
    """Read `paths` in the background, then open the preview page."""

    def on_loaded(preview: _PreviewData) -> None:
        context.navigator.push_page(PreviewPage(context, preview))

    _load_preview(context, paths, ImportOptions(context.learner.language), on_loaded)


def _load_preview(
    context: AppContext,
    paths: list[Path],
    options: ImportOptions,
    on_success: Callable[[_PreviewData], object],
) -> None:
    library = context.courses.library

    def prepare_preview(progress: ProgressCallback) -> _PreviewData:
        result = prepare_import(paths, options, lambda fraction: progress(0.8 * fraction), library)
        # A course file already has its author's pictures, so none are suggested.
        suggestions = (
            {}
            if result.is_course_file
            else suggest_pictures(result.draft, lambda fraction: progress(0.8 + 0.2 * fraction))
        )
        return _PreviewData(
            paths, result, suggestions, attach_confirmed_pictures(result.draft, suggestions)
        )

    title = QCoreApplication.translate("PreviewPage", "Reading your words…")
    context.tasks.run_task(title, prepare_preview, on_success)


class PreviewPage(DraftPage):
    def __init__(self, context: AppContext, preview: _PreviewData) -> None:
        super().__init__(context)
        self._adopt_history = True
        self._set_preview(preview)

    def _set_preview(self, preview: _PreviewData) -> None:
        self._preview = preview
        self.draft, self._word_list = preview.result.draft, preview.result.word_list
        self._is_showing_words = bool(self.draft.items)

    def build_content(self) -> None:
        draft = self.draft
        self.set_title(self.tr("Check your words"))
        self._model = WordsModel(self.context, draft, suggestions=self._preview.suggestions)
        self._tables = {
            True: WeightedTableView(self.tr("Words"), self._model, self._get_column_weights()),
            False: WeightedTableView(
                self.tr("Left out"), WarningsModel(self._word_list), (1, 3, 6)
            ),
        }
        table_column = Column(gap=6)
        if not draft.items:
            table_column.add(Label(translate_message(ImportErrorCode.NO_WORDS), "error"))
        elif self._word_list.warnings:
            views = {
                True: self.tr("%n word(s)", "", len(draft.items)),
                False: self.tr("%n left out", "", len(self._word_list.warnings)),
            }
            self.header.add(
                Options(self.tr("Show"), views, self._is_showing_words, self._switch_table)
            )
        table_column.add(*self._tables.values(), stretch=1)
        if guess_count := len(self._preview.suggestions) - len(self._preview.confirmed_items):
            hint = self.tr(
                "%n picture(s) matched only the meaning. Tick any that fit.", "", guess_count
            )
            table_column.add(Label(hint, "muted"))
        self.body.add(
            Row(gap=20).add(table_column, stretch=1).add(create_side_panel(self._build_settings())),
            stretch=1,
        )
        # Call `_switch_table` only after the tables are in a layout, because Qt shows a visible
        # widget without a parent as a top-level window.
        self._switch_table(self._is_showing_words)
        if draft.items:
            summary = (
                self.tr("%n word(s)", "", len(draft.items)),
                self.tr("%n lesson(s)", "", len(draft.group_by_lesson())),
            )
            self.footer.insertWidget(0, Label(" · ".join(summary), "strong", wrap=False))
            self.default_focus = Button(
                self.tr("Add this course"), self._add_course, "primary", "check"
            )
            edit_button = Button(
                self.tr("Add and edit"), partial(self._add_course, True), icon="pencil"
            )
            self.footer.add(edit_button, self.default_focus)

    def _get_column_weights(self) -> tuple[float, ...]:
        entries = [item.entry for item in self.draft.items]
        has_pictures = bool(self._preview.suggestions) or any(entry.pictures for entry in entries)
        has_lesson_titles = any(not item.lesson.title.isdecimal() for item in self.draft.items)
        has_readings = any(entry.reading for entry in entries)
        return 2 * has_pictures, 3, 4, 2 * has_readings, 2.5 if has_lesson_titles else 1.6

    def _switch_table(self, words: bool) -> None:
        self._is_showing_words = words
        for shows_words, table in self._tables.items():
            table.setHidden(shows_words != words)

    def _build_settings(self) -> Column:
        draft, options = self.draft, self._word_list.applied_options
        column = Column(gap=8)
        if draft.items:
            title = create_title_field(self.tr("Title"), draft.title, draft.set_title)
            column.add(create_labelled_column(title))
            column.add(create_labelled_column(self.create_language_dropdown(draft.set_language)))
        if len(self._word_list.sheets) > 1:
            sheets = {name: name for name in self._word_list.sheets}
            dropdown = Dropdown(self.tr("Sheet"), sheets, options.sheet, self._select_sheet)
            column.add(create_labelled_column(dropdown))
        if options.columns:
            names = {
                str(index): name or "…" for index, name in enumerate(self._word_list.column_names)
            }
            dropdown_row = Row(gap=8)
            for side, label in enumerate((self.tr("Word"), self.tr("Meaning"))):
                choose = partial(self._select_column, options.columns, side)
                choice = Dropdown(label, names, str(options.columns[side]), choose)
                dropdown_row.add(create_labelled_column(choice), stretch=1)
            swap = partial(self._reload_preview, replace(options, columns=options.columns[::-1]))
            column.add(dropdown_row, Button(self.tr("Swap them"), swap, icon="repeat"))
        if confirmed_items := self._preview.confirmed_items:
            is_on = any(item.entry.pictures for item in confirmed_items)
            label = self.tr("Add pictures to %n word(s)", "", len(confirmed_items))
            column.add(Switch(label, is_on, self._toggle_suggestions))
        if draft.history:
            label = self.tr("Keep my Anki progress")
            adopt = partial(setattr, self, "_adopt_history")
            column.add(Switch(label, self._adopt_history, adopt))
        return column.add(STRETCH)

    def _select_sheet(self, name: str) -> None:
        self._reload_preview(ImportOptions(self.context.learner.language, sheet=name))

    def _select_column(self, columns: tuple[int, int], side: int, value: str) -> None:
        column, other = int(value), columns[1 - side]
        pair = (column, columns[side] if other == column else other)
        self._reload_preview(
            replace(self._word_list.applied_options, columns=pair[::-1] if side else pair)
        )

    def _reload_preview(self, options: ImportOptions) -> None:
        def on_loaded(preview: _PreviewData) -> None:
            preview.result.draft.set_title(self.draft.title)
            self._set_preview(preview)
            self.rebuild_content()

        _load_preview(self.context, self._preview.paths, options, on_loaded)

    def _toggle_suggestions(self, accepted: bool) -> None:
        for item in self._preview.confirmed_items if accepted else self._preview.suggestions:
            self._model.apply_suggestion(item, accepted)
        self._model.refresh_cells()

    def _add_course(self, open_editor: bool = False) -> None:
        library = self.context.courses.library
        self.context.tasks.run_task(
            self.tr("Saving…"),
            lambda _: has_conflicting_version(library, self.draft),
            lambda has_conflict: (
                self._resolve_conflict(open_editor)
                if has_conflict
                else self._save_course(open_editor)
            ),
        )

    def _resolve_conflict(self, open_editor: bool) -> None:
        def keep_both() -> None:
            self.draft.id = create_course_id(self.draft.title)
            self._save_course(open_editor)

        self.navigator.show_warning(
            self.tr("You have another version of this course"),
            self.tr("If you replace it, changes made to it here are lost. Progress is kept."),
            [
                (self.tr("Replace it"), partial(self._save_course, open_editor)),
                (self.tr("Keep both"), keep_both),
                (self.tr("Cancel"), None),
            ],
        )

    def _save_course(self, open_editor: bool) -> None:
        courses = self.context.courses
        if self._adopt_history and self.draft.history:
            save = partial(courses.save_with_history, self.context.learner.profile, self.draft)
        else:
            save = partial(courses.library.save_course, self.draft)
        self.context.tasks.run_task(
            self.tr("Saving…"), save, partial(self._handle_saved, open_editor)
        )

    def _handle_saved(self, open_editor: bool, course: StoredCourse) -> None:
        context, draft = self.context, self.draft
        self.close_authoring_pages()
        if open_editor:
            context.navigator.push_page(EditorPage(context, draft))
        else:
            ready = self.tr("“{title}” is ready to learn.")
            context.navigator.show_toast(ready.format(title=isolate_bidi(course.get_title())))
