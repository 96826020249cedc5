"""`Page`, the standard screen layout, and its scroll area."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop.ui.navigation import ARROW_KEYS, Navigator, Screen
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import STRETCH, Button, Column, Label, Row, set_tab_order


class ScrollColumn(QScrollArea):
    """A vertical scroll area that keeps the focused widget visible."""

    def __init__(self, column: Column) -> None:
        super().__init__()
        self.content = content = QWidget()
        content.setObjectName("content")
        content.setLayout(column)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def enable_keyboard_scrolling(self, name: str) -> None:
        """Make the area focusable, with the accessible `name`, for content without controls."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_KEYS and self.focusPolicy() == Qt.FocusPolicy.NoFocus:
            event.ignore()
        else:
            super().keyPressEvent(event)


class Page(Screen):
    """A header, a scrolling body and a footer, which are rebuilt each time the page is entered."""

    MAX_CONTENT_WIDTH = 1080

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self.header = Row(gap=8, margin=(24, 10))
        self.body = Column(gap=14, margin=(24, 6))
        self.footer = Row(gap=8, margin=(24, 8))
        self.default_focus: QWidget | None = None
        self.scroller = ScrollColumn(self.body)
        top, bottom = QWidget(), QWidget()
        top.setLayout(self.header)
        bottom.setLayout(self.footer)
        # `resizeEvent` sets side margins on `_sections` instead of on the scroll area, so that the
        # mouse wheel also scrolls when the pointer is over the margins.
        self._sections = (top, self.scroller.content, bottom)
        self.setLayout(Column(top, gap=0).add(self.scroller, stretch=1).add(bottom))

    def build_content(self) -> None:
        """Add the page's widgets to `header`, `body` and `footer`."""
        raise NotImplementedError

    def set_title(self, title: str, subtitle: str = "") -> None:
        """Add `title`, `subtitle` and, except on the first page, a Back button to the header."""
        self.setAccessibleName(title)
        if self.navigator.can_go_back:
            self.header.add(Button(self.tr("Back"), self.go_back, icon="back", icon_only=True))
        lines = Column(Label(title, "title"), gap=0, margin=(6, 0))
        if subtitle:
            lines.add(Label(subtitle, "muted"))
        self.header.add(lines, stretch=1)

    def on_enter(self) -> None:
        self.rebuild_content()

    def rebuild_content(self) -> None:
        """Rebuild the widgets, and refocus the control with the same accessible name, if any."""
        focused = self.focusWidget()
        name = focused.accessibleName() if focused else ""
        # Hide the page, since Qt defers showing new children of a visible widget, and hidden
        # widgets cannot take the focus.
        was_visible = self.isVisible()
        self.hide()
        for layout in (self.header, self.body, self.footer):
            layout.delete_items()
        self.default_focus = None
        self.footer.add(STRETCH)
        self.build_content()
        self.setVisible(was_visible)
        controls = [control for control in set_tab_order(self) if control.isEnabled()]
        # When the page is re-entered, focus `default_focus` instead of the previous control.
        same_named_controls = (
            control for control in controls if was_visible and control.accessibleName() == name
        )
        self.set_focus_widget(
            next(same_named_controls, self.default_focus) or next(iter(controls), self)
        )
        # Scroll to the top, so that `default_focus` is visible.
        if (
            not was_visible
            and self.default_focus
            and self.scroller.isAncestorOf(self.default_focus)
        ):
            self.scroller.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side_margin = max(0, (self.width() - theme.scale_text(self.MAX_CONTENT_WIDTH)) // 2)
        for section in self._sections:
            section.setContentsMargins(side_margin, 0, side_margin, 0)
