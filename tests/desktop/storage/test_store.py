import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from desktop.app.bootstrap import open_services
from desktop.storage.checks import SCHEMA_VERSION
from desktop.storage.store import Store, StoreError


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(sql)


def create_newer_store(path):
    Store(path).close()
    run_sql(path, f"PRAGMA user_version = {SCHEMA_VERSION + 1}")


def create_truncated_store(path):
    Store(path).close()
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("create_file", "message"),
    [
        (create_newer_store, "newer Keenly"),
        (create_truncated_store, "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: run_sql(path, "CREATE TABLE recipes (name)"), "not a Keenly store"),
    ],
)
def test_unusable_store_raises_with_its_path_and_is_not_modified(tmp_path, create_file, message):
    path = tmp_path / "keenly.db"
    create_file(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message) as error_info:
        Store(path)
    assert str(path) in str(error_info.value) and path.read_bytes() == before


def test_a_new_store_is_versioned_and_keeps_the_rollback_journal(tmp_path):
    with Store(tmp_path / "a b é" / "keenly.db") as store:
        assert store.fetch_value("PRAGMA user_version") == SCHEMA_VERSION
        assert store.fetch_value("PRAGMA journal_mode") == "delete"


def test_full_disk_raises_store_error(session_driver):
    session_driver.store.execute(
        f"PRAGMA max_page_count = {session_driver.store.fetch_value('PRAGMA page_count')}"
    )
    with pytest.raises(StoreError, match="disk is full"):
        session_driver.start_session()
    assert session_driver.count_rows("sittings") == session_driver.count_rows("documents") == 0


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed on Windows")
def test_saving_to_a_deleted_directory_raises_store_error(session_driver, data_directory):
    session_driver.start_session()
    shutil.rmtree(data_directory)
    with pytest.raises(StoreError):
        session_driver.run_step()


def test_launch_with_an_existing_store_imports_no_slow_modules(session_driver):
    session_driver.start_session()
    session_driver.finish_session()
    script = f"""
import sys
from datetime import datetime
from desktop.app.bootstrap import open_services
from desktop.common.clock import SimulatedClock
clock = SimulatedClock(datetime.fromisoformat("{session_driver.clock.now()}"))
with open_services(clock=clock) as services:
    assert services.courses.get_home_summary(services.profiles.list_profiles()[0]).words_known == 10
print(sorted({{"numpy", "teacher", "sqlite_utils"}} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_session_and_home_queries_use_no_table_scans(session_driver):
    statements = set()
    session_driver.store._connection.set_trace_callback(statements.add)
    session_driver.start_session()
    session_driver.run_step()
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.services.courses.get_home_summary(session_driver.profile)
    session_driver.services.courses.get_progress(session_driver.profile, session_driver.course)
    session_driver.services.profiles.has_readings(session_driver.profile)
    session_driver.store._connection.set_trace_callback(None)
    plans = {
        row[-1]
        for sql in statements
        for row in session_driver.store.fetch_rows(f"EXPLAIN QUERY PLAN {sql}")
    }
    assert len(plans) > 10 and not [plan for plan in plans if plan.startswith("SCAN")]


def test_profile_names_are_stored_verbatim_and_may_be_duplicates(session_driver):
    name = "<b>Zoë'); DROP TABLE learners;--"
    first, second = (
        session_driver.services.profiles.create_profile(f" {name} ", "🐼", "es") for _ in range(2)
    )
    session_driver.services.profiles.save_profile(
        replace(first, settings=replace(first.settings, goal="spell"))
    )
    with open_services() as reopened:
        profiles_by_id = {profile.id: profile for profile in reopened.profiles.list_profiles()}
    assert profiles_by_id[second.id] == second and second.name == name
    assert profiles_by_id[first.id].settings.goal == "spell"


@pytest.mark.parametrize("name", ["", " \n", "x" * 61])
def test_invalid_profile_name_is_rejected(session_driver, name):
    with pytest.raises(ValueError, match="name"):
        session_driver.services.profiles.create_profile(name, "🐼")
