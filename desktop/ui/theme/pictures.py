"""Decodes images at their displayed size in device pixels, with a cache."""

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImageReader, QPixmap, QPixmapCache


def render_pixmap(image: bytes, pixels: int) -> QPixmap:
    """Return `image` scaled to fit a square of `pixels`, or a null pixmap if it is invalid."""
    key = f"{hash(image)}:{pixels}"
    pixmap = QPixmap()
    if not QPixmapCache.find(key, pixmap):
        buffer = QBuffer()
        buffer.setData(QByteArray(image))
        reader = QImageReader(buffer)
        reader.setAutoTransform(True)
        square = QSize(pixels, pixels)
        reader.setScaledSize(reader.size().scaled(square, Qt.AspectRatioMode.KeepAspectRatio))
        pixmap = QPixmap.fromImage(reader.read())
        QPixmapCache.insert(key, pixmap)
    return pixmap
