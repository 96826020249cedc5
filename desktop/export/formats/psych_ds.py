"""The default export: tidy CSV files in the Psych-DS layout, with a codebook."""

from functools import partial
from pathlib import Path

from desktop.common.progress import Progress, scale_progress, split_progress
from desktop.export.codebook import CODEBOOK_HEADER, DESCRIPTION, TABLES, TITLE, ExportTable
from desktop.export.query import ExportQuery
from desktop.export.recognizers import (
    ID_PATTERN,
    PSEUDONYM_PATTERN,
    classify_metadata,
    create_table_recognizer,
    recognize_json,
)
from desktop.export.text_files import create_text_file, write_csv, write_json
from keenly_common.outputs import Content, Recognizer

FORMAT_VERSION = "1"


def split_progress_by_table(progress: Progress) -> dict[ExportTable, Progress]:
    """Split `progress` into one sub-range per table. The events table gets 85% of the range."""
    events, *others = TABLES
    remaining_progress = scale_progress(progress, 0.85, 1)
    subranges = {
        table: split_progress(remaining_progress, index, len(others))
        for index, table in enumerate(others)
    }
    return {events: scale_progress(progress, 0, 0.85), **subranges}


def write_files(query: ExportQuery, output_directory: Path, progress: Progress) -> None:
    """Write the tables of `query`, a codebook and a description to `output_directory`."""
    for table, table_progress in split_progress_by_table(progress).items():
        with create_text_file(output_directory / get_file_name(table)) as file:
            write_csv(file, table.column_names, query.iterate_batches(table, table_progress))
    with create_text_file(output_directory / "codebook.csv") as file:
        entries = (
            [(get_file_name(source_table), *column[:3]) for column in source_table.columns]
            for source_table in TABLES
        )
        write_csv(file, ("file", *CODEBOOK_HEADER), entries)
    write_json(output_directory / "dataset_description.json", get_description())


def get_file_name(table: ExportTable) -> str:
    """Return the relative path of the CSV file for `table`."""
    return f"data/table-{table.name}_data.csv"


def get_description() -> dict[str, object]:
    """Return the content of dataset_description.json."""
    columns = {column.name: column for table in TABLES for column in table.columns}
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": TITLE,
        "description": DESCRIPTION,
        "schemaVersion": "Psych-DS 1.5",
        "version": FORMAT_VERSION,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": column.description}
            for name, column in columns.items()
        ],
    }


def get_recognizers() -> dict[str, Recognizer]:
    """Map the relative path of each file to its recognizer."""
    row_pattern = rf"({PSEUDONYM_PATTERN}|{ID_PATTERN})\t.*"
    codebook = create_table_recognizer(("file", *CODEBOOK_HEADER), r"data/table-.*")
    return {
        "dataset_description.json": partial(recognize_json, get_description()),
        "codebook.csv": lambda path: classify_metadata(codebook(path) is Content.DATA),
        **{
            get_file_name(table): create_table_recognizer(table.column_names, row_pattern)
            for table in TABLES
        },
    }
