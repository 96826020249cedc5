"""The page that creates a course from a file, a directory, the clipboard or an empty draft."""

from contextlib import ExitStack

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from desktop.features.authoring.ui.components import AuthoringPage
from desktop.features.authoring.ui.editor_page import EditorPage
from desktop.features.authoring.ui.preview_page import import_files
from desktop.ui.components import create_action_card
from desktop.ui.context import AppContext
from desktop.ui.file_dialogs import choose_directory, choose_files, get_dropped_files
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import STRETCH, Button, Column, Grid, Icon, Label, centre_widget
from desktop.ui.widgets.surfaces import create_antialiased_painter, inset_rect
from keenly_common.temporary import temporary_directory
from resources.library.draft import Draft, create_course_id


class _DropZone(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        with create_antialiased_painter(self) as painter:
            painter.setPen(
                QPen(QColor(theme.colours.edge), theme.scale_length(2), Qt.PenStyle.DashLine)
            )
            painter.setBrush(QColor(theme.colours.surface))
            corner = theme.scale_length(20)
            painter.drawRoundedRect(
                inset_rect(QRectF(self.rect()), theme.scale_length(4)), corner, corner
            )


class StartPage(AuthoringPage):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._temporary_files = ExitStack()
        self.setAcceptDrops(True)

    def build_content(self) -> None:
        self.set_title(self.tr("Add your own words"))
        self.default_focus = Button(self.tr("Choose a file"), self._choose_file, "primary")
        formats_text = self.tr("A spreadsheet, CSV or text, an Anki deck, or a Keenly course")
        zone = _DropZone()
        zone.setLayout(
            Column(
                STRETCH,
                centre_widget(Icon("upload", 64)),
                Label(self.tr("Drop a file or a folder here"), "heading", centred=True),
                Label(formats_text, "muted", centred=True),
                centre_widget(self.default_focus),
                STRETCH,
                gap=10,
                margin=20,
            )
        )
        actions = (
            (
                "picture",
                self.tr("A folder of pictures"),
                self.tr("Each named by its word, like perro.jpg"),
                self._choose_directory,
            ),
            (
                "book",
                self.tr("Paste a list"),
                self.tr("Copied from Quizlet or a spreadsheet"),
                self._import_clipboard,
            ),
            (
                "pencil",
                self.tr("Type them in"),
                self.tr("Start with an empty course"),
                self._create_empty_course,
            ),
        )
        cards = [create_action_card(*action) for action in actions]
        self.body.add(zone, stretch=1).add(Grid(cards, cell=240))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._import_clipboard()
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        import_files(self.context, get_dropped_files(event))

    def on_close(self) -> None:
        self._temporary_files.close()

    def _choose_file(self) -> None:
        if paths := choose_files(self, self.tr("Choose a file")):
            import_files(self.context, paths)

    def _choose_directory(self) -> None:
        if directory := choose_directory(self, self.tr("A folder of pictures")):
            import_files(self.context, [directory])

    def _import_clipboard(self) -> None:
        text = QGuiApplication.clipboard().text()
        if not text.strip():
            self.navigator.show_toast(self.tr("Copy a list of words first, then paste it here."))
            return
        parent = self.context.courses.library.data_directory
        directory = self._temporary_files.enter_context(temporary_directory(parent))
        path = directory / (self.tr("My words") + ".txt")
        path.write_text(text, encoding="utf-8-sig", errors="replace", newline="")
        import_files(self.context, [path])

    def _create_empty_course(self) -> None:
        title = self.tr("My words")
        draft = Draft(
            create_course_id(title), title, meaning_language=self.context.learner.language
        )
        draft.add_word()
        self.navigator.push_page(EditorPage(self.context, draft, is_new=True))
