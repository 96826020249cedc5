"""Copying of rows between attached databases, using each table's merge rule."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from desktop.common.progress import Progress
from desktop.storage.erasure.markers import Scope
from desktop.storage.repositories.profile_fields import VERSIONED_COLUMNS, merge_fields
from desktop.storage.store import Parameters, Store
from desktop.storage.tables import EVENT_TABLES, SESSION_TABLES, TABLES

SCHEMAS = ("main", "other")


def get_column_names(store: Store, table: str) -> list[str]:
    """Return the column names of `table` in schema order."""
    return [name for (name,) in store.fetch_rows("SELECT name FROM pragma_table_info(?)", (table,))]


@contextmanager
def attach_store(store: Store, path: Path) -> Iterator[None]:
    """Attach the database at `path` to `store` as schema `other` for the `with` block.

    Foreign key enforcement is disabled meanwhile, because both databases are already validated and
    checking each row would take longer than copying it.
    """
    store.execute("ATTACH ? AS other", (str(path),))
    try:
        # The attached file is always temporary, so its writes need not be durable.
        store.execute("PRAGMA other.synchronous = OFF")
        store.execute("PRAGMA foreign_keys = OFF")
        yield
    finally:
        store.execute("PRAGMA foreign_keys = ON")
        store.execute("DETACH other")


def copy_rows(
    store: Store,
    table: str,
    source: str,
    target: str,
    where: str = "true",
    parameters: Parameters = (),
    overrides: Mapping[str, str] | None = None,
) -> int:
    """Upsert the rows of `table` that satisfy `where` from schema `source` into `target`.

    `overrides` maps columns to replacement SQL expressions. Return the number of rows changed.
    """
    columns = get_column_names(store, table)
    values = ", ".join((overrides or {}).get(column, column) for column in columns)
    merge_rule = TABLES[table].merge_rule
    action = f"UPDATE SET {merge_rule}" if isinstance(merge_rule, str) else "NOTHING"
    # SQLite before 3.35 requires the conflict target.
    sql = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
    key = ", ".join(name for (name,) in store.fetch_rows(sql, (table,)))
    return store.execute(
        f"INSERT INTO {target}.{table} ({', '.join(columns)}) "
        f"SELECT {values} FROM {source}.{table} WHERE {where} ON CONFLICT ({key}) DO {action}",
        parameters,
    )


def import_rows(store: Store, table: str) -> None:
    """Merge `table` from schema `other` into `main`.

    An incoming erasure marker whose scope is not `EVERYWHERE` is stored as `UNCONFIRMED`.
    """
    overrides = {}
    if table == "learners":
        _merge_profile_fields(store)
    elif table == "tombstones":
        overrides["scope"] = f"iif(scope = '{Scope.EVERYWHERE}', scope, '{Scope.UNCONFIRMED}')"
    copy_rows(store, table, "other", "main", overrides=overrides)


def _merge_profile_fields(store: Store) -> None:
    columns = ", ".join(VERSIONED_COLUMNS)
    assignments = ", ".join(f"{column} = :{column}" for column in VERSIONED_COLUMNS)
    for incoming in store.fetch_dicts(f"SELECT id, {columns} FROM other.learners"):
        for local in store.fetch_dicts(
            f"SELECT id, {columns} FROM main.learners WHERE id = :id", incoming
        ):
            if local != incoming:
                sql = f"UPDATE main.learners SET {assignments} WHERE id = :id"
                store.execute(sql, local | merge_fields(local, incoming))


def copy_event_tables(store: Store, source: str, target: str, progress: Progress) -> None:
    """Merge the `EVENT_TABLES` from schema `source` into `target`, reporting to `progress`."""
    if not any(
        store.fetch_value(f"SELECT 1 FROM {target}.{table} LIMIT 1") for table in EVENT_TABLES
    ):
        # If the target table is empty, a plain INSERT ... SELECT uses SQLite's transfer
        # optimization, which is several times faster than an upsert.
        for completed_count, table in enumerate(EVENT_TABLES, 1):
            store.execute(f"INSERT INTO {target}.{table} SELECT * FROM {source}.{table}")
            progress(completed_count / len(EVENT_TABLES))
        return
    for first_id, last_id, fraction in iterate_session_batches(store, source):
        for table in EVENT_TABLES:
            copy_rows(store, table, source, target, "sitting BETWEEN ? AND ?", (first_id, last_id))
        progress(fraction)


def delete_sessions(store: Store, schema: str, where: str, parameters: Parameters) -> None:
    """Delete the sessions in `schema` that satisfy `where`, with their dependent rows."""
    select_ids = f"SELECT id FROM {schema}.sittings WHERE {where}"
    for table in SESSION_TABLES:
        store.execute(f"DELETE FROM {schema}.{table} WHERE sitting IN ({select_ids})", parameters)
    store.execute(f"DELETE FROM {schema}.sittings WHERE {where}", parameters)


def iterate_session_batches(
    store: Store, schema: str, batch_size: int = 200
) -> Iterator[tuple[str, str, float]]:
    """Yield (first id, last id, completed fraction) per `batch_size` sessions in `schema`."""
    total_count, completed_count, last_id = (
        store.fetch_value(f"SELECT count(*) FROM {schema}.sittings"),
        0,
        "",
    )
    sql = f"SELECT id FROM {schema}.sittings WHERE id > ? ORDER BY id LIMIT ?"
    while batch := store.fetch_rows(sql, (last_id, batch_size)):
        completed_count, last_id = completed_count + len(batch), batch[-1][0]
        yield batch[0][0], last_id, completed_count / total_count
