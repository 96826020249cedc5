"""Checks the WCAG 2 AA minimum contrast ratios: 4.5:1 for text, and 3:1 for graphics that identify
a control or its state.
"""

import pytest
from PySide6.QtGui import QColor

from desktop.features.home.ui.course_page import GREETINGS
from desktop.ui.theme.theme import DARK, LIGHT
from desktop.ui.widgets.buttons import VARIANT_COLOURS

BACKGROUNDS = ["page", "surface", "sunken", "accent_soft", "good_soft", "bad_soft", "sun_soft"]
TEXT_PAIRS = [
    *(
        (foreground, background)
        for foreground in ("ink", "muted", "accent", "good", "bad")
        for background in BACKGROUNDS
    ),
    *((foreground, fill) for fill, _, foreground in VARIANT_COLOURS.values() if fill),
    ("on_banner", "banner"),
    ("on_paper", "paper"),
    ("on_paper", "card"),
    ("on_accent", "good"),
    ("on_accent", "bad"),
]
SHAPE_PAIRS = [("edge", "page"), ("edge", "surface"), ("sun", "banner")]


def compute_luminance(colour):
    channels = QColor(colour).getRgbF()[:3]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def compute_contrast(first, second):
    darker, lighter = sorted(map(compute_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_formula_gives_the_known_ratios():
    assert compute_contrast("#000", "#FFF") == pytest.approx(21)
    assert compute_contrast("#767676", "#FFF") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize(
    ("pairs", "min_ratio"), [(TEXT_PAIRS, 4.5), (SHAPE_PAIRS, 3)], ids=["text", "shapes"]
)
def test_every_pair_of_colours_is_legible(colours, pairs, min_ratio):
    ratios = {pair: compute_contrast(*(getattr(colours, name) for name in pair)) for pair in pairs}
    assert {pair: ratio for pair, ratio in ratios.items() if ratio < min_ratio} == {}


def test_course_covers_are_legible():
    assert min(compute_contrast(LIGHT.on_paper, tint) for _, tint in GREETINGS.values()) >= 4.5
