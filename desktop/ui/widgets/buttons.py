"""Buttons, cards, switches and option groups. A held key or a double click activates them only
once.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLayout, QPushButton, QSizePolicy, QWidget

from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.theme import theme
from desktop.ui.widgets.layouts import Row
from desktop.ui.widgets.surfaces import create_antialiased_painter, fill_rounded, inset_rect
from desktop.ui.widgets.text import escape_tooltip

type ButtonVariant = Literal["primary", "plain", "quiet", "danger", "sun", "live"]
PRESS_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
KEYBOARD_IN_USE = Qt.WidgetAttribute.WA_KeyboardFocusChange
# `VARIANT_COLOURS` maps each button variant to the theme colour names of its fill, border and text.
VARIANT_COLOURS: dict[ButtonVariant, tuple[str | None, str | None, str]] = {
    "primary": ("accent", None, "on_accent"),
    "plain": ("surface", "line", "ink"),
    "quiet": (None, None, "muted"),
    "danger": ("surface", "line", "bad"),
    "sun": ("sun", None, "on_paper"),
    "live": ("good_soft", "good", "good"),
}
_FOCUS_RING_WIDTH = 4
_SHADOW_OFFSET = 3


class Pressable(QPushButton):
    def __init__(self, name: str, on_click: Callable[[], object] | None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in PRESS_KEYS:
            event.ignore()
        elif not event.isAutoRepeat():
            self.window().setAttribute(KEYBOARD_IN_USE)
            self.click()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.window().setAttribute(KEYBOARD_IN_USE, False)
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the double-click `event`, so that the second click does not activate a control on
        the page that the first click opened.
        """

    def paint_background(
        self, painter: QPainter, fill: str | None, border: str | None, radius: int
    ) -> QRectF:
        """Paint the focus ring, shadow, `border` and `fill`, and return the content rectangle."""
        outer = QRectF(self.rect())
        if self.hasFocus() and self.window().testAttribute(KEYBOARD_IN_USE):
            on_banner = (parent := self.parentWidget()) and parent.property("tone") == "banner"
            ring = theme.colours.on_banner if on_banner else theme.colours.ink
            painter.setPen(QPen(QColor(ring), theme.scale_length(2)))
            corner = theme.scale_length(radius + _FOCUS_RING_WIDTH - 1)
            painter.drawRoundedRect(inset_rect(outer, theme.scale_length(2) / 2), corner, corner)
        rect = inset_rect(outer, theme.scale_length(_FOCUS_RING_WIDTH))
        hovered = self.underMouse() and self.isEnabled()
        if fill is None:
            if hovered:
                fill_rounded(painter, rect, theme.scale_length(radius), theme.colours.sunken)
            return rect
        shadow_offset = theme.scale_length(_SHADOW_OFFSET)
        top = (
            rect.adjusted(0, shadow_offset, 0, 0)
            if self.isDown()
            else rect.adjusted(0, 0, 0, -shadow_offset)
        )
        if hovered and border == theme.colours.line:
            border = theme.colours.accent
        shadow_colour = QColor(border) if border else QColor(fill).darker(135)
        fill_rounded(
            painter,
            rect.adjusted(0, shadow_offset, 0, 0),
            theme.scale_length(radius),
            shadow_colour,
        )
        if border:
            fill_rounded(painter, top, theme.scale_length(radius), border)
            fill_rounded(
                painter,
                inset_rect(top, theme.scale_length(2)),
                theme.scale_length(radius - 2),
                fill,
            )
        else:
            fill_rounded(
                painter,
                top,
                theme.scale_length(radius),
                QColor(fill).darker(108 if hovered else 100),
            )
        return top


