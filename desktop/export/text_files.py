"""Writers for the text files of exports, which are UTF-8 without a byte-order mark."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

Batches = Iterable[Sequence[Sequence[object]]]


def create_text_file(path: Path) -> TextIO:
    """Open `path` for writing without newline translation, creating its parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="")


def write_csv(file: TextIO, header: Iterable[str], batches: Batches) -> int:
    """Write `header` and the rows in `batches` to `file`, and return the row count."""
    writer = csv.writer(file)
    writer.writerow(header)
    row_count = 0
    for batch in batches:
        writer.writerows(batch)
        row_count += len(batch)
    return row_count


def write_tsv(
    path: Path, header: Iterable[str], rows: Iterable[Iterable[object]], missing_value: str
) -> None:
    """Write `header` and `rows` to `path`, with `missing_value` in empty cells.

    Tabs and line breaks in a value become spaces, because some readers do not support quoting.
    """
    with create_text_file(path) as file:
        file.write("\t".join(header) + "\n")
        for row in rows:
            file.write("\t".join(_format_cell(value) or missing_value for value in row) + "\n")


def _format_cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = " ".join(value.split())
    # Readers that support quoting would parse a leading quote as the start of a quoted field.
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def write_json(path: Path, content: object) -> None:
    """Write `content` to `path` as indented JSON."""
    with create_text_file(path) as file:
        json.dump(content, file, indent=2, ensure_ascii=False)
        file.write("\n")
