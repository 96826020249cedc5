import json
import os
import re
import shutil
import subprocess
import zipfile
from datetime import date, datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from desktop.export.codebook import TABLES
from desktop.export.formats import spreadsheet
from desktop.export.query import ExportFilter
from desktop.export.registry import EXPORTERS, export_records
from desktop.storage import erasure
from desktop.storage.repositories import profiles
from desktop.storage.tables import EVENT_TABLES
from desktop.sync.row_copying import get_column_names
from tests.support.machines import read_table
from tests.support.paths import CHECKOUT

INCLUDE_ALL = ExportFilter(demos=True, names=True, text=True)
TYPED = ['=HYPERLINK("x")', "+1", "@me", "007", "猫\t狗\r\n鸟", '"open', "<r>&</r>", "http://x"]
SESSION_CONFIG = {"camera": "use", "design": "abc"}


def find_tool(environment, name):
    """Return the path of the program `name` in build/`environment`, or skip the test."""
    directory = CHECKOUT / "build" / environment
    result = shutil.which(name, path=directory / ("Scripts" if os.name == "nt" else "bin"))
    return result or pytest.skip(f"build/{environment} is not installed: .ci/run does that")


@pytest.fixture
def populated_machine(here):
    ada = here.create_learner("李 Ada", pseudonym="Lada", class_name="5B")
    study = {"study": "Pets", "arm": "with camera", "participant": "7", "terms": SESSION_CONFIG}
    here.log_lesson(ada, reading=0.25, **study)
    here.advance_clock(days=2)
    session = here.begin_session(ada, kind="review", lesson="")
    for text in TYPED:
        here.log_event(session, "ask", 1, False, form="spell", pictures=(1,), typed=text)
    here.log_event(session, "cue", cue="chime")
    here.log_event(session, "wish", typed="too many quizzes", detail={"source": "remark"})
    here.log_lesson(here.create_learner("Bo", pseudonym="Lbo", class_name="6A"), outcome="time_up")
    here.log_lesson(here.create_learner("Pilot", pseudonym="Lpilot"), purpose="pilot", **study)
    here.log_lesson(here.create_learner("Demo", pseudonym="Ldemo", demo=True), purpose="demo")
    return here


@pytest.fixture
def run_export(populated_machine, tmp_path):
    def export_format(format_id, export_filter=INCLUDE_ALL):
        export_records(populated_machine.store, tmp_path / format_id, format_id, export_filter)
        return tmp_path / format_id

    return export_format


def read_all_bytes(directory):
    content = b""
    for path in (entry for entry in directory.rglob("*") if entry.is_file()):
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                content += b"".join(map(book.read, book.namelist()))
        else:
            assert not path.read_bytes().startswith(b"\xef\xbb\xbf")
            content += path.read_bytes()
    return content


@pytest.mark.parametrize("format_id", EXPORTERS)
def test_default_export_excludes_personal_data_and_demos(run_export, format_id):
    content = read_all_bytes(run_export(format_id, ExportFilter()))
    assert b"Lada" in content
    for secret in (b" Ada", b"HYPERLINK", b"quizzes", b"Lpilot", b"Ldemo"):
        assert secret not in content


@pytest.mark.parametrize("format_id", sorted(set(EXPORTERS) - {"trials"}))
def test_export_includes_beliefs_readings_and_session_metadata(run_export, format_id):
    content = read_all_bytes(run_export(format_id, ExportFilter())).decode()
    for expected in ("0.5000 0.5000", "0.25", "with camera", "0.1.0"):
        assert expected in content
    for column in ("p_correct", "coverage", "camera_assigned", "camera_share", "seed"):
        assert column in content


