"""Each `TableSpec` agrees with the foreign keys that the migrations create."""

import pytest

from desktop.storage.tables import CAMERA, DOCUMENT_COLUMNS, TABLES, Owner

PARENT_TABLES = {
    Owner.LEARNER: {"learners"},
    Owner.LEARNER_ID: set(),
    Owner.SESSION: {"sittings"},
    Owner.EVENT: {"sittings"},
    Owner.DOCUMENT: set(),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_cascades_from_its_owner_and_follows_its_parents(here, name):
    table = TABLES[name]
    keys = here.store.fetch_rows(
        'SELECT "table", on_delete FROM pragma_foreign_key_list(?)', (name,)
    )
    assert {parent for parent, action in keys if action == "CASCADE"} == PARENT_TABLES[table.owner]
    assert all(list(TABLES).index(parent) <= list(TABLES).index(name) for parent, _ in keys)
    if table.sensitivity is CAMERA:
        assert {"sitting", "erasure_count"} <= table.columns.keys()


def test_every_reference_from_a_session_to_a_document_is_declared(here):
    sql = """SELECT "from" FROM pragma_foreign_key_list('sittings') WHERE "table" = 'documents'"""
    assert {column for (column,) in here.store.fetch_rows(sql)} == set(DOCUMENT_COLUMNS)
