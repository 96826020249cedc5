"""Reading the cells of an xlsx, ods or xls workbook as text."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.importers.files import check_size, check_unpacked_size, wrap_read_errors

MAX_UNPACKED_MB = 200
MAX_CELLS = 5_000_000
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_sheets(data: bytes, max_rows: int) -> dict[str, Iterator[list[str]]]:
    """Return the rows of each visible, non-empty sheet in `data`, starting at row 1.

    Raises `ImportFileError` if the workbook is invalid or exceeds `max_rows` or the size limits.
    """
    try:
        if data.startswith(b"PK"):
            with wrap_read_errors(), zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_unpacked_size(archive, MAX_UNPACKED_MB)
                _check_extent(archive, max_rows)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        return {
            sheet.name: ([_format_cell(cell) for cell in row] for row in sheet.iter_rows())
            for sheet in sheets
            if sheet.height
        }
    except ImportFileError:
        raise
    except (CalamineError, ElementTree.ParseError, ValueError, LookupError) as error:
        raise ImportFileError(ImportErrorCode.NOT_A_TABLE) from error


def _format_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _check_extent(archive: zipfile.ZipFile, max_rows: int) -> None:
    """Raise `ImportFileError` if loading `archive` would need too much memory.

    calamine allocates a sheet's entire bounding rectangle and copies shared text into every cell,
    so a file of a few kilobytes can require gigabytes.
    """
    shared_lengths = [
        len("".join(element.itertext()))
        for name in archive.namelist()
        if name.lower().endswith("sharedstrings.xml")
        for element in _iter_elements(archive, name, ("}si",))
    ]
    character_count = area = 0
    for name in archive.namelist():
        if name == "content.xml":
            rows = _measure_ods_rows(archive, name)
        elif name.lower().endswith("workbook.bin"):
            raise ImportFileError(ImportErrorCode.NOT_A_TABLE)
        elif "worksheets/" in name.lower() and name.lower().endswith(".xml"):
            rows = _measure_xlsx_rows(archive, name, shared_lengths)
        else:
            continue
        height = width = 0
        for count, (row, columns, length) in enumerate(rows, 1):
            height, width, character_count = (
                max(height, row),
                max(width, columns),
                character_count + length,
            )
            check_size(character_count, MAX_UNPACKED_MB)
            if count > max_rows:
                raise ImportFileError(ImportErrorCode.TOO_MANY_ROWS, limit=f"{max_rows:,}")
            if area + height * width > MAX_CELLS:
                raise ImportFileError(ImportErrorCode.SHEET_TOO_LARGE, limit=f"{MAX_CELLS:,}")
        area += height * width


def _iter_elements(
    archive: zipfile.ZipFile, name: str, tags: tuple[str, ...]
) -> Iterator[ElementTree.Element]:
    with archive.open(name) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag.endswith(tags):
                yield element
                element.clear()


def _measure_xlsx_rows(
    archive: zipfile.ZipFile, name: str, shared_lengths: list[int]
) -> Iterator[tuple[int, int, int]]:
    """Yield the row number, width and character count of each non-empty row of sheet `name`."""
    for number, row in enumerate(_iter_elements(archive, name, ("}row",)), 1):
        height = width = character_count = 0
        for position, cell in enumerate(row, 1):
            if len(cell):
                reference = cell.get("r", "")
                letters = reference.rstrip("0123456789")
                height = max(height, int(reference[len(letters) :] or row.get("r") or number))
                column = 0
                for letter in letters[:4].upper():
                    column = column * 26 + ord(letter) - ord("A") + 1
                width = max(width, column, position)
                if cell.get("t") == "s":
                    character_count += shared_lengths[int(cell[-1].text or 0)]
        if width:
            yield height, width, character_count


def _measure_ods_rows(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, int]]:
    """Yield the row number, width and character count of each non-empty row in the ODS member
    `name` of `archive`. Row numbers continue from one sheet to the next.
    """
    number = last_used = 0
    for row in _iter_elements(archive, name, ("}table-row", "}table")):
        if row.tag.endswith("}table"):
            number = last_used
            continue
        repeats = abs(int(row.get(_ODS + "number-rows-repeated", 1)))
        number += repeats
        column = width = character_count = 0
        for cell in row:
            span = abs(int(cell.get(_ODS + "number-columns-repeated", 1)))
            column += span
            if len(cell) or any(key.endswith("value") for key in cell.attrib):
                width = column
                character_count += span * repeats * len("".join(cell.itertext()))
        if width:
            last_used = number
            yield number, width, character_count
