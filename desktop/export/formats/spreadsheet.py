"""Exports all `TABLES` as one Excel workbook. Strings are never written as formulas."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from desktop.common.progress import Progress
from desktop.export.codebook import CODEBOOK_HEADER, TABLES
from desktop.export.formats.psych_ds import split_progress_by_table
from desktop.export.query import ExportQuery
from keenly_common.outputs import Content, Recognizer
from keenly_common.temporary import temporary_directory

# `MAX_SHEET_ROWS` is Excel's limit of 1,048,576 rows minus one header row. A longer table continues
# in a numbered sheet such as "events 2".
MAX_SHEET_ROWS = 1_048_575
_COLUMN_WIDTHS = {
    "learner": 16,
    "session": 34,
    "time": 25,
    "started": 25,
    "word": 24,
    "description": 120,
}
# `_XLSXWRITER_SIGNATURE` in xl/workbook.xml identifies an unedited export, because Excel,
# LibreOffice and openpyxl all replace these attributes when they save a workbook.
_XLSXWRITER_SIGNATURE = 'lastEdited="4" lowestEdited="4" rupBuild="4505"'


def write_files(query: ExportQuery, output_directory: Path, progress: Progress) -> None:
    """Write the records of `query` to keenly.xlsx in `output_directory`."""
    with temporary_directory(output_directory) as scratch_directory:
        options = {"constant_memory": True, "tmpdir": scratch_directory, "use_zip64": True}
        book = Workbook(output_directory / "keenly.xlsx", options)
        try:
            for table, table_progress in split_progress_by_table(progress).items():
                rows = chain.from_iterable(query.iterate_batches(table, table_progress))
                _write_table(book, table.name, table.column_names, rows)
            entries = (
                (source_table.name, *column[:3])
                for source_table in TABLES
                for column in source_table.columns
            )
            _write_table(book, "codebook", ("sheet", *CODEBOOK_HEADER), entries)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            # Close each worksheet's temporary file directly, because `book.close()` compresses all
            # rows and would delay a cancellation.
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


def _write_table(
    book: Workbook, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    sheet = _add_sheet(book, name, header)
    for index, row in enumerate(rows):
        sheet_index, row_index = divmod(index, MAX_SHEET_ROWS)
        if sheet_index and not row_index:
            sheet = _add_sheet(book, f"{name} {sheet_index + 1}", header)
        for column, value in enumerate(row):
            if isinstance(value, str):
                _write_text(sheet, row_index + 1, column, value)
            elif value is not None:
                sheet.write_number(row_index + 1, column, value)


def _write_text(sheet: Worksheet, row: int, column: int, text: str) -> None:
    if text.startswith("<r>"):
        # XlsxWriter treats a string that starts with "<r>" as rich text, and writes it as raw XML.
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    else:
        sheet.write_string(row, column, text)


def _add_sheet(book: Workbook, name: str, header: Sequence[str]) -> Worksheet:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    for column, title in enumerate(header):
        sheet.set_column(column, column, _COLUMN_WIDTHS.get(title, max(len(title) + 3, 11)))
    sheet.write_row(0, 0, header, book.add_format({"bold": True}))
    return sheet


def get_recognizers() -> dict[str, Recognizer]:
    """Map the relative path of the output file to its recognizer."""
    return {"keenly.xlsx": _recognize_workbook}


def _recognize_workbook(path: Path) -> Content:
    try:
        with zipfile.ZipFile(path) as archive:
            workbook = archive.read("xl/workbook.xml").decode()
            sheets = re.findall(r'<sheet name="([^"]*)"', workbook)
            table_names = list(dict.fromkeys(re.sub(r" \d+$", "", name) for name in sheets))
            expected = [*(table.name for table in TABLES), "codebook"]
            if _XLSXWRITER_SIGNATURE not in workbook or table_names != expected:
                return Content.FOREIGN
            with archive.open(f"xl/worksheets/sheet{sheets.index('sessions') + 1}.xml") as sheet:
                return Content.DATA if b'<row r="2"' in sheet.read(1 << 16) else Content.EMPTY
    except zipfile.BadZipFile, KeyError, UnicodeDecodeError, RuntimeError:
        return Content.FOREIGN
