"""Tests of connection settings, read-only opening and SQL compatibility."""

import ast
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from desktop.config import MachineConfig
from desktop.features.diagnostics import cameras
from desktop.features.diagnostics.storage import check_data_directory
from desktop.storage.store import ReadOnlyStore, Store, StoreError
from perception import CameraDevice
from tests.support.paths import CHECKOUT

# `NEWER_SQL` matches syntax and functions added after SQLite 3.34, which is the version in Debian
# 11 and RHEL 9.
NEWER_SQL = re.compile(
    r"""ON\s+CONFLICT\s+DO\s+UPDATE | \bRETURNING\b | \bMATERIALIZED\b | DROP\s+COLUMN
    | \b(RIGHT|FULL)\s+(OUTER\s+)?JOIN | DISTINCT\s+FROM | \)\s*STRICT\b | ->> | ->\s*'
    | table_list | \b(unixepoch|timediff|concat|concat_ws|string_agg|octet_length|unhex|format|if
    |jsonb\w*|json_pretty|ceil|ceiling|floor|ln|log|log2|log10|exp|pow|power|sqrt|mod|sign|trunc
    |median)\(""",
    re.VERBOSE,
)


def test_sql_is_compatible_with_sqlite_3_34():
    strings = [
        node.value
        for package in ("desktop", "resources")
        for path in (CHECKOUT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    keyword = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|FROM|WHERE|CONFLICT)\b")
    assert [text for text in strings if keyword.search(text) and NEWER_SQL.search(text)] == []


def test_every_connection_flushes_fully_and_keeps_temporary_tables_in_memory(tmp_path):
    with Store(tmp_path / "keenly.db") as store:
        assert (store.fetch_value("PRAGMA fullfsync"), store.fetch_value("PRAGMA temp_store")) == (
            1,
            2,
        )
    paths = (CHECKOUT / "desktop").rglob("*.py")
    callers = [path.name for path in paths if b"sqlite3.connect(" in path.read_bytes()]
    assert callers == ["connection.py"]


def test_vacuum_leaves_one_smaller_file_that_other_connections_can_write(tmp_path):
    with Store(path := tmp_path / "store" / "keenly.db") as store, Store(path) as other:
        store.insert_row("documents", {"id": "large", "content": "x" * 200_000})
        store.execute("DELETE FROM documents")
        size = path.stat().st_size
        store.vacuum_file()
        assert list(path.parent.iterdir()) == [path] and path.stat().st_size < size - 150_000
        other.insert_row("documents", {"id": "small", "content": "x"})
        store.check_integrity()


def test_a_read_only_store_of_version_1_is_upgraded_in_memory(tmp_path):
    (directory := tmp_path / "archive").mkdir()
    path = Path(shutil.copy(Path(__file__).with_name("version_1.db"), directory / "keenly.db"))
    before = path.read_bytes()
    with ReadOnlyStore(path) as store:
        assert store.fetch_value("SELECT count(*) FROM sittings WHERE assignment IS NULL")
        with pytest.raises(StoreError, match="read-only"):
            store.execute("DELETE FROM sittings")
    assert list(directory.iterdir()) == [path] and path.read_bytes() == before


def test_upgrade_keeps_every_value_and_deletes_the_legacy_doubts_file(tmp_path):
    original = Path(__file__).with_name("version_1.db")
    path = Path(shutil.copy(original, tmp_path / "keenly.db"))
    path.with_suffix(".doubts").write_text("[]")
    with closing(sqlite3.connect(original)) as old, Store(path) as store:
        sql = """SELECT m.name, group_concat(c.name) FROM sqlite_master m,
            pragma_table_info(m.name) c WHERE m.name != '_sqlite_migrations' GROUP BY m.name"""
        for table, columns in old.execute(sql):
            query = f"SELECT {columns} FROM {table}"
            assert store.fetch_rows(query) == old.execute(query).fetchall()
    assert not path.with_suffix(".doubts").exists()


def test_doctor_does_not_modify_a_version_1_store(data_directory, monkeypatch):
    path = Path(shutil.copy(Path(__file__).with_name("version_1.db"), data_directory / "keenly.db"))
    expected_bytes = path.read_bytes()
    device = CameraDevice(0, "USB", "usb-0", "/dev/video0")
    monkeypatch.setattr(cameras, "list_cameras", lambda: [device])
    monkeypatch.setattr(cameras, "_test_camera", lambda selected: selected)
    assert list(cameras.check_cameras(MachineConfig(), open_camera=True)) == [device]
    assert list(check_data_directory(data_directory))
    assert list(data_directory.iterdir()) == [path] and path.read_bytes() == expected_bytes
