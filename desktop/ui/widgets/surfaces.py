"""Rounded panels and painting helpers."""

from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from desktop.ui.theme.theme import theme

type PanelVariant = Literal[
    "page", "surface", "sunken", "ink", "banner", "accent_soft", "good_soft", "bad_soft", "sun_soft"
]


def create_antialiased_painter(widget: QWidget) -> QPainter:
    """Return an antialiasing painter for `widget`."""
    painter = QPainter(widget)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing)
    return painter


def inset_rect(rect: QRectF, inset: float) -> QRectF:
    """Return `rect` with each edge moved inwards by `inset` pixels."""
    return rect.adjusted(inset, inset, -inset, -inset)


def fill_rounded(painter: QPainter, rect: QRectF, radius: float, colour: str | QColor) -> None:
    """Fill `rect` with `colour`, with corners of at most `radius` pixels."""
    radius = min(radius, rect.height() / 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, radius, radius)


class Panel(QWidget):
    def __init__(self, layout: QLayout, variant: PanelVariant = "surface") -> None:
        super().__init__()
        self.setLayout(layout)
        self.setProperty("tone", variant)

    def paintEvent(self, event: QPaintEvent) -> None:
        rect, radius, variant = QRectF(self.rect()), theme.scale_length(20), self.property("tone")
        with create_antialiased_painter(self) as painter:
            if variant == "surface":
                fill_rounded(painter, rect, radius + 1, theme.colours.line)
                rect = inset_rect(rect, 1)
            fill_rounded(painter, rect, radius, getattr(theme.colours, variant))
