"""The base window: a stack of pages, the theme, toasts and question pages."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from desktop.ui.navigation import DialogChoice, Navigator, Screen
from desktop.ui.page import Page
from desktop.ui.routes import Route
from desktop.ui.theme import stylesheet
from desktop.ui.theme.icons import load_drawing
from desktop.ui.theme.pictures import render_pixmap
from desktop.ui.theme.theme import DARK, LIGHT, MIN_WINDOW_SIZE, compute_zoom, load_fonts, theme
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Label,
    Panel,
    Row,
    announce_text,
    isolate_bidi,
)
from desktop.ui.widgets.buttons import ButtonVariant
from desktop.ui.widgets.layouts import Box

_TOAST_DURATION_MS = 8000


class StackWindow(QMainWindow):
    """Implements `Navigator`. A subclass that accepts routes overrides `open_route`."""

    def __init__(self) -> None:
        super().__init__()
        load_fonts()
        self.setWindowTitle("Keenly")
        self.setWindowIcon(QIcon(render_pixmap(load_drawing("keenly"), 128)))
        # Leave space for a title bar and a task bar on the smallest supported display.
        self.setMinimumSize(MIN_WINDOW_SIZE.width() - 64, MIN_WINDOW_SIZE.height() - 80)
        self.resize(MIN_WINDOW_SIZE)
        self._stack: list[Screen] = []
        self._content_layout = Column()
        central_widget = QWidget()
        central_widget.setLayout(self._content_layout)
        self.setCentralWidget(central_widget)
        self.toast_label = Label(style="strong", centred=True)
        self._toast = Panel(Row(self.toast_label, margin=(20, 10)), "ink")
        self._toast.setParent(self)
        self._toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._toast.hide()
        self._toast_timer = QTimer(self, singleShot=True, interval=_TOAST_DURATION_MS)
        self._toast_timer.timeout.connect(self._toast.hide)
        theme.colours, theme.zoom, theme.text_zoom = LIGHT, 1.0, 1.0
        self._apply_stylesheet()

    @property
    def current_page(self) -> Screen:
        return self._stack[-1]

    @property
    def can_go_back(self) -> bool:
        return len(self._stack) > 1

    def open_route(self, route: Route, show: Callable[[Screen], None]) -> None:
        """Resolve `route`, and pass its page, if it has one, to `show`."""
        raise NotImplementedError(f"{type(self).__name__} has no router for {route!r}")

    def push_page(self, target: Screen | Route) -> None:
        """Show `target` above the current page."""
        if isinstance(target, Route):
            self.open_route(target, self.push_page)
            return
        if self._stack:
            self.current_page.hide()
        self.hide_toast()
        self._stack.append(target)
        self._content_layout.add(target)
        self._enter_current_page()

    def pop_page(self) -> None:
        """Close the current page, unless it is the only one."""
        if self.can_go_back:
            self._close_current_page()
            self._enter_current_page()

    def replace_page(self, target: Screen | Route) -> None:
        """Close the current page and show `target` instead."""
        if isinstance(target, Route):
            self.open_route(target, self.replace_page)
        else:
            self._close_current_page()
            self.push_page(target)

    def pop_to_root(self) -> None:
        """Close every page except the first."""
        while self.can_go_back:
            self._close_current_page()
        self._enter_current_page()

    def _enter_current_page(self) -> None:
        screen = self.current_page
        screen.on_enter()
        if screen is self.current_page:
            screen.show()

    def _close_current_page(self) -> None:
        screen = self._stack.pop()
        screen.on_close()
        self._content_layout.delete_widget(screen)

    def ask_question(
        self,
        title: str,
        text: str,
        choices: Sequence[DialogChoice],
        main_variant: ButtonVariant = "primary",
    ) -> None:
        """Show a page with `title`, `text` and a button for each of `choices`.

        The first button has the style `main_variant`, and Escape selects the last choice.
        """
        self.push_page(QuestionPage(self, title, text, choices, main_variant))

    def show_warning(self, title: str, text: str, choices: Sequence[DialogChoice]) -> None:
        """Like `ask_question`, but style the first of `choices` as destructive."""
        self.ask_question(title, text, choices, "danger")

    def show_message(self, title: str, text: str) -> None:
        """Show `title` and `text` with an OK button."""
        self.ask_question(title, text, [(self.tr("OK"), None)])

    def show_error(self, error: Exception) -> None:
        """Show the translated message of `error`."""
        from desktop.ui.error_messages import describe_error

        self.show_message(self.tr("That didn't work"), describe_error(error))

    def show_saved_toast(self, path: Path) -> None:
        """Show a toast that names the saved file `path`."""
        self.show_toast(self.tr("Saved as {name}.").format(name=isolate_bidi(path.name)))

    def show_toast(self, text: str) -> None:
        """Show `text` for a few seconds, and announce it to screen readers."""
        self.toast_label.setText(text)
        self._position_toast()
        self._toast.show()
        self._toast.raise_()
        self._toast_timer.start()
        announce_text(self, text)

    def hide_toast(self) -> None:
        """Hide the toast if it is visible."""
        if self._toast.isVisible():
            self._toast.hide()
            self._toast_timer.stop()

    def _position_toast(self) -> None:
        self.toast_label.ensurePolished()
        text_width = self.toast_label.fontMetrics().horizontalAdvance(self.toast_label.text())
        width = min(text_width + theme.scale_length(56), theme.scale_text(720), self.width())
        height = self._toast.heightForWidth(width)
        top = self.height() - height - theme.scale_length(76)
        self._toast.setGeometry((self.width() - width) // 2, top, width, height)

    def set_theme(self, *, dark: bool, text_zoom: float) -> None:
        """Apply the `dark` or light colours, and scale text by `text_zoom`."""
        requested = (DARK if dark else LIGHT, text_zoom)
        if requested != (theme.colours, theme.text_zoom):
            theme.colours, theme.text_zoom = requested
            self._apply_stylesheet()

    def _apply_stylesheet(self) -> None:
        QApplication.setPalette(stylesheet.create_palette())
        self.setStyleSheet(stylesheet.build_stylesheet())
        for box in self.findChildren(Box):
            box.apply_zoom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (zoom := compute_zoom(self.size())) != theme.zoom:
            theme.zoom = zoom
            self._apply_stylesheet()
        if not self._toast.isHidden():
            self._position_toast()

    def closeEvent(self, event: QCloseEvent) -> None:
        while self._stack:
            self._close_current_page()


class QuestionPage(Page):
    MAX_CONTENT_WIDTH = 720

    def __init__(
        self,
        navigator: Navigator,
        title: str,
        text: str,
        choices: Sequence[DialogChoice],
        main_variant: ButtonVariant,
    ) -> None:
        super().__init__(navigator)
        self._title, self._text, self._choices, self._main_variant = (
            title,
            text,
            choices,
            main_variant,
        )

    def build_content(self) -> None:
        self.setAccessibleName(self._title)
        buttons = [
            Button(
                label,
                partial(self._select_choice, callback),
                "plain" if index else self._main_variant,
            )
            for index, (label, callback) in enumerate(self._choices)
        ]
        lines = Column(Label(self._title, "title"), Label(self._text), gap=16, margin=28)
        self.body.add(STRETCH, Panel(lines.add(Row(STRETCH, *buttons, gap=4))), STRETCH)
        self.default_focus = buttons[-1]
        announce_text(self, f"{self._title} {self._text}")

    def go_back(self) -> None:
        self._select_choice(self._choices[-1][1])

    def _select_choice(self, callback: Callable[[], object] | None) -> None:
        self.navigator.pop_page()
        if callback:
            callback()