class Button(Pressable):
    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        variant: ButtonVariant = "plain",
        icon: str | None = None,
        icon_only: bool = False,
    ) -> None:
        super().__init__(text, on_click)
        self._icon_only = icon_only
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.set_appearance(text, variant, icon)

    def set_appearance(self, text: str, variant: ButtonVariant, icon: str | None) -> None:
        """Set the button's `text`, `variant` and `icon`."""
        self._caption = "" if self._icon_only else text
        self._variant = variant
        self._icon = icon
        self.setText(text.replace("&", "&&"))
        self.setAccessibleName(text)
        self.setToolTip(escape_tooltip(text) if self._icon_only else "")
        self.updateGeometry()

    def _get_icon_width(self) -> int:
        return theme.scale_text(28 if self._caption else 20) if self._icon else 0

    def sizeHint(self) -> QSize:
        height = theme.scale_text(22) + theme.scale_length(30)
        if not self._caption:
            return QSize(height, height)
        padding = theme.scale_length(64 if self._variant in ("primary", "sun") else 38)
        text = QFontMetrics(theme.create_font(17)).horizontalAdvance(self._caption)
        return QSize(text + self._get_icon_width() + padding, height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(theme.scale_length(240), theme.scale_length(240)))

    def paintEvent(self, event: QPaintEvent) -> None:
        names = (
            ("accent_soft", "accent", "ink") if self.isChecked() else VARIANT_COLOURS[self._variant]
        )
        fill, border, foreground = (name and getattr(theme.colours, name) for name in names)
        icon = self._icon
        with create_antialiased_painter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            rect = self.paint_background(painter, fill, border, 14)
            painter.setFont(theme.create_font(17))
            metrics, side = painter.fontMetrics(), theme.scale_text(20)
            available_width = round(rect.width()) - self._get_icon_width()
            text = metrics.elidedText(self._caption, Qt.TextElideMode.ElideRight, available_width)
            left = (
                rect.center().x() - (metrics.horizontalAdvance(text) + self._get_icon_width()) / 2
            )
            if icon:
                square = QRectF(left, rect.center().y() - side / 2, side, side)
                paint_icon(painter, icon, square, str(foreground))
            rect.setLeft(left + self._get_icon_width())
            painter.setPen(QColor(str(foreground)))
            painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft, text)


class Card(Pressable):
    """A large button whose content is `layout`."""

    def __init__(self, name: str, on_click: Callable[[], object] | None, layout: QLayout) -> None:
        super().__init__(name, on_click)
        self._content = layout
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        for child in self.findChildren(QWidget):
            child.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()

    def get_fill_and_border(self) -> tuple[str, str]:
        """Return the fill and border colours for the current state."""
        colours = theme.colours
        if self.isChecked():
            return colours.accent_soft, colours.accent
        return colours.surface, colours.line

    def paintEvent(self, event: QPaintEvent) -> None:
        with create_antialiased_painter(self) as painter:
            self.paint_background(painter, *self.get_fill_and_border(), 20)


class Switch(Pressable):
    def __init__(self, text: str, checked: bool, on_change: Callable[[bool], object]) -> None:
        super().__init__(text, None)
        self.setCheckable(True)
        self.setChecked(checked)
        self.toggled.connect(on_change)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        text = QFontMetrics(theme.create_font(17)).horizontalAdvance(self.accessibleName())
        return QSize(text + theme.scale_length(84), theme.scale_text(22) + theme.scale_length(24))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, is_checked = theme.colours, self.isChecked()
        with create_antialiased_painter(self) as painter:
            rect = self.paint_background(painter, None, None, 14)
            height = theme.scale_length(28)
            track = QRectF(
                rect.left() + theme.scale_length(4), rect.center().y() - height / 2, 0, height
            )
            track.setWidth(theme.scale_length(50))
            fill_rounded(painter, track, height, colours.accent if is_checked else colours.edge)
            left = track.right() - height if is_checked else track.left()
            knob = inset_rect(QRectF(left, track.top(), height, height), theme.scale_length(3))
            fill_rounded(painter, knob, height, colours.surface)
            icon_and_colour = ("check", colours.accent) if is_checked else ("cross", colours.edge)
            paint_icon(
                painter,
                icon_and_colour[0],
                inset_rect(knob, theme.scale_length(4)),
                icon_and_colour[1],
            )
            rect.setLeft(track.right() + theme.scale_length(12))
            painter.setFont(theme.create_font(17))
            painter.setPen(QColor(colours.ink))
            painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, self.accessibleName())


class Options[Value](QWidget):
    """A group of mutually exclusive buttons. The selected one has a check mark and a colour."""

    def __init__(
        self,
        name: str,
        labels: Mapping[Value, str],
        current: Value,
        on_change: Callable[[Value], object],
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._buttons = {value: Button(label) for value, label in labels.items()}
        self._on_change = on_change
        self.setLayout(Row(*self._buttons.values(), gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        for value, button in self._buttons.items():
            button.setCheckable(True)
            button.setAccessibleDescription(name)
            button.clicked.connect(partial(self._select_value, value))
        self._show_selection(current)

    def _show_selection(self, selected: Value) -> None:
        for value, button in self._buttons.items():
            button.setChecked(value == selected)
            button.set_appearance(
                button.accessibleName(), "plain", "check" if value == selected else None
            )

    def _select_value(self, value: Value, _checked: bool = True) -> None:
        self._show_selection(value)
        self._on_change(value)
