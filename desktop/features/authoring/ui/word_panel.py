"""The editor's side panel, with the pictures and lesson of the selected word."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop.features.authoring.ui.components import create_title_field
from desktop.features.authoring.ui.picture_pages import CataloguePage, PicturePage
from desktop.features.authoring.ui.tables import load_picture_source
from desktop.ui.context import AppContext
from desktop.ui.file_dialogs import choose_files
from desktop.ui.navigation import Screen
from desktop.ui.widgets import (
    STRETCH,
    Art,
    Button,
    Card,
    Column,
    Grid,
    Label,
    Row,
    create_labelled_column,
    set_tab_order,
)
from resources import Picture
from resources.importers.media.staging import PICTURE_SUFFIXES
from resources.importers.wordlist import ProgressCallback
from resources.library.draft import Draft, DraftItem


class WordPanel(QWidget):
    def __init__(
        self,
        context: AppContext,
        draft: Draft,
        on_change: Callable[[], None],
        on_remove: Callable[[DraftItem], None],
    ) -> None:
        super().__init__()
        self._context, self._draft = context, draft
        self._on_change, self._on_remove = on_change, on_remove
        self._item: DraftItem | None = None
        self._column = Column(gap=4)
        self.setLayout(self._column)

    def show_word(self, item: DraftItem | None) -> None:
        """Rebuild the panel for `item`, or display a placeholder if it is None."""
        self._item = item
        self._column.delete_items()
        if item is None:
            self._column.add(Label(self.tr("No word is selected."), "muted"), STRETCH)
            return
        heading = Label(item.entry.label[:40] or self.tr("New word"), "heading")
        remove = partial(self._on_remove, item)
        remove_button = Button(
            self.tr("Remove this word"), remove, "danger", "trash", icon_only=True
        )
        self._column.add(Row().add(heading, stretch=1).add(remove_button))
        if pictures := item.entry.pictures:
            cards = [
                self._create_card(item, index, picture) for index, picture in enumerate(pictures)
            ]
            hint = self.tr("Choose a picture to mark what else it shows.")
            self._column.add(Grid(cards, cell=66), Label(hint, "small"))
        else:
            hint = self.tr("With no picture, its meaning is shown as a text card.")
            self._column.add(Label(hint, "small"))
        browse = partial(self._open_page, CataloguePage, item)
        lesson = create_title_field(
            self.tr("Name of its lesson"), item.lesson.title, lambda _: None
        )
        lesson.editingFinished.connect(lambda: self._rename_lesson(item, lesson.text()))
        self._column.add(
            Button(self.tr("Add picture files"), self._choose_files, icon="upload"),
            Button(self.tr("Find in the catalogue"), browse, icon="picture"),
            STRETCH,
            create_labelled_column(lesson),
        )
        set_tab_order(self._context.navigator.current_page)

    def add_files(self, paths: Sequence[Path]) -> None:
        """Stage the pictures at `paths` in the background, and add them to the selected word."""

        def stage_pictures(progress: ProgressCallback) -> None:
            pictures = []
            for index, path in enumerate(paths):
                progress(index / len(paths))
                pictures.append(draft.stage_picture(path))
            if item:
                draft.add_pictures(item, pictures)

        context, draft, item = self._context, self._draft, self._item
        context.tasks.run_task(
            self.tr("Adding pictures…"),
            stage_pictures,
            lambda _: context.navigator.current_page.on_enter(),
        )

    def _create_card(self, item: DraftItem, picture_index: int, picture: Picture) -> Card:
        name = self.tr("Picture {number}").format(number=picture_index + 1)
        art = Art(load_picture_source(self._context, self._draft, picture), 52)
        page = partial(PicturePage, picture_index=picture_index)
        return Card(name, partial(self._open_page, page, item), Row(art, margin=(6, 9)))

    def _open_page(
        self, page: Callable[[AppContext, Draft, DraftItem], Screen], item: DraftItem
    ) -> None:
        self._context.navigator.push_page(page(self._context, self._draft, item))

    def _rename_lesson(self, item: DraftItem, title: str) -> None:
        self._draft.rename_lesson(item.lesson, title)
        self._on_change()

    def _choose_files(self) -> None:
        name_filter = " ".join(f"*{suffix}" for suffix in sorted(PICTURE_SUFFIXES))
        if paths := choose_files(self, self.tr("Add picture files"), name_filter):
            self.add_files(paths)
