import csv
import os
import subprocess
import sys

import pytest

from teacher import Policy, StudentModel

TRIALS = """learner,session,time,word,action,choices,feedback,correct,seconds,note
ana,1,0,uno,teach,,,,3.5,first
bo,1,0,uno,teach,,,,2,
ana,1,5,dos,teach,,,,-0.02,
ana,1,10.5,uno,ask,4,1,1,1.5,
bo,1,6,uno,ask,0,1,0,,
ana,1,15,dos,ask,2,0,0,2.5,
ana,2,0,uno,ask,0,1,,,
"""


def run_command(*arguments, cores="1", code=0):
    run = subprocess.run(
        [sys.executable, "-m", "desktop.cli", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LOKY_MAX_CPU_COUNT": cores, "PYTHONUTF8": "1"},
    )
    assert run.returncode == code, run.stderr
    return run.stdout + run.stderr


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


def test_simulate_output_is_identical_locally_and_on_a_cluster(tmp_path, scheduler):
    arguments = ("simulate", "--students", 3, "--words", 4, "--seed", 5)
    assert "Simulated" in run_command(*arguments, "-o", tmp_path / "here", cores="2")
    run_command(*arguments, "-o", tmp_path / "there", "--scheduler", scheduler)
    assert read_rows(tmp_path / "here/students.csv") == read_rows(tmp_path / "there/students.csv")
    table = {row.pop("teacher"): row for row in read_rows(tmp_path / "here/summary.csv")}
    assert {"keenly", "keenly-blind", "published", "flashcards", "keenly-no-cues"} < set(table)
    assert table["heuristic"]["speed_up"] == "1"
    for row in table.values():
        assert float(row["seconds_low"]) <= float(row["seconds"]) <= float(row["seconds_high"])
        assert 0 < float(row["next_day"]) <= float(row["knowledge"])
    rows_without_cues = [
        row for row in read_rows(tmp_path / "here/students.csv") if "no-cues" in row["teacher"]
    ]
    assert {row["cues"] for row in rows_without_cues} == {"0"}
    assert len(list((tmp_path / "here").glob("*.png"))) == 3


def test_trained_policy_is_identical_locally_and_on_a_cluster(tmp_path, scheduler):
    StudentModel(rate=1.5).save(tmp_path / "model.json")
    schedule = ("train", "--rounds", 2, "--lessons", 9, "--model", tmp_path / "model.json")
    run_command(*schedule, "-o", tmp_path / "here.json")
    run_command(*schedule, "-o", tmp_path / "there.json", "--scheduler", scheduler)
    assert (tmp_path / "here.json").read_bytes() == (tmp_path / "there.json").read_bytes()
    assert Policy.load(tmp_path / "here.json").words.output_weights.any()
    assert len(read_rows(tmp_path / "here-curve.csv")) == 2
    assert (tmp_path / "here-curve.png").stat().st_size


def run_predict(tmp_path, text, encoding="utf-8", code=0):
    (tmp_path / "trials.csv").write_text(text, encoding=encoding)
    output = run_command("predict", tmp_path / "trials.csv", "-o", tmp_path / "out.csv", code=code)
    return output if code else read_rows(tmp_path / "out.csv")


def test_predict_preserves_rows_for_any_csv_dialect(tmp_path):
    clean = run_predict(tmp_path, TRIALS)
    probabilities = [row.pop("p_correct") for row in clean]
    assert clean == list(csv.DictReader(TRIALS.splitlines()))
    assert [bool(probability) for probability in probabilities] == [
        row["action"] == "ask" for row in clean
    ]
    assert float(probabilities[3]) > float(probabilities[4]) > 0
    saved = (
        "Pilot\n\n"
        + TRIALS.upper().replace("ANA", "Ana", 1).replace(",", ";").replace(".", ",")
        + ";;;\n"
    )
    assert [row["p_correct"] for row in run_predict(tmp_path, saved, "utf-16")] == probabilities


def test_invalid_trial_reports_line_number(tmp_path):
    output = run_predict(tmp_path, TRIALS.replace("ask,4,1,1", "ask,4,1,maybe"), code=1)
    assert "line 5: correct must be 1 or 0" in output
    assert not (tmp_path / "out.csv").exists()


def test_fit_rejects_too_few_answers_and_overwriting_its_input(tmp_path):
    trials = tmp_path / "trials.csv"
    trials.write_text(TRIALS)
    assert "there are 3" in run_command("fit", trials, "-o", tmp_path / "model.json", code=1)
    assert "another name" in run_command("fit", trials, "-o", trials, code=1)
    assert trials.read_text() == TRIALS


def test_simulate_teaches_a_clone(tmp_path):
    (tmp_path / "trials.csv").write_text(TRIALS)
    arguments = (
        "simulate",
        "--students",
        2,
        "--words",
        3,
        "--teacher",
        "flashcards",
        "-o",
        tmp_path,
    )
    run_command(*arguments, "--clone", tmp_path / "trials.csv", "--learner", "bo")
    # The learner "bo" has no correct answer in `TRIALS`, so the clones' knowledge must be low.
    assert all(float(row["knowledge"]) < 0.6 for row in read_rows(tmp_path / "students.csv"))