@pytest.mark.parametrize("format_id", EXPORTERS)
def test_export_without_store_succeeds_and_creates_no_store(
    invoke_keenly, data_directory, tmp_path, format_id
):
    result = invoke_keenly("export", tmp_path, "--format", format_id.upper())
    assert result.exit_code == 0 and "no records" in result.stderr
    assert any(tmp_path.iterdir()) and not any(data_directory.iterdir())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", ["Lada 1", "Lada 2", "Lbo 1"]),
        ("--study pets", ["Lada 1"]),
        ("--study Pets --include-demos", ["Lada 1", "Lpilot 1"]),
        ("--class 5b", ["Lada 1", "Lada 2"]),
        ("--learner bo --learner 007", ["Lada 1", "Lada 2", "Lbo 1"]),
        ("--learner Lbo", ["Lbo 1"]),
        ("--until 2027-03-01", ["Lada 1"]),
        ("--since 2027/3/3 --class 5B", ["Lada 2"]),
    ],
)
def test_filter_options_select_sessions(
    populated_machine, invoke_keenly, tmp_path, options, expected
):
    assert invoke_keenly("export", tmp_path, *options.split()).exit_code == 0
    sessions = read_table(tmp_path / "data/table-sessions_data.csv")
    assert sorted(f"{row['learner']} {row['number']}" for row in sessions) == expected
    for table in ("events", "learners"):
        rows = read_table(tmp_path / f"data/table-{table}_data.csv")
        assert {row["learner"] for row in rows} == {row["learner"] for row in sessions}


@pytest.mark.parametrize(
    ("export_filter", "message"),
    [
        (ExportFilter(study="Pest"), "no study called 'Pest'. The records have: Pets"),
        (ExportFilter(class_name="' OR 1 --"), "no class called"),
        (ExportFilter(learners=("Cy",)), "No learner has"),
        (ExportFilter(since=date(2027, 3, 2), until=date(2027, 3, 1)), "comes after"),
    ],
)
def test_invalid_filter_is_rejected(run_export, tmp_path, export_filter, message):
    with pytest.raises(ValueError, match=message):
        run_export("csv", export_filter)
    assert not (tmp_path / "csv").exists()


def test_ambiguous_date_is_rejected(invoke_keenly, tmp_path):
    result = invoke_keenly("export", tmp_path, "--since", "01/03/2027")
    assert result.exit_code == 2 and "year first" in result.stderr


def test_withdrawn_consent_excludes_study_sessions(populated_machine, run_export):
    ada = populated_machine.store.fetch_value("SELECT id FROM learners WHERE pseudonym = 'Lada'")
    profiles.record_consent(
        populated_machine.store, ada, False, populated_machine.now, "study:Pets"
    )
    sessions = read_table(run_export("csv", ExportFilter()) / "data/table-sessions_data.csv")
    assert [row["study"] for row in sessions] == ["", ""]


def test_every_logged_column_is_exported(here):
    exported = {name for table in TABLES for name in table.column_names}
    renamed = {"id", "sitting", "kind"}
    bookkeeping = {"erasure_count", "original_learner", "xapi_baseline"}
    for table in (*EVENT_TABLES, "sittings"):
        assert set(get_column_names(here.store, table)) <= exported | renamed | bookkeeping


def test_csv_export_preserves_values(run_export):
    data = run_export("csv") / "data"
    events = read_table(data / "table-events_data.csv")
    assert [row["typed"] for row in events if row["typed"]] == TYPED
    (mark,) = read_table(data / "table-marks_data.csv")
    assert (mark["typed"], json.loads(mark["detail"])) == ("too many quizzes", {"source": "remark"})
    sessions = {row["learner"]: row for row in read_table(data / "table-sessions_data.csv")}
    camera = ("camera_assigned", "camera_share", "score")
    assert [sessions["Lpilot"][column] for column in camera] == ["use", "0.0", "1.0"]
    assert [sessions["Lbo"][column] for column in camera] == ["", "0.0", "0.25"]
    assert read_table(data / "table-pictures_data.csv")[1]["shows"] == "[[1,1.0]]"


