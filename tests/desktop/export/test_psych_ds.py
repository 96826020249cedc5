import csv
import io
import json
import re
from dataclasses import replace

import pytest

from desktop.export import registry
from desktop.export.formats.trials import write_trials
from desktop.export.query import ExportFilter
from desktop.session.simulated_player import Demo
from tests.support.session_driver import ConstantCamera


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        return reader.fieldnames, list(reader)


@pytest.fixture
def export_tables(session_driver, tmp_path):
    def export_and_read(**selection):
        registry.export_records(session_driver.store, tmp_path, "csv", ExportFilter(**selection))
        return {path.name[6:-9]: read_csv(path)[1] for path in (tmp_path / "data").iterdir()}

    return export_and_read


@pytest.mark.parametrize("has_records", [False, True])
def test_csv_layout_is_psych_ds_and_matches_codebook(
    session_driver, export_tables, tmp_path, has_records
):
    if has_records:
        session_driver.start_session()
        session_driver.finish_session()
    export_tables()
    description = json.loads((tmp_path / "dataset_description.json").read_text(encoding="utf-8"))
    assert description["@type"] == "Dataset" and "schema.org" in description["@context"]
    assert description["name"] and description["description"]
    variables = {
        variable["name"]: variable["description"] for variable in description["variableMeasured"]
    }
    _, codebook = read_csv(tmp_path / "codebook.csv")
    assert {(row["column"], row["description"]) for row in codebook} == set(variables.items())
    for path in (tmp_path / "data").iterdir():
        assert re.fullmatch(r"([a-z]+-[a-zA-Z0-9]+_)+data\.csv", path.name)
        entries = [row for row in codebook if row["file"] == f"data/{path.name}"]
        header, rows = read_csv(path)
        assert header == [entry["column"] for entry in entries] and len(set(header)) == len(header)
        for entry in entries:
            parse = {"string": str, "integer": int, "number": float}[entry["type"]]
            for row in rows:
                parse(row[entry["column"]] or "0")


def test_events_include_answers_readings_and_beliefs(session_driver, export_tables):
    runner = session_driver.start_session(camera=ConstantCamera(0.6))
    first_belief = [probability for _, probability in runner.beliefs.words]
    result = session_driver.finish_session()
    tables = export_tables()
    events, (session,) = tables["events"], tables["sessions"]
    assert {"teach", "ask", "test"} <= {event["action"] for event in events}
    assert {event["engagement"] for event in events} == {"0.6"}
    assert [float(probability) for probability in events[0]["knowledge"].split()] == pytest.approx(
        first_belief, abs=1e-4
    )
    for event in events:
        assert bool(event["p_correct"]) == bool(event["correct"]) == bool(event["choices"])
    assert {event["word"] for event in events} - {""} == {row["word"] for row in tables["words"]}
    assert (session["outcome"], float(session["total_seconds"])) == ("passed", result.seconds)
    assert (session["camera_share"], session["seed"]) == ("1.0", "1")


def test_unfinished_session_is_interrupted_and_marks_are_separate(session_driver, export_tables):
    session_driver.start_session()
    session_driver.run_step()
    session_driver.start_session()
    tables = export_tables()
    assert tables["sessions"][0]["outcome"] == "interrupted"
    assert [row["action"] for row in tables["events"]] == ["teach"]
    assert [row["mark"] for row in tables["marks"]].count("resume") == 1


def test_names_typed_text_and_demos_are_excluded_by_default(session_driver, export_tables):
    session_driver.profile = session_driver.services.profiles.save_profile(
        replace(session_driver.profile, name='李, "Ada"')
    )
    session_driver.update_settings(goal="spell", minutes=4)
    session_driver.start_session()
    session_driver.finish_session(wrong=lambda question: question.exercise_type == "spell")
    Demo(session_driver.services, None)
    default_tables = export_tables()
    for secret in ("Ada", "no idea", "demo", session_driver.profile.id):
        assert secret not in str(default_tables)
    assert len(default_tables["learners"]) == len(default_tables["sessions"]) == 1
    full = export_tables(names=True, text=True, demos=True)
    assert {row["name"] for row in full["learners"]} == {'李, "Ada"', "Demo"}
    assert "=no idea" in {row["typed"] for row in full["events"]}
    assert len(full["sessions"]) == 2


def test_erased_readings_export_as_empty_and_answers_remain(session_driver, export_tables):
    session_driver.start_session(camera=ConstantCamera())
    session_driver.finish_session()
    before = export_tables()["events"]
    session_driver.services.profiles.erase_readings(session_driver.profile)
    tables = export_tables()
    assert [row["correct"] for row in tables["events"]] == [row["correct"] for row in before]
    assert {row["engagement"] + row["attention"] + row["reason"] for row in tables["events"]} == {
        ""
    }
    assert tables["learners"][0]["readings_erased"] == "1"


def test_trials_use_public_format(session_driver):
    session_driver.update_settings(goal="spell")
    session_driver.start_session()
    session_driver.finish_session()
    file = io.StringIO()
    count = write_trials(session_driver.store.path, file)
    lines = file.getvalue().splitlines()
    assert lines[0] == "learner,session,time,word,action,choices,feedback,correct,seconds"
    trials = list(csv.DictReader(lines))
    assert (
        count
        == len(trials)
        == sum(e["kind"] in ("teach", "ask", "test") for e in session_driver.load_events())
    )
    assert list(trials[0].values())[4:] == ["teach", "", "", "", "3.0"]
    assert list(trials[-1].values())[4:] == ["ask", "0", "0", "1", "3.0"]
    times = [float(trial["time"]) for trial in trials]
    assert times == sorted(times)
