"""Converts the application's SVG icon to the Windows (.ico) and macOS (.icns) formats."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from installer.shell import ROOT

ICON_PATH = ROOT / "desktop" / "ui" / "theme" / "drawings" / "keenly.svg"
_SIZE_PIXELS = 1024


def write_icon(path: Path) -> None:
    """Write the icon to `path`, in the format of its suffix (.ico or .icns)."""
    image = QImage(_SIZE_PIXELS, _SIZE_PIXELS, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON_PATH)).render(painter)
    encoded = QBuffer()
    QImageWriter(encoded, b"png").write(image)
    Image.open(BytesIO(encoded.data().data())).save(path)
