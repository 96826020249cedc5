"""Exports omit camera readings older than `keep_readings_days`, even if the application has not yet
erased them from the store.
"""

from datetime import datetime, timedelta

import pytest
from python_calamine import CalamineWorkbook

from desktop.export.registry import EXPORTERS
from desktop.storage import erasure
from tests.support.machines import read_table

EXPIRED_READING, RETAINED_READING = 0.3137, 0.7193


@pytest.fixture
def expiring_machine(here, tmp_path, monkeypatch):
    lab_file = tmp_path / "lab.toml"
    lab_file.write_text("keep_readings_days = 2")
    monkeypatch.setenv("KEENLY_LAB", str(lab_file))
    here.now = datetime.now().astimezone() - timedelta(days=3)
    here.log_lesson(
        here.create_learner("Ada", pseudonym="Lada"), reading=EXPIRED_READING, study="Pets"
    )
    here.advance_clock(days=2)
    here.log_lesson(
        here.create_learner("Bo", pseudonym="Lbo"), reading=RETAINED_READING, study="Pets"
    )
    return here


def read_export(directory):
    def read_file(path):
        if path.suffix != ".xlsx":
            return path.read_text(encoding="utf-8")
        book = CalamineWorkbook.from_path(path)
        sheets = (
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        )
        return str([sheet.to_python() for sheet in sheets])

    return {path.name: read_file(path) for path in directory.rglob("*") if path.is_file()}


def test_outputs_are_identical_before_and_after_expiry(expiring_machine, invoke_keenly, tmp_path):
    def write_outputs(directory):
        for format_id in EXPORTERS:
            assert (
                invoke_keenly("export", directory / format_id, "--format", format_id).exit_code == 0
            )
        assert invoke_keenly("report", "-o", directory / "report" / "page.html").exit_code == 0
        return {name: read_export(directory / name) for name in [*EXPORTERS, "report"]}

    before = write_outputs(tmp_path / "before")
    assert expiring_machine.count_rows("readings") == 4
    erasure.expire_readings(expiring_machine.store, 2, datetime.now().astimezone())
    assert expiring_machine.count_rows("readings") == 2
    assert before == write_outputs(tmp_path / "after")
    for format_id in set(EXPORTERS) - {"trials"}:
        assert str(EXPIRED_READING) not in str(before[format_id])
        assert str(RETAINED_READING) in str(before[format_id])
    events = read_table(tmp_path / "before/csv/data/table-events_data.csv")
    assert {row["learner"] for row in events if row["knowledge"]} == {"Lbo"}


def test_replay_skips_sessions_with_expired_readings(expiring_machine, invoke_keenly):
    output = invoke_keenly("replay", "--steps").stdout
    assert output.count("skipped: its readings are past keep_readings_days") == 1
