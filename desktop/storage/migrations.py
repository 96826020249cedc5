"""The sqlite-utils migrations that create a store and upgrade each format version to the next.

To change the schema, add a migration that sets `user_version`, increment `SCHEMA_VERSION`, and add
a store file of the new version to the tests. Migration names are stored and must not change.
"""

import json
import sqlite3
from contextlib import suppress

from sqlite_utils import Database, Migrations

from desktop.storage import schema

_VERSION_1_DEFAULT_SETTINGS = {
    "goal": "recognise",
    "cues": True,
    "muted": False,
    "minutes": 15,
    "daily_reviews": 30,
    "theme": "system",
    "text_scale": 1.0,
    "camera": "",
    "wishes": {},
}

migrations = Migrations("keenly")


@migrations(name="create_tables")
def create_tables(db: Database) -> None:
    """Create the tables and indexes of format version 1 in `db`."""
    for name, columns in schema.VERSION_1_TABLES.items():
        db.execute(
            f"CREATE TABLE {name} ({columns}) {'' if name == 'documents' else 'WITHOUT ROWID'}"
        )
    for name, key in schema.VERSION_1_INDEXES.items():
        db.execute(f"CREATE INDEX idx_{name}_{'_'.join(key)} ON {name} ({', '.join(key)})")
    db.execute("PRAGMA user_version = 1")


@migrations(name="upgrade_to_version_2")
def upgrade_to_version_2(db: Database) -> None:
    """Add the columns and tables of format version 2 to `db`, and convert existing rows."""
    for table, columns in schema.VERSION_2_COLUMNS.items():
        for column in columns:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    db.execute("CREATE TABLE removals (learner TEXT PRIMARY KEY) WITHOUT ROWID")
    db.execute(
        "CREATE TABLE aliases (learner TEXT, alias TEXT, PRIMARY KEY (learner, alias)) "
        "WITHOUT ROWID"
    )
    db.execute("PRAGMA user_version = 2")
    _initialize_field_versions(db.conn)
    _convert_markers(db.conn)
    db.execute(
        """UPDATE sittings SET xapi_baseline = (SELECT json_array(
            (SELECT pseudonym FROM learners WHERE id = learner), max(sequence), total(seconds),
            max(iif(kind IN ('teach', 'ask', 'test', 'cue') AND knowledge IS NULL, sequence, 0)))
            FROM events LEFT JOIN beliefs USING (sitting, sequence) WHERE sitting = sittings.id)"""
    )


def _initialize_field_versions(connection: sqlite3.Connection) -> None:
    """Initialise `learners.field_versions` from the per-profile `updated` timestamp.

    A setting that has its default value gets no version, so that in a merge it never overwrites an
    edited value.
    """
    sql = "SELECT id, updated, class_name, password, settings FROM learners WHERE updated != ''"
    for learner_id, updated, class_name, password, settings in connection.execute(sql).fetchall():
        fields = ["name", "picture", "language"]
        fields += ["class_name"] * bool(class_name) + ["password"] * bool(password)
        # Invalid `settings` JSON in one profile must not abort the migration.
        with suppress(ValueError, AttributeError):
            for name, value in json.loads(settings).items():
                if value != _VERSION_1_DEFAULT_SETTINGS.get(name):
                    fields.append(f"settings.{name}")
        versions = json.dumps({field: [0, updated] for field in fields}, sort_keys=True)
        connection.execute(
            "UPDATE learners SET field_versions = ? WHERE id = ?", (versions, learner_id)
        )


def _convert_markers(connection: sqlite3.Connection) -> None:
    """Convert the `tombstones` of format version 1, which this store has already applied.

    Learner deletions get the scope "local". `erasure_count` and `known_erasures` are set to include
    all existing "readings" markers, so that those markers delete no remaining rows.
    """
    connection.execute("UPDATE tombstones SET scope = 'local' WHERE erased = 'learner'")
    sql = "SELECT learner, count(*) FROM tombstones WHERE erased = 'readings' GROUP BY learner"
    erasure_counts = connection.execute(sql).fetchall()
    for table in ("readings", "beliefs", "estimates"):
        connection.executemany(
            f"UPDATE {table} SET erasure_count = ? "
            "WHERE sitting IN (SELECT id FROM sittings WHERE learner = ?)",
            [(count, learner_id) for learner_id, count in erasure_counts],
        )
    connection.execute(
        """UPDATE joins SET known_erasures = (SELECT json_group_array(time) FROM (
            SELECT DISTINCT time FROM tombstones WHERE erased = 'readings'
            AND tombstones.learner IN (joins.learner, joins.kept) ORDER BY time))"""
    )


def apply_migrations(connection: sqlite3.Connection) -> None:
    """Apply all pending migrations to the database of `connection`."""
    migrations.apply(Database(connection, execute_plugins=False))


def create_reference_schema(connection: sqlite3.Connection, version: int) -> None:
    """Create the tables of format `version` in the empty database of `connection`."""
    database = Database(connection, execute_plugins=False)
    for migration in migrations.pending(database)[:version]:
        migration.fn(database)