def test_spreadsheet_writes_literal_text_and_splits_long_tables(run_export, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_SHEET_ROWS", 20)
    path = run_export("xlsx") / "keenly.xlsx"
    book = CalamineWorkbook.from_path(path)
    assert {table.name for table in TABLES} < set(book.sheet_names)
    header, *first = book.get_sheet_by_name("events", load_merged_cells=False).to_python()
    second_header, *second = book.get_sheet_by_name("events 2", load_merged_cells=False).to_python()
    events = [dict(zip(header, row, strict=True)) for row in first + second]
    assert header == second_header and len(first) == 20 and len(events) == 33
    typed = [row["typed"].replace("_x000D_", "\r") for row in events if row["typed"]]
    assert typed == TYPED
    assert {row["engagement"] for row in events} == {0.25, ""}
    assert "猫" in book.get_sheet_by_name("words", load_merged_cells=False).to_python()[1]
    with zipfile.ZipFile(path) as archive:
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            sheet = ElementTree.fromstring(archive.read(name))
            assert not sheet.findall(".//{*}f") + sheet.findall(".//{*}hyperlink")


def test_datashop_export_is_valid_after_backward_clock_change(populated_machine, run_export):
    session = populated_machine.begin_session(populated_machine.create_learner(pseudonym="Lclock"))
    for _ in range(3):
        populated_machine.log_event(session, "ask", correct=True)
        populated_machine.advance_clock(hours=-5)
    populated_machine.store.execute(
        "UPDATE events SET zone = 'No/Where' WHERE sitting = ?", (session.id,)
    )
    path = run_export("datashop") / "transactions.txt"
    lines = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    rows = read_table(path, delimiter="\t")
    assert len({len(line) for line in lines}) == 1
    assert (
        len(rows)
        == len(lines) - 1
        == populated_machine.store.fetch_value("SELECT count(correct) FROM events")
    )
    views, times = {}, {}
    for row in rows:
        student, problem = row["Anon Student Id"], row["Problem Name"]
        assert 0 < len(student) <= 55 and problem
        assert all(map(row.get, ("Session Id", "Level (Course)", "Level (Lesson)", "Step Name")))
        assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}", row["Time"])
        assert row["Outcome"] in ("CORRECT", "INCORRECT")
        assert bool(row["Condition Name"]) == bool(row["Condition Type"])
        views[student, problem] = views.get((student, problem), 0) + 1
        assert int(row["Problem View"]) == views[student, problem]
        assert times.get(student, "") <= row["Problem Start Time"] < row["Time"]
        times[student] = row["Time"]
    first = next(row for row in rows if row["Anon Student Id"] == "Lada")
    assert (first["Time"], first["Time Zone"]) == ("2027-03-01 20:00:06.500", "America/Lima")
    assert (first["Condition Name"], first["CF (times_taught)"]) == ("with camera", "1")


def test_bids_export_has_events_file_per_session_and_sidecar(run_export):
    directory = run_export("bids")
    name = "sub-Lada/ses-02/beh/sub-Lada_ses-02_task-vocab_events.tsv"
    events = read_table(directory / name, delimiter="\t")
    sidecar = json.loads((directory / "task-vocab_events.json").read_text(encoding="utf-8"))
    onset, duration, *others = events[0]
    assert (onset, duration) == ("onset", "duration")
    assert set(others) - {"response_time"} <= set(sidecar)
    assert [row["trial_type"] for row in events[-3:]] == ["ask", "cue", "wish"]
    assert events[0]["engagement"] == "n/a" and all(all(row.values()) for row in events)


def test_bids_validator_reports_no_errors(run_export, tmp_path):
    deno = find_tool("validators", "deno")
    (script,) = Path(deno).parents[1].glob("**/bids_validator_deno/bids-validator.js")
    command = [deno, "run", "--allow-all", "--deny-net", script, run_export("bids"), "--json"]
    settings = {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path / "deno")}
    process = subprocess.run(command, capture_output=True, env=os.environ | settings, check=False)
    assert process.stdout, process.stderr
    result = json.loads(process.stdout)
    issues = result["issues"]["issues"]
    assert [issue for issue in issues if issue["severity"] == "error"] == []
    assert [issue for issue in issues if issue["code"].startswith("TSV")] == []
    assert len(result["summary"]["subjects"]) == 4 and process.returncode == 0


def test_bids_reexport_removes_deleted_subjects_and_keeps_foreign_files(
    populated_machine, run_export
):
    recording = run_export("bids") / "sub-Lada/ses-01/eeg/recording.edf"
    recording.parent.mkdir()
    recording.touch()
    other_subject = recording.parents[3] / "sub-01/sub-01_sessions.tsv"
    other_subject.parent.mkdir()
    other_subject.write_text("session_id\nses-01\n")
    for learner in profiles.list_profiles(populated_machine.store):
        if learner.name != "Pilot":
            erasure.erase_learner(populated_machine.store, learner.id, populated_machine.now)
    directory = run_export("bids")
    assert recording.exists() and other_subject.exists() and not (directory / "sub-Lbo").exists()
    assert b"Lada" not in read_all_bytes(directory)


