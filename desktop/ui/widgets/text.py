"""Text widgets. They never parse markup, because much of their text comes from users' files."""

from typing import Literal

from PySide6.QtCore import QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from desktop.ui.theme.theme import theme

type Style = Literal["body", "muted", "small", "caption", "strong", "heading", "title", "error"]
_MIN_FONT_SIZE = 13
_CENTRED = Qt.AlignmentFlag.AlignCenter


def isolate_bidi(text: str) -> str:
    """Wrap `text` in Unicode bidirectional isolates, so that adjacent text cannot reorder it."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def truncate_text(text: str, max_length: int) -> str:
    """Return `text`, cut to `max_length` characters and an ellipsis if it is longer."""
    return text if len(text) <= max_length else text[:max_length].rstrip() + "…"


def escape_tooltip(text: str) -> str:
    """Return `text` as escaped rich text, since tooltips have no plain-text mode."""
    import html

    return f"<qt>{html.escape(text)}</qt>"


def announce_text(source: QObject, text: str) -> None:
    """Make screen readers speak `text` for `source`, without moving the focus."""
    from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent  # Slow import.

    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))


def paint_fitted(painter: QPainter, rect: QRect, text: str, size: float, colour: str) -> None:
    """Paint `text` centred in `rect`, shrinking the font from `size` or eliding to fit."""
    flags: int = _CENTRED | Qt.TextFlag.TextWordWrap
    while True:
        font = theme.create_font(max(size, _MIN_FONT_SIZE))
        metrics = QFontMetrics(font)
        if rect.contains(metrics.boundingRect(rect, flags, isolate_bidi(text))):
            break
        if size <= _MIN_FONT_SIZE:
            text, flags = elide_to_fit(metrics, rect, text)
            break
        size *= 0.88
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(rect, flags, isolate_bidi(text))


def elide_to_fit(metrics: QFontMetrics, rect: QRect, text: str) -> tuple[str, int]:
    """Return `text` elided to fit `rect`, and the Qt text flags to draw it with.

    The flags wrap at word boundaries, or at any character if a word is wider than `rect`.
    """
    flags = _CENTRED | Qt.TextFlag.TextWordWrap
    if metrics.boundingRect(rect, flags, isolate_bidi(text)).width() > rect.width():
        flags = _CENTRED | Qt.TextFlag.TextWrapAnywhere
    available_width = max(1, rect.height() // metrics.lineSpacing()) * rect.width()
    while True:
        elided_text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, available_width)
        bounds = metrics.boundingRect(rect, flags, isolate_bidi(elided_text))
        if available_width <= rect.width() or bounds.height() <= rect.height():
            return elided_text, flags
        available_width -= max(1, rect.width() // 4)


class Label(QLabel):
    def __init__(
        self, text: str = "", style: Style = "body", centred: bool = False, wrap: bool = True
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", style)
        self.setWordWrap(wrap)
        side = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
        self.setAlignment(
            (Qt.AlignmentFlag.AlignHCenter if centred else side) | Qt.AlignmentFlag.AlignVCenter
        )

    def minimumSizeHint(self) -> QSize:
        """Limit the minimum width, so that a long word is clipped instead of widening the page."""
        hint = super().minimumSizeHint()
        return (
            hint.boundedTo(QSize(theme.scale_length(220), hint.height()))
            if self.wordWrap()
            else hint
        )


class WordLabel(Label):
    """A vocabulary word at font size `size`, or smaller if it does not fit."""

    def __init__(self, text: str, size: int, colour: str = "ink") -> None:
        super().__init__(text, wrap=False)
        self._colour = colour
        self._size = size
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(theme.create_font(self._size))
        width = metrics.horizontalAdvance(self.text()) + theme.scale_length(12)
        return QSize(width, round(theme.scale_text(self._size) * 1.5))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_fitted(
                painter, self.rect(), self.text(), self._size, getattr(theme.colours, self._colour)
            )
