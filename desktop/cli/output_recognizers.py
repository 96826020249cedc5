"""Recognizers that identify a command's earlier output by content, for `check_output`."""

import re
import struct
from collections.abc import Callable
from pathlib import Path

from keenly_common.outputs import Content, Recognizer, read_prefix, recognize_table

_PLOT_DPI = 130
_POINTS_PER_INCH = 72
_INCHES_PER_METER = 1 / 0.0254


def create_csv_recognizer(is_header: Callable[[list[str]], bool], row_pattern: str) -> Recognizer:
    """Return a `Recognizer` for CSV files whose header satisfies `is_header` and whose rows match
    the regular expression `row_pattern`.

    `write_rows` writes LF line endings, so a file with CRLF is classified as `Content.FOREIGN`.
    """

    def recognize_csv(path: Path) -> Content:
        if read_prefix(path).partition(b"\n")[0].endswith(b"\r"):
            return Content.FOREIGN
        return recognize_table(path, is_header, row_pattern)

    return recognize_csv


def create_plot_recognizer(width_inches: float, height_inches: float) -> Recognizer:
    """Recognize a Matplotlib PNG, SVG or PDF of `width_inches` by `height_inches`."""
    pixel_size = struct.pack(
        ">2I", round(width_inches * _PLOT_DPI), round(height_inches * _PLOT_DPI)
    )
    density = struct.pack(">I", round(_PLOT_DPI * _INCHES_PER_METER))
    box = f"0 0 {width_inches * _POINTS_PER_INCH:g} {height_inches * _POINTS_PER_INCH:g}".encode()
    signatures = (
        (b"\x89PNG", b"IHDR" + pixel_size, b"pHYs" + density, b"Software\0Matplotlib"),
        (b"<?xml", b'viewBox="%b"' % box, b"<dc:title>Matplotlib"),
        (b"%PDF", b"/MediaBox [ %b ]" % box, b"/Creator (Matplotlib"),
    )

    def recognize_plot(path: Path) -> Content:
        data = read_prefix(path, 1 << 26)
        is_plot = any(all(marker in data for marker in markers) for markers in signatures)
        return Content.DATA if is_plot else Content.FOREIGN

    return recognize_plot


def recognize_report(path: Path) -> Content:
    """Return `Content.DATA` if `path` is a Keenly HTML report with sessions, `Content.EMPTY` if it
    is a report without sessions, and `Content.FOREIGN` otherwise.
    """
    prefix = read_prefix(path, 1 << 16)
    if not re.match(rb"(?s)<!doctype html>.{0,1000}<title>Keenly report</title>", prefix):
        return Content.FOREIGN
    return Content.EMPTY if b"<p>There are no sittings to report on." in prefix else Content.DATA