def test_export_in_other_format_is_not_overwritten(populated_machine, run_export):
    for first, second in (("csv", "bids"), ("bids", "csv")):
        with pytest.raises(ValueError, match="json exists and is not"):
            export_records(populated_machine.store, run_export(first), second, INCLUDE_ALL)


@pytest.mark.parametrize(("format_id", "name"), [("bids", "README"), ("csv", "codebook.csv")])
def test_foreign_file_is_not_overwritten(run_export, tmp_path, format_id, name):
    (foreign_file := tmp_path / format_id / name).parent.mkdir()
    foreign_file.write_text("my notes")
    with pytest.raises(ValueError, match=name):
        run_export(format_id)
    assert (
        list(foreign_file.parent.iterdir()) == [foreign_file]
        and foreign_file.read_text() == "my notes"
    )


@pytest.mark.parametrize("format_id", sorted(set(EXPORTERS) - {"xlsx"}))
def test_learners_are_ordered_by_pseudonym(here, tmp_path, format_id):
    for learner_id, pseudonym in (("a", "Lsecond"), ("b", "Lthird"), ("c", "Lfirst")):
        here.log_lesson(here.create_learner(learner_id=learner_id, pseudonym=pseudonym))
    export_records(here.store, tmp_path / "out", format_id, ExportFilter())
    for path in filter(Path.is_file, (tmp_path / "out").rglob("*")):
        result = re.findall(rb"L(?:first|second|third)", path.read_bytes())
        assert result == sorted(result)


@pytest.mark.parametrize("format_id", EXPORTERS)
def test_cancelled_export_preserves_previous_export(populated_machine, run_export, format_id):
    directory = run_export(format_id, ExportFilter())
    before = sorted(directory.rglob("*")), read_all_bytes(directory)

    def cancel_export(fraction):
        if fraction > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_records(populated_machine.store, directory, format_id, INCLUDE_ALL, cancel_export)
    assert (sorted(directory.rglob("*")), read_all_bytes(directory)) == before


def iterate_leaves(value):
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from iterate_leaves(inner)
    else:
        yield value


def test_xapi_statements_are_valid_and_have_stable_ids(populated_machine, run_export):
    text = (run_export("xapi") / "statements.jsonl").read_text(encoding="utf-8")
    statements = list(map(json.loads, text.splitlines()))
    expected = populated_machine.count_rows("events") + 2 * populated_machine.count_rows("sittings")
    assert len({statement["id"] for statement in statements}) == len(statements) == expected
    for statement in statements:
        assert set(statement["actor"]["account"]) == {"homePage", "name"}
        assert not {None, ""} & set(iterate_leaves(statement))
        assert datetime.fromisoformat(statement["timestamp"]).tzinfo
        assert re.fullmatch(r"PT\d+\.\d\dS", statement.get("result", {}).get("duration", "PT0.00S"))
    verbs = {statement["verb"]["display"]["en-US"] for statement in statements}
    assert {"answered", "passed", "suspended", "terminated"} < verbs
    assert (run_export("xapi") / "statements.jsonl").read_text(encoding="utf-8") == text


def run_script(environment, script, path, directory):
    command = [find_tool(environment, "python"), "-c", script, path]
    settings = os.environ | {"RALPH_APP_DIR": str(directory)}
    process = subprocess.run(command, capture_output=True, text=True, env=settings, check=False)
    assert process.returncode == 0, process.stderr
    return process.stdout.split()


def test_ralph_accepts_every_statement(run_export, tmp_path):
    script = """
import sys
from ralph.models.xapi.base.statements import BaseXapiStatement
print(len([BaseXapiStatement.model_validate_json(line) for line in open(sys.argv[1])]))"""
    path = run_export("xapi") / "statements.jsonl"
    assert run_script("validators", script, path, tmp_path) == ["44"]


def test_pybkt_reads_exported_trials(run_export, tmp_path):
    script = """
import sys
import pandas
from pyBKT.util.data_helper import convert_data
columns = {"order_id": "time", "skill_name": "word", "correct": "correct", "user_id": "learner"}
asks = pandas.read_csv(sys.argv[1]).query("action == 'ask'").astype({"correct": int})
skills = convert_data(asks, ".*", defaults=columns)
print(len(skills), sum(skill["data"].shape[1] for skill in skills.values()))"""
    assert run_script("pybkt", script, run_export("trials") / "trials.csv", tmp_path) == ["4", "28"]
