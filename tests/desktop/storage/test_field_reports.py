"""Regression tests for storage failures reported by users of similar classroom software.

Corrupt stores, unwritable home directories, roster imports and state shared between learners are
tested with the recovery, classroom and profiles features.
"""

import csv
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from tests.support.paths import CHECKOUT
from tests.support.session_driver import SessionDriver

CRASH_SCRIPT = """
import os
from tests.support.session_driver import SessionDriver
driver = SessionDriver()
driver.start_session()
while driver.store.fetch_value("SELECT count(correct) FROM events") < 7:
    driver.run_step()
os._exit(9)
"""
# `AUDITED_DEMO_SCRIPT` runs the demo with an audit hook that prints the path of each file or
# directory that is written and of each database that is opened.
AUDITED_DEMO_SCRIPT = """
import os, sys
def note(event, details):
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in ("os.mkdir", "sqlite3.connect")) and not isinstance(details[0], int):
        print("writes", os.path.abspath(details[0]), flush=True)
sys.addaudithook(note)
sys.argv[1:] = ["demo", "--fast"]
from desktop.cli import main
main()
"""


def export_table(keenly, directory, table):
    keenly("export", directory)
    [path] = directory.rglob(f"*{table}*.csv")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_crashed_session_retains_answers_exports_as_interrupted_and_resumes(
    invoke_keenly, tmp_path
):
    assert subprocess.run([sys.executable, "-c", CRASH_SCRIPT], cwd=CHECKOUT).returncode == 9
    assert sum(bool(row["correct"]) for row in export_table(invoke_keenly, tmp_path, "events")) == 7
    assert [row["outcome"] for row in export_table(invoke_keenly, tmp_path, "sessions")] == [
        "interrupted"
    ]
    with (driver := SessionDriver()).services:
        driver.start_session()
        driver.finish_session()
        assert driver.load_outcomes() == ["passed"]


def test_negative_clock_skew_excludes_no_records(session_driver, invoke_keenly, tmp_path):
    session_driver.use_generated_course(20)
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.clock.start -= timedelta(days=9000)
    session_driver.start_session(lesson=1)
    session_driver.run_step()
    home = session_driver.services.courses.get_home_summary(session_driver.profile)
    assert (home.words_known, home.next_activity.kind, home.next_activity.lesson.id) == (
        10,
        "resume",
        "l1",
    )
    rows = export_table(invoke_keenly, tmp_path, "sessions")
    assert [row["outcome"] for row in rows] == ["passed", "interrupted"]


def test_application_writes_only_to_its_data_directory(data_directory):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    lines = subprocess.check_output(
        [sys.executable, "-B", "-c", AUDITED_DEMO_SCRIPT], env=environment, text=True
    ).splitlines()
    written = {Path(line.removeprefix("writes ")) for line in lines if line.startswith("writes ")}
    assert data_directory / "keenly.db" in written
    assert {path for path in written if not path.is_relative_to(data_directory)} <= {
        Path(os.devnull)
    }
