"""Composite widgets that several features share."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication

from desktop.ui.context import AppContext
from desktop.ui.page import Page
from desktop.ui.routes import WithdrawConsentRoute
from desktop.ui.theme.icons import load_drawing
from desktop.ui.widgets import (
    STRETCH,
    Art,
    Button,
    Card,
    Column,
    Grid,
    Icon,
    Label,
    Panel,
    Row,
    WordLabel,
    centre_widget,
    isolate_bidi,
    truncate_text,
)
from resources import Picture, render_picture

if TYPE_CHECKING:
    from desktop.session.view_states import LessonWord as LearntWord


class CameraIndicator(Button):
    """Shows that the camera is on. One click turns it off, which withdraws consent."""

    def __init__(self, context: AppContext) -> None:
        super().__init__("", partial(context.navigator.push_page, WithdrawConsentRoute()))
        self.set_appearance(self.tr("Camera on · Turn off"), "live", "camera")


def create_avatar(emoji: str, size: int) -> Art:
    """Return the artwork of `emoji`, `size` pixels wide."""
    return Art(render_picture(Picture("art", emoji)), size, has_background=False)


def create_mascot(mood: str, size: int) -> Art:
    """Return the mascot drawing named `mood`, `size` pixels wide."""
    return Art(load_drawing(mood), size, has_background=False)


def create_banner(art: Art, title: str, detail: str, button: Button) -> Panel:
    """Return a highlighted panel for a page's main action, which `button` starts."""
    lines = Column(STRETCH, Label(title, "title"), Label(detail), STRETCH, gap=2)
    return Panel(Row(art, gap=20, margin=(24, 18)).add(lines, stretch=1).add(button), "banner")


def create_stat_panel(icon: str, value: str, caption: str) -> Panel:
    """Return a panel with a statistic's `icon`, `value` and `caption`."""
    lines = Column(STRETCH, Label(value, "heading"), Label(caption, "small"), STRETCH, gap=0)
    return Panel(Row(Icon(icon, 44), margin=(16, 10)).add(lines, stretch=1))


def create_action_card(icon: str, name: str, detail: str, action: Callable[[], object]) -> Card:
    """Return a card with `icon`, `name` and `detail` that calls `action` when clicked."""
    lines = Column(STRETCH, Label(name, "strong"), Label(detail, "small"), STRETCH, gap=2)
    card = Card(name, action, Row(Icon(icon, 48), gap=14, margin=(18, 20)).add(lines, stretch=1))
    card.setAccessibleDescription(detail)
    return card


def create_item_panel(icon: str, lines: Column, buttons: Row) -> Panel:
    """Return a list item with `icon`, the text `lines` and the action `buttons`."""
    return Panel(Row(Icon(icon, 48), gap=16, margin=(20, 14)).add(lines, stretch=1).add(buttons))


def create_remove_button(page: Page, path: Path, question: str, consequence: str) -> Button:
    """Return a button that asks `question`, then deletes `path` and rebuilds `page`."""

    def remove_file() -> None:
        path.unlink(missing_ok=True)
        page.rebuild_content()

    label, keep_label = (
        QCoreApplication.translate("Parts", "Remove"),
        QCoreApplication.translate("Parts", "Keep it"),
    )
    confirm_removal = partial(
        page.navigator.show_warning,
        question,
        consequence,
        [(label, remove_file), (keep_label, None)],
    )
    return Button(label, confirm_removal, "danger", "trash", icon_only=True)


def create_empty_state(title: str, advice: str) -> Column:
    """Return the placeholder of an empty list, with `title` and `advice`."""
    lines = (Label(title, "heading", centred=True), Label(advice, "muted", centred=True))
    return Column(STRETCH, centre_widget(create_mascot("hello", 120)), *lines, STRETCH)


def get_visible_translation(word: LearntWord) -> str:
    """Return the translation of `word`, or "" if it equals the label and so reveals it."""
    return "" if word.translation.casefold() == word.entry.label.casefold() else word.translation


def create_word_grid(
    context: AppContext, words: Iterable[LearntWord], *, is_centred: bool = False
) -> Grid:
    """Return a grid with the picture, label and translation of each of `words`."""
    return Grid((_create_word_tile(context, word) for word in words), cell=150, centred=is_centred)


def _create_word_tile(context: AppContext, word: LearntWord) -> Panel:
    """Return the tile of `word`. A text picture is shown as a caption, to stay legible."""
    lines = Column(gap=0, margin=8)
    if word.picture.kind == "text":
        lines.add(STRETCH, WordLabel(word.entry.label, 26))
        meaning = word.picture.source
    else:
        lines.add(
            centre_widget(context.assets.create_art(word.picture, 76)),
            WordLabel(word.entry.label, 19),
        )
        meaning = get_visible_translation(word)
    if meaning:
        # Truncate the meaning, because the tallest tile sets the height of every row.
        lines.add(Label(isolate_bidi(truncate_text(meaning, 60)), "small", centred=True))
    return Panel(lines.add(STRETCH))
