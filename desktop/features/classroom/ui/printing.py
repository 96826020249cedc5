"""Printing of the gradebook. Statuses use symbols, so that they are legible in greyscale."""

from html import escape
from pathlib import Path

from PySide6.QtCore import QDate, QLocale, QMarginsF, QSize
from PySide6.QtGui import QFont, QPagedPaintDevice, QPageLayout, QPainter, QTextDocument, QTransform

from desktop.common.progress import Progress
from desktop.features.classroom.gradebook import Gradebook
from desktop.features.classroom.learner_progress import WordStatus
from desktop.features.classroom.ui.gradebook_grid import STATUS_STYLES, get_cell_text
from desktop.features.classroom.ui.labels import ClassroomLabels
from desktop.ui.theme.theme import LIGHT, TEXT_FAMILY
from keenly_common.outputs import Content, read_prefix

PDF_CREATOR = "Keenly class view"
_STATUS_SYMBOLS = {
    WordStatus.KNOWN: "✓",
    WordStatus.LEARNING: "•",
    WordStatus.STRUGGLING: "✗",
    WordStatus.NOT_MET: "–",
}
_MAX_ROWS_PER_PAGE = 40


def recognize_gradebook_pdf(path: Path) -> Content:
    """Classify `path` as `DATA` if its PDF `/Creator` field is `PDF_CREATOR`, otherwise as
    `FOREIGN`. Qt writes that field near the start of the file, in UTF-16.
    """
    has_creator = b"/Creator (\xfe\xff" + PDF_CREATOR.encode("utf-16-be") in read_prefix(path)
    return Content.DATA if has_creator else Content.FOREIGN


def set_page_layout(device: QPagedPaintDevice) -> None:
    """Set `device` to landscape with 12 mm margins."""
    device.setPageOrientation(QPageLayout.Orientation.Landscape)
    device.setPageMargins(QMarginsF(12, 12, 12, 12), QPageLayout.Unit.Millimeter)


def print_gradebook(
    gradebook: Gradebook, title: str, device: QPagedPaintDevice, progress: Progress
) -> None:
    """Print `gradebook` under `title` on `device`, calling `progress` before each page."""
    available_size, page_ranges = device.pageLayout().paintRectPoints().size(), device.pageRanges()
    rows, heading = range(1 + len(gradebook.rows)), _format_heading(gradebook, title)
    row_index = page_number = printed_count = 0
    with QPainter(device) as painter:
        while row_index < len(rows):
            progress(row_index / len(rows))
            page, row_count = _fit_page(
                heading, gradebook, rows[row_index : row_index + _MAX_ROWS_PER_PAGE], available_size
            )
            row_index, page_number = row_index + row_count, page_number + 1
            if page_ranges.isEmpty() or page_ranges.contains(page_number):
                if printed_count:
                    device.newPage()
                printed_count += 1
                # The page is laid out in points, and scaled to the resolution of `device`.
                scale = device.width() / page.size().width()
                painter.setTransform(QTransform.fromScale(scale, scale))
                page.drawContents(painter)


def _fit_page(
    heading: str, gradebook: Gradebook, rows: range, available_size: QSize
) -> tuple[QTextDocument, int]:
    """Return a document with `heading` and as many `rows` of `gradebook` as fit in
    `available_size`, and the number of rows that it contains.
    """
    page = QTextDocument()
    font = QFont(TEXT_FAMILY)
    font.setPixelSize(10)
    page.setDefaultFont(font)
    page.setDefaultStyleSheet("td, th { border: 1px solid silver }")
    page.setTextWidth(available_size.width())
    lines = [_format_row(gradebook, row) for row in rows]
    while True:
        page.setHtml(f"{heading}{''.join(lines)}</table></body>")
        fit_ratio = (
            available_size.height()
            / available_size.width()
            * page.size().width()
            / page.size().height()
        )
        if fit_ratio >= 1 or len(lines) == 1:
            return page, len(lines)
        del lines[max(1, int(len(lines) * fit_ratio)) :]


def _format_heading(gradebook: Gradebook, title: str) -> str:
    """Return the HTML that starts every page: `title`, a summary of `gradebook`, the legend and the
    table's header row.
    """
    labels = ClassroomLabels()
    today = QLocale().toString(QDate.currentDate(), QLocale.FormatType.LongFormat)
    legend = " &nbsp; ".join(
        f"{_STATUS_SYMBOLS[WordStatus(status)]} {escape(label)}"
        for status, label in labels.get_word_status_labels().items()
    )
    names = (*labels.get_column_headers(), *(word.label for word in gradebook.words))
    headings = "".join(f"<th bgcolor='{LIGHT.sunken}'>{escape(name)}</th>" for name in names)
    return (
        f"<body style='color: black'><p style='font-size: 18px'><b>{escape(title)}</b></p>"
        f"<p>{escape(labels.describe_gradebook(gradebook))} · {escape(today)}<br>{legend}</p>"
        f"<table width='100%' cellpadding='3' style='border-collapse: collapse'><tr>{headings}</tr>"
    )


def _format_row(gradebook: Gradebook, row: int) -> str:
    progress = gradebook.rows[row - 1] if row else None
    tag = "b" if not progress or progress.alerts else "span"
    cells = [
        f"<td><{tag}>{escape(get_cell_text(gradebook, row, column))}</{tag}></td>"
        for column in (0, 1)
    ]
    for word in range(len(gradebook.words)):
        word_status = progress.word_statuses[word] if progress else None
        background = (
            getattr(LIGHT, STATUS_STYLES[word_status][2])
            if word_status in STATUS_STYLES
            else "white"
        )
        symbol = _STATUS_SYMBOLS[word_status] if word_status else gradebook.count_known(word)
        cells.append(f"<td align='center' bgcolor='{background}'>{symbol}</td>")
    return f"<tr>{''.join(cells)}</tr>"
