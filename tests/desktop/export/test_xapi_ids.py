"""In xAPI exports, two statements have the same id if and only if they have the same content."""

import json
import shutil
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

import pytest

from desktop.export.query import ExportFilter
from desktop.export.registry import export_records
from desktop.storage import erasure
from desktop.storage.store import Store
from tests.support.paths import CHECKOUT

RELEASE = CHECKOUT / "tests" / "compatibility" / "release_0_1_0"


@pytest.fixture
def store(tmp_path):
    shutil.copy(RELEASE / "data" / "keenly.db", tmp_path)
    with closing(Store(tmp_path / "keenly.db")) as store:
        yield store


@pytest.fixture
def export_statements(store, tmp_path):
    directories = (tmp_path / f"export {index}" for index in count())

    def export_statements(selection):
        export_records(store, directory := next(directories), "xapi", selection)
        return parse_statements((directory / "statements.jsonl").read_bytes())

    return export_statements


def parse_statements(data):
    """Return an (id, content) pair for each xAPI statement in `data`."""
    statements = map(json.loads, data.splitlines())
    return {(item.pop("id"), json.dumps(item, sort_keys=True)) for item in statements}


@pytest.mark.parametrize("is_upgraded", [True, False])
def test_ids_and_bodies_correspond_one_to_one(store, export_statements, is_upgraded):
    if not is_upgraded:
        store.execute("UPDATE sittings SET xapi_baseline = NULL")

    def erase_readings():
        for (learner,) in store.fetch_rows("SELECT id FROM learners"):
            erasure.erase_readings(store, learner, datetime.now(UTC))

    def merge_pseudonyms():
        store.execute("UPDATE learners SET pseudonym = 'L0' || substr(pseudonym, 2)")

    pairs = set()
    for change in (lambda: None, erase_readings, merge_pseudonyms):
        change()
        size = len(pairs)
        for names, text in ((False, False), (True, False), (False, True)):
            pairs |= export_statements(ExportFilter(names=names, text=text))
        assert len(pairs) > size
    ids, bodies = zip(*pairs, strict=True)
    assert len(set(ids)) == len(set(bodies)) == len(pairs)
