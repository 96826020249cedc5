"""Non-interactive widgets: pictures, icons and progress bars."""

from functools import cached_property

from PySide6.QtCore import QPointF, QPropertyAnimation, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.pictures import render_pixmap
from desktop.ui.theme.theme import theme
from desktop.ui.widgets.surfaces import create_antialiased_painter, fill_rounded, inset_rect
from desktop.ui.widgets.text import paint_fitted


def paint_picture(painter: QPainter, rect: QRectF, source: bytes | str) -> None:
    """Paint `source`, which is image data or text, centred in `rect`."""
    side = min(rect.width(), rect.height())
    if isinstance(source, str):
        size = min(side / theme.zoom / 3, 26 + side / theme.zoom / 20)
        paint_fitted(painter, rect.toRect(), source, size, theme.colours.on_paper)
        return
    ratio = painter.device().devicePixelRatioF()
    pixmap = render_pixmap(source, max(1, round(side * ratio)))
    pixmap.setDevicePixelRatio(ratio)
    half = pixmap.deviceIndependentSize() / 2
    painter.drawPixmap((rect.center() - QPointF(half.width(), half.height())).toPoint(), pixmap)


class Art(QWidget):
    """Shows `source`, which is image data or text. If `size` is None, the widget expands to fill
    the available area.
    """

    def __init__(
        self,
        source: bytes | str,
        size: int | None = None,
        name: str = "",
        has_background: bool = True,
        tint: str = "",
    ) -> None:
        super().__init__()
        self.source = source
        self._size = size
        self._has_background = has_background
        self._tint = tint
        self.setAccessibleName(name)
        policy = QSizePolicy.Policy.Fixed if size else QSizePolicy.Policy.Expanding
        self.setSizePolicy(policy, policy)

    def sizeHint(self) -> QSize:
        side = theme.scale_length(self._size or 64)
        return QSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        rect = QRectF(self.rect())
        side = min(rect.width(), rect.height())
        with create_antialiased_painter(self) as painter:
            if self._has_background:
                # A text card needs a distinct background, or it looks like a heading.
                default_tint = (
                    theme.colours.card if isinstance(self.source, str) else theme.colours.paper
                )
                tint = self._tint or default_tint
                fill_rounded(painter, rect, min(theme.scale_length(16), side / 4), tint)
                rect = inset_rect(rect, side * 0.04)
            paint_picture(painter, rect, self.source)


class Icon(QWidget):
    """An icon on a circle. `colour` names a theme colour that has a `_soft` variant."""

    def __init__(
        self, name: str, size: int = 40, colour: str = "accent", solid: bool = False
    ) -> None:
        super().__init__()
        self._solid = solid
        self.name = name
        self._size = size
        self._colour = colour
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(theme.scale_length(self._size), theme.scale_length(self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        rect, colours = QRectF(self.rect()), theme.colours
        strong, soft = getattr(colours, self._colour), getattr(colours, f"{self._colour}_soft")
        with create_antialiased_painter(self) as painter:
            fill_rounded(painter, rect, rect.height(), strong if self._solid else soft)
            inner = inset_rect(rect, rect.height() * 0.24)
            paint_icon(painter, self.name, inner, soft if self._solid else strong)


def _to_percent(fraction: float) -> int:
    return round(100 * min(1.0, max(0.0, fraction)))


class Meter(QProgressBar):
    def __init__(self, name: str, fraction: float = 0.0, colour: str = "accent") -> None:
        super().__init__()
        self._colour = colour
        self.setAccessibleName(name)
        self.set_fraction(fraction)

    def set_fraction(self, fraction: float) -> None:
        """Show `fraction`, clamped to the range 0 to 1."""
        self.setValue(_to_percent(fraction))

    def animate_to(self, fraction: float) -> None:
        """Animate the bar to `fraction`."""
        self._animation.stop()
        self._animation.setEndValue(_to_percent(fraction))
        self._animation.start()

    @cached_property
    def _animation(self) -> QPropertyAnimation:
        return QPropertyAnimation(self, b"value", self)

    def sizeHint(self) -> QSize:
        return QSize(theme.scale_length(60), theme.scale_length(12))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        rect = QRectF(self.rect())
        with create_antialiased_painter(self) as painter:
            fill_rounded(painter, rect, rect.height(), theme.colours.sunken)
            if self.value() > 0:
                rect.setWidth(max(rect.height(), rect.width() * self.value() / 100))
                fill_rounded(painter, rect, rect.height(), getattr(theme.colours, self._colour))
