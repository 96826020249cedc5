"""The pages for searching the picture catalogue and for tagging a picture with other concepts."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem

from desktop.features.authoring.ui.components import DraftPage, create_side_panel
from desktop.features.authoring.ui.tables import filter_items, load_picture_source
from desktop.ui.context import AppContext
from desktop.ui.widgets import (
    STRETCH,
    Art,
    Button,
    Card,
    Column,
    Grid,
    Label,
    Row,
    centre_widget,
    create_search_field,
    isolate_bidi,
    set_tab_order,
)
from desktop.ui.widgets.checkboxes import CheckboxList, is_checked
from resources import Picture, find_matching_pictures
from resources.importers.errors import InvalidMediaError
from resources.library.draft import Draft, DraftItem

_MAX_LISTED_WORDS = 200


class _WordPage(DraftPage):
    MAX_CONTENT_WIDTH = 1080

    def __init__(self, context: AppContext, draft: Draft, item: DraftItem) -> None:
        super().__init__(context)
        self.draft, self.item = draft, item


class CataloguePage(_WordPage):
    def build_content(self) -> None:
        self.set_title(
            self.tr("Pictures for “{word}”").format(word=isolate_bidi(self.item.entry.word[:40]))
        )
        meaning = self.item.entry.get_meaning()
        self.default_focus = search = create_search_field(
            self.tr("What should it show?"), self._search_catalogue, meaning
        )
        self._results = Column()
        self.body.add(search, self._results, STRETCH)
        self._search_catalogue(search.text())

    def _search_catalogue(self, text: str) -> None:
        self._results.delete_items()
        self.footer.delete_items()
        existing_sources = {picture.source for picture in self.item.entry.pictures}
        matches = [
            picture
            for picture in find_matching_pictures(text)
            if picture.source not in existing_sources
        ]
        cards = [
            Card(
                self.tr("Picture {number}").format(number=number),
                partial(self._add_pictures, [picture]),
                Row(self.context.assets.create_art(picture, 150), margin=16),
            )
            for number, picture in enumerate(matches, 1)
        ]
        if cards:
            self._results.add(Grid(cards, cell=180))
            self.footer.add(
                STRETCH,
                Button(
                    self.tr("Add them all"), partial(self._add_pictures, matches), "primary", "plus"
                ),
            )
        else:
            hint = self.tr("No new picture matches. Try an everyday word, such as dog or run.")
            self._results.add(Label(hint, "muted"))
        set_tab_order(self)

    def _add_pictures(self, pictures: list[Picture]) -> None:
        try:
            self.draft.add_pictures(self.item, pictures)
        except InvalidMediaError as error:
            self.navigator.show_error(error)
        else:
            self.navigator.pop_page()


class PicturePage(_WordPage):
    def __init__(
        self, context: AppContext, draft: Draft, item: DraftItem, picture_index: int
    ) -> None:
        super().__init__(context, draft, item)
        self._picture_index = picture_index

    def build_content(self) -> None:
        self.set_title(
            self.tr("What else does it show?"),
            self.tr("It will never be offered as a wrong answer for the words that you tick."),
        )
        art = Art(load_picture_source(self.context, self.draft, self._picture), 300)
        caption = Label(self.item.entry.label[:80], "heading", centred=True)
        search = create_search_field(self.tr("Search"), self._list_words)
        self.default_focus = self._word_checklist = CheckboxList(self.tr("Other words"))
        self._word_checklist.itemChanged.connect(self._update_concept_tag)
        self._list_words("")
        columns = Row(create_side_panel(Column(centre_widget(art), caption, STRETCH)), gap=20)
        self.body.add(
            columns.add(Column(search, self._word_checklist, gap=8), stretch=1), stretch=1
        )
        remove_button = Button(
            self.tr("Remove this picture"), self._remove_picture, "danger", "trash"
        )
        self.footer.insertWidget(0, remove_button)
        self.footer.add(Button(self.tr("Done"), self.go_back, "primary"))

    @property
    def _picture(self) -> Picture:
        return self.item.entry.pictures[self._picture_index]

    def _list_words(self, query: str) -> None:
        """Fill the checklist with the words that match `query`. Words that the picture is tagged
        with come first, followed by the words in the same lesson as `self.item`.
        """
        tagged_concepts = {concept for concept, _ in self._picture.other_concepts}
        others = sorted(
            (other for other in filter_items(self.draft.items, query) if other.entry.word),
            key=lambda item: (
                item.entry.concept not in tagged_concepts,
                item.lesson is not self.item.lesson,
            ),
        )
        self._word_checklist.clear()
        seen = {self.item.entry.concept}
        for entry in (other.entry for other in others[:_MAX_LISTED_WORDS]):
            if entry.concept not in seen:
                seen.add(entry.concept)
                texts = filter(None, (entry.label, entry.get_meaning()))
                query = "  ·  ".join(map(isolate_bidi, texts))
                self._word_checklist.add_row(
                    query, entry.concept, checked=entry.concept in tagged_concepts
                )

    def _update_concept_tag(self, row: QListWidgetItem) -> None:
        concept = row.data(Qt.ItemDataRole.UserRole)
        self.draft.set_picture_concept(self.item, self._picture_index, concept, is_checked(row))

    def _remove_picture(self) -> None:
        self.draft.remove_pictures(self.item, [self._picture])
        self.navigator.pop_page()
