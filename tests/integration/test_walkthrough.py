"""Tests the tutorial in docs/researchers.md: run a study on three machines, merge their records,
export the data and generate a report.
"""

import csv
from collections import Counter

import pytest

from desktop.analysis.report.page import write_report
from desktop.config.data_directory import STORE_NAME
from desktop.export.query import ExportFilter
from desktop.storage.store import Store
from tests.support.study_files import format_arm

BREAKS, BREAK_SECONDS = 30, 14


@pytest.mark.parametrize("breaks", [BREAKS, 0], ids=["planted", "identical"])
def test_study_on_three_machines_is_merged_exported_and_reported(
    write_study_file, plugin_teachers, run_keenly, tmp_path, data_directory, breaks
):
    other = format_arm("pausing", 'name = "b"', f"options = {{ breaks = {breaks} }}")
    study = write_study_file(
        'delayed_test = "7 days"', format_arm("flashcards", 'name = "a"') + other
    )
    for machine, numbers in enumerate(("1-12", "13-24", "25-36")):
        run_keenly("study", study, "--simulate", numbers, data=tmp_path / "machines" / str(machine))

    run_keenly("merge", tmp_path / "machines")
    run_keenly("export", tmp_path / "out", "--study", "Pictures", "--include-demos")
    run_keenly("report", "-o", tmp_path / "report.html", "--study", "Pictures", "--include-demos")

    (table,) = (tmp_path / "out").rglob("*sessions*.csv")
    sessions = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))
    assert Counter(row["arm"] for row in sessions) == {"a": 36, "b": 36}
    listed = csv.reader(run_keenly("study", study, "--arms", "1-36").splitlines()[1:])
    assert {(row["participant"], row["arm"]) for row in sessions} == set(map(tuple, listed))

    with Store(data_directory / STORE_NAME) as store:
        findings = write_report(
            store, tmp_path / "again.html", ExportFilter(study="Pictures", demos=True)
        )
    ((contrast,),) = (group.contrasts for group in findings.comparisons)
    assert contrast.is_significant == bool(breaks)
    assert contrast.difference.low < breaks * BREAK_SECONDS < contrast.difference.high
    assert "Pictures" in (tmp_path / "report.html").read_text(encoding="utf-8")
