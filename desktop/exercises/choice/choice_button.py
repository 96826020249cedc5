"""The button that displays one choice of a multiple-choice question."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent

from desktop.ui.theme.icons import paint_icon
from desktop.ui.theme.theme import theme
from desktop.ui.widgets.art import paint_picture
from desktop.ui.widgets.buttons import Pressable
from desktop.ui.widgets.surfaces import create_antialiased_painter, fill_rounded, inset_rect

type ChoiceState = Literal["open", "right", "wrong", "other"]
# Text longer than `_MAX_SHORT_TEXT_LENGTH` (24) characters is drawn below the button's number
# badge, so that the two do not overlap.
_MAX_SHORT_TEXT_LENGTH = 24


class ChoiceButton(Pressable):
    """A button that shows one choice as a picture or text. A corner badge shows the shortcut key
    `number` before the answer, and a check mark or a cross if `state` is "right" or "wrong".
    """

    def __init__(
        self,
        source: bytes | str,
        number: int,
        name: str,
        state: ChoiceState,
        on_click: Callable[[], object],
    ) -> None:
        super().__init__(name, on_click)
        self.source, self.number, self.state = source, number, state
        self.setEnabled(state in ("open", "right"))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours
        border = {"right": colours.good, "wrong": colours.bad}.get(self.state, colours.line)
        with create_antialiased_painter(self) as painter:
            face_rect = self.paint_background(
                painter, border if self._is_highlighted else colours.paper, border, 22
            )
            if self._is_highlighted:
                fill_rounded(
                    painter,
                    inset_rect(face_rect, theme.scale_length(5)),
                    theme.scale_length(17),
                    colours.paper,
                )
            painter.setOpacity(0.35 if self.state == "other" else 1)
            content_rect = inset_rect(face_rect, face_rect.height() * 0.035 + theme.scale_length(3))
            if isinstance(self.source, str) and len(self.source) > _MAX_SHORT_TEXT_LENGTH:
                content_rect.setTop(face_rect.top() + theme.scale_length(12) + theme.scale_text(38))
            paint_picture(painter, content_rect, self.source)
            badge_size = theme.scale_text(38 if self._is_highlighted else 26)
            badge = QRectF(
                face_rect.left() + theme.scale_length(12),
                face_rect.top() + theme.scale_length(12),
                badge_size,
                badge_size,
            )
            if self._is_highlighted:
                fill_rounded(painter, badge, badge_size, border)
                icon = "check" if self.state == "right" else "cross"
                paint_icon(painter, icon, inset_rect(badge, badge_size * 0.2), colours.on_accent)
            elif self.state == "open":
                fill_rounded(painter, badge, theme.scale_length(8), colours.sunken)
                painter.setFont(theme.create_font(15))
                painter.setPen(QColor(colours.muted))
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(self.number))

    @property
    def _is_highlighted(self) -> bool:
        return self.state in ("right", "wrong")
