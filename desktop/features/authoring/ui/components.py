"""The widgets and base pages shared by the import preview and the editor."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QLocale
from PySide6.QtGui import QDragEnterEvent
from PySide6.QtWidgets import QWidget

from desktop.ui.context import AppPage
from desktop.ui.file_dialogs import get_dropped_files
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import Column, Dropdown, Field
from resources.importers.lists.headings import LANGUAGE_CODES
from resources.importers.wordlist import MAX_TITLE_LENGTH
from resources.library.draft import Draft

# Display names by language code, used where the native name from `QLocale` is unsuitable, for
# example because it includes a country or a script.
_LANGUAGE_NAME_OVERRIDES = {"en": "English", "es": "Español", "la": "Latina", "zh": "中文"}


def create_side_panel(column: Column) -> QWidget:
    """Return a fixed-width widget with the layout `column`."""
    panel = QWidget()
    panel.setLayout(column)
    panel.setFixedWidth(theme.scale_text(310))
    return panel


def create_title_field(name: str, title: str, on_edit: Callable[[str], object]) -> Field:
    """Return a field labelled `name` that contains `title` and calls `on_edit` on each edit."""
    field = Field(name)
    field.setMaxLength(MAX_TITLE_LENGTH)
    field.setText(title)
    field.setCursorPosition(0)
    field.textEdited.connect(on_edit)
    return field


class AuthoringPage(AppPage):
    """The base class of the authoring pages, which accept dragged files."""

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if get_dropped_files(event):
            event.acceptProposedAction()


class DraftPage(AuthoringPage):
    """An authoring page that displays `draft`."""

    MAX_CONTENT_WIDTH = 1400
    draft: Draft

    def create_language_dropdown(self, on_change: Callable[[str], object]) -> Dropdown:
        """Return a language selector that calls `on_change` with the selected code."""
        names = {"": QCoreApplication.translate("DraftPage", "Another language")}
        for code in filter(None, (*LANGUAGE_CODES, self.draft.language)):
            names[code] = (
                _LANGUAGE_NAME_OVERRIDES.get(code)
                or QLocale(code).nativeLanguageName().title()
                or code
            )
        name = QCoreApplication.translate("DraftPage", "Language of the words")
        return Dropdown(name, names, self.draft.language, on_change)

    def close_authoring_pages(self) -> None:
        """Pop pages from the navigation stack until the current page is not an `AuthoringPage`."""
        while isinstance(self.navigator.current_page, AuthoringPage) and self.navigator.can_go_back:
            self.navigator.pop_page()
