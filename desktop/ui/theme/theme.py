"""The current colours and scale factors. Widgets read them from `theme` at each paint."""

from dataclasses import dataclass
from functools import cache

import font_fredoka_one
import font_source_sans_pro
from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QFontDatabase

MIN_WINDOW_SIZE = QSize(1024, 600)
LARGE_TEXT_SCALE = 1.25
DISPLAY_FAMILY = "Fredoka One"
TEXT_FAMILY = "Source Sans Pro"


@dataclass(frozen=True)
class Colours:
    page: str
    surface: str
    sunken: str
    line: str
    edge: str  # Control outlines, which need more contrast than `line`.
    ink: str
    muted: str
    accent: str
    on_accent: str
    accent_soft: str
    banner: str
    good: str
    good_soft: str
    bad: str
    bad_soft: str
    sun_soft: str
    paper: str  # Picture background: light in both themes, since pictures have dark outlines.
    card: str = "#FFF1C9"  # Background of a text card.
    on_paper: str = "#1F2140"
    on_banner: str = "#FFFFFF"
    sun: str = "#FFC940"


LIGHT = Colours(
    page="#F8F5EE",
    surface="#FFFFFF",
    sunken="#ECE7DB",
    line="#DFD9CA",
    edge="#7F7B8C",
    ink="#1F2140",
    muted="#595B75",
    accent="#4F3FD9",
    on_accent="#FFFFFF",
    accent_soft="#EBE8FF",
    banner="#4536C4",
    good="#11703E",
    good_soft="#DDF5E5",
    bad="#B22E1B",
    bad_soft="#FDE7E1",
    sun_soft="#FFF1C9",
    paper="#FFFFFF",
)
DARK = Colours(
    page="#15162A",
    surface="#23253F",
    sunken="#303354",
    line="#3A3D60",
    edge="#8F92B3",
    ink="#F3F2FB",
    muted="#B3B5D1",
    accent="#B0A6FF",
    on_accent="#15162A",
    accent_soft="#312D66",
    banner="#4034B0",
    good="#6FDC9C",
    good_soft="#16402E",
    bad="#FFA08F",
    bad_soft="#4D2429",
    sun_soft="#453A1A",
    paper="#F9F8FD",
)


@dataclass
class Theme:
    colours: Colours = LIGHT
    zoom: float = 1.0
    text_zoom: float = 1.0

    def scale_length(self, length: float) -> int:
        """Convert `length`, in pixels at the minimum window size, to pixels at the current zoom."""
        return round(length * self.zoom)

    def scale_text(self, size: float) -> int:
        """Like `scale_length`, but also apply the learner's text scale to `size`."""
        return self.scale_length(size * self.text_zoom)

    def create_font(self, size: float, *, display: bool = False) -> QFont:
        """Return the bold text font or, with `display`, the heading font, scaled from `size`
        pixels.
        """
        font = QFont([DISPLAY_FAMILY, TEXT_FAMILY] if display else [TEXT_FAMILY])
        font.setPixelSize(self.scale_text(size))
        font.setBold(not display)
        return font


theme = Theme()


def compute_zoom(window_size: QSize) -> float:
    """Return the zoom factor for `window_size`: 0.8 times its ratio to `MIN_WINDOW_SIZE`, rounded
    down to a multiple of 1/8, and at least 1.
    """
    size_ratio = min(
        window_size.width() / MIN_WINDOW_SIZE.width(),
        window_size.height() / MIN_WINDOW_SIZE.height(),
    )
    return max(1.0, int(size_ratio * 0.8 * 8) / 8)


@cache
def load_fonts() -> None:
    """Register the bundled fonts with Qt, once."""
    QFontDatabase.addApplicationFont(font_fredoka_one.font_files["FredokaOne"])
    for font_name in ("SourceSansPro", "SourceSansProBold"):
        QFontDatabase.addApplicationFont(font_source_sans_pro.font_files_ttf[font_name])
