"""Line icons as SVG paths in a 24 by 24 view box, and the bundled drawings."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer


def _format_circle_path(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0"


_CAMERA = "M5 6h8q3 0 3 3v6q0 3-3 3H5q-3 0-3-3V9q0-3 3-3zM16 11l6-3.5v9L16 13"
_SPEAKER = "M3 9.5h4L12 5v14l-5-4.5H3z"
_RING = _format_circle_path(12, 12, 9.5)
ICON_PATHS = {
    "back": "M20 12H5M11 5l-7 7 7 7",
    "next": "M4 12h15M13 5l7 7-7 7",
    "down": "M6 9l6 6 6-6",
    "plus": "M12 5v14M5 12h14",
    "check": "M5 13l4.5 4.5L19 7",
    "cross": "M6 6l12 12M18 6L6 18",
    "play": "M7 4.5v15L19.5 12z",
    "pause": "M8.5 5v14M15.5 5v14",
    "pencil": "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
    "trash": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
    "upload": "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
    "download": "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
    "print": "M7 9V3h10v6M7 17H3V9h18v8h-4M7 14h10v7H7z",
    "picture": "M3 4h18v16H3zM3 17l6-6 5 5 3-2 4 3" + _format_circle_path(16, 8.5, 1),
    "camera": _CAMERA,
    "camera-off": _CAMERA + "M3 3l16 18",
    "sound": _SPEAKER + "M16 9q2 3 0 6M19 6q4.5 6 0 12",
    "mute": _SPEAKER + "M16.5 9.5l5 5M21.5 9.5l-5 5",
    "settings": "M3 7h9M18 7h3M3 17h3M12 17h9"
    + _format_circle_path(15, 7, 3)
    + _format_circle_path(9, 17, 3),
    "people": "M4 21q0-7 8-7t8 7" + _format_circle_path(12, 7, 4),
    "chart": "M5 20v-7M12 20V4M19 20V9",
    "book": "M12 6Q8 3 3 5v14q5-2 9 1 4-3 9-1V5q-5-2-9 1v14",
    "bulb": "M9 17c0-3-3.5-3.5-3.5-8a6.5 6.5 0 0 1 13 0c0 4.5-3.5 5-3.5 8zM10 21h4",
    "speech": "M4 4h16v12H11l-5 4v-4H4zM8 8.5h8M8 12h5",
    "translate": _RING + "M2.5 12h19M12 2.5q-8 9.5 0 19q8-9.5 0-19",
    "lock": "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
    "eye": "M2 12q10-14 20 0Q12 26 2 12z" + _format_circle_path(12, 12, 2.5),
    "star": "M12 3l2.8 5.8 6.2.9-4.5 4.4 1.1 6.3L12 17.4l-5.6 3 1.1-6.3L3 9.7l6.2-.9z",
    "repeat": "M4 12a8 8 0 0 1 15-4M20 3v5h-5M20 12a8 8 0 0 1-15 4M4 21v-5h5",
    "clock": _RING + "M12 7v5l3.5 2",
    "info": _RING + "M12 11v6M12 7.4v.1",
    "question": _RING + "M9 9.5c0-4 6-4 6-.5 0 2.5-3 2-3 4.5M12 17v.1",
}


@cache
def _get_renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><path d="{ICON_PATHS[name]}" fill="none" stroke="{colour}" '
        'stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
    )


def paint_icon(painter: QPainter, name: str, rect: QRectF, colour: str) -> None:
    """Paint the icon `name` into `rect` with the stroke `colour`."""
    _get_renderer(name, colour).render(painter, rect)


@cache
def load_drawing(name: str) -> bytes:
    """Return the SVG data of the bundled drawing `name`. "keenly" is the application icon."""
    return (Path(__file__).with_name("drawings") / f"{name}.svg").read_bytes()
