"""Exporting a store saved by Keenly 0.1.0 produces every file, column and value that 0.1.0
exported. New columns may be appended.
"""

import csv
import json

import pytest
from python_calamine import CalamineWorkbook

FORMATS = ("csv", "xlsx", "trials", "datashop", "bids", "xapi")


def read_tables(directory):
    """Return the rows of each exported table in `directory`, by relative path or sheet name."""
    tables = {}
    for path in directory.rglob("*"):
        if path.suffix == ".xlsx":
            workbook = CalamineWorkbook.from_path(path)
            for name in workbook.sheet_names:
                tables[name] = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        elif path.suffix in (".csv", ".tsv", ".txt"):
            dialect = {} if path.suffix == ".csv" else {"delimiter": "\t", "quotechar": None}
            with path.open(encoding="utf-8", newline="") as file:
                tables[path.relative_to(directory).as_posix()] = list(csv.reader(file, **dialect))
    return {name: rows for name, rows in tables.items() if "codebook" not in name.lower()}


def export_store(run_keenly, directory, format_name):
    options = ("--include-names", "--include-text") if format_name in ("csv", "xlsx") else ()
    run_keenly("export", directory, "--format", format_name, *options)


@pytest.mark.parametrize("format_name", FORMATS[:-1])
def test_tables_keep_their_values(release, release_store, tmp_path, run_keenly, format_name):
    export_store(run_keenly, tmp_path / "export", format_name)
    old_tables = read_tables(release / "exports" / format_name)
    new_tables = read_tables(tmp_path / "export")
    assert old_tables
    for name, (header, *rows) in old_tables.items():
        new_header, *new_rows = new_tables[name]
        assert [column for column in new_header if column in header] == header, name
        indices = [new_header.index(column) for column in header]
        assert [[row[index] for index in indices] for row in new_rows] == rows, name


def test_xapi_statements_keep_their_ids_and_bodies(release, release_store, tmp_path, run_keenly):
    def read_statements(directory):
        return list(map(json.loads, (directory / "statements.jsonl").read_bytes().splitlines()))

    export_store(run_keenly, tmp_path / "export", "xapi")
    assert read_statements(tmp_path / "export") == read_statements(release / "exports" / "xapi")


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_export_replaces_the_releases_export(release, release_store, run_keenly, format_name):
    directory = release / "exports" / format_name
    old_inodes = {path: path.stat().st_ino for path in directory.rglob("*") if path.is_file()}
    export_store(run_keenly, directory, format_name)
    assert all(path.exists() for path in old_inodes)
    assert any(path.stat().st_ino != inode for path, inode in old_inodes.items())
