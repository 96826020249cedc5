"""Converting a picture to a size-limited PNG, JPEG or SVG without external references."""

import io
import warnings

from PIL import Image, ImageOps

from resources.importers.errors import ImportWarningCode, InvalidMediaError
from resources.importers.media.svg import sanitize_svg

MAX_PIXELS = 64_000_000
MAX_SIDE_PIXELS = 1024
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_METADATA_KEYS = ("xmp", "photoshop", "comment")


def sanitize_picture(data: bytes) -> bytes:
    """Return the picture `data`, sanitised. Raises `InvalidMediaError` if corrupt or too large.

    The function is idempotent, so a picture's content hash is the same after a second import.
    """
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return sanitize_svg(data)
    try:
        with warnings.catch_warnings():
            # Suppress Pillow's warnings about malformed metadata and oversized images.
            # `_sanitize_raster` strips metadata and rejects images above `MAX_PIXELS`.
            warnings.simplefilter("ignore")
            return _sanitize_raster(data)
    except InvalidMediaError:
        raise
    except Image.DecompressionBombError as error:
        raise InvalidMediaError(ImportWarningCode.LARGE_MEDIA) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError) as error:
        raise InvalidMediaError(ImportWarningCode.BAD_PICTURE) from error


def _sanitize_raster(data: bytes) -> bytes:
    image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise InvalidMediaError(ImportWarningCode.LARGE_MEDIA)
    is_small = max(image.size) <= MAX_SIDE_PIXELS
    image.draft("RGB", (MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
    image.load()
    # Re-encode an image that has metadata, because it may include GPS coordinates and course files
    # are shared with other users.
    has_metadata = (
        image.getexif() or image.info.keys() & _METADATA_KEYS or getattr(image, "text", None)
    )
    if image.format in ("PNG", "JPEG") and is_small and not has_metadata:
        return data
    is_lossless = image.has_transparency_data or image.format in ("PNG", "GIF")
    if image.mode.startswith("I;16"):
        # Scale 16-bit values to 8 bits, because `convert` clips every value above 255 to white.
        image = image.convert("I").point(lambda value: value / 256)
    result = ImageOps.exif_transpose(image).convert("RGBA" if is_lossless else "RGB")
    result.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS))
    result.info.clear()
    output = io.BytesIO()
    result.save(output, "PNG" if is_lossless else "JPEG", quality=88)
    return output.getvalue()
