"""The page for a course's title and language, and for deleting the course."""

from functools import partial

from desktop.features.authoring.ui.components import DraftPage, create_title_field
from desktop.ui.context import AppContext
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Label,
    Panel,
    Switch,
    create_labelled_column,
    isolate_bidi,
)
from resources.library.draft import Draft


class DetailsPage(DraftPage):
    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, draft: Draft, can_delete: bool) -> None:
        super().__init__(context)
        self.draft = draft
        self._can_delete = can_delete

    def build_content(self) -> None:
        draft = self.draft
        self.set_title(self.tr("Course"))
        self.default_focus = create_title_field(self.tr("Title"), draft.title, draft.set_title)
        diacritics_switch = Switch(
            self.tr("Accents and vowel marks are optional"),
            draft.diacritics_optional,
            partial(setattr, draft, "diacritics_optional"),
        )
        form = Column(
            create_labelled_column(self.default_focus),
            create_labelled_column(self.create_language_dropdown(self._set_language)),
            Label(self.tr("The language picks the voice that says the words."), "small"),
            diacritics_switch,
            margin=24,
        )
        self.body.add(Panel(form), STRETCH)
        if self._can_delete:
            delete_button = Button(
                self.tr("Delete this course"), self._confirm_deletion, "danger", "trash"
            )
            self.footer.insertWidget(0, delete_button)
        self.footer.add(Button(self.tr("Done"), self.go_back, "primary"))

    def _set_language(self, language: str) -> None:
        self.draft.set_language(language)
        self.rebuild_content()

    def _confirm_deletion(self) -> None:
        self.navigator.show_warning(
            self.tr("Delete “{title}”?").format(title=isolate_bidi(self.draft.title)),
            self.tr("It goes for everyone on this computer. The records of past sessions stay."),
            [(self.tr("Delete it"), self._delete_course), (self.tr("Keep it"), None)],
        )

    def _delete_course(self) -> None:
        context, library = self.context, self.context.courses.library
        message = self.tr("“{title}” is deleted.").format(title=isolate_bidi(self.draft.title))

        def on_deleted(_: None) -> None:
            self.close_authoring_pages()
            context.navigator.show_toast(message)

        context.tasks.run_task(
            self.tr("Deleting…"), lambda _: library.remove_course(self.draft.id), on_deleted
        )
