"""A profile as separately versioned fields, so that a merge combines edits to different fields.

`learners.field_versions` maps a field to its version, a list that starts with an edit counter. An
edit increments the counter, and a merge takes each field from the copy with the greater version.
Format version 1 had no counters, so its values have the version `[0, updated]`.
"""

import json
from collections.abc import Mapping
from typing import Any

FIELD_COLUMNS = ("name", "picture", "language", "class_name", "password")
VERSIONED_COLUMNS = (*FIELD_COLUMNS, "settings", "field_versions")
SETTING_PREFIX = "settings."

type Row = Mapping[str, Any]

_INITIAL_VERSION = [0]


def get_fields(row: Row) -> dict[str, Any]:
    """Return the field values of a `learners` row. Each setting is a field of its own."""
    settings = json.loads(row["settings"])
    return {column: row[column] for column in FIELD_COLUMNS} | {
        SETTING_PREFIX + name: value for name, value in settings.items()
    }


def increment_field_versions(old_row: Row, new_row: Row) -> str:
    """Return `field_versions` for `new_row`, with the counter of each changed field incremented."""
    versions, old_fields = json.loads(old_row["field_versions"]), get_fields(old_row)
    for field, value in get_fields(new_row).items():
        if value != old_fields.get(field):
            versions[field] = [versions.get(field, _INITIAL_VERSION)[0] + 1]
    return json.dumps(versions, sort_keys=True)


def merge_fields(*rows: Row) -> dict[str, Any]:
    """Return the `VERSIONED_COLUMNS` that result from merging `rows`, copies of one profile.

    Each field takes the value with the greatest version. Ties are broken by value, with None and ""
    lowest, so setting a password overrides a concurrent password reset.
    """
    candidates: dict[str, list[tuple[list[Any], Any]]] = {}
    for row in rows:
        versions = json.loads(row["field_versions"])
        for field, value in get_fields(row).items():
            candidates.setdefault(field, []).append((versions.get(field, _INITIAL_VERSION), value))
    winners = {field: max(copies, key=_get_rank) for field, copies in candidates.items()}
    settings = {
        field.removeprefix(SETTING_PREFIX): value
        for field, (_, value) in winners.items()
        if field not in FIELD_COLUMNS
    }
    versions = {
        field: version for field, (version, _) in winners.items() if version != _INITIAL_VERSION
    }
    # Format version 1 stored `settings` with unsorted JSON keys, so reuse a row's JSON text if it
    # already has the merged values.
    texts = [row["settings"] for row in rows if json.loads(row["settings"]) == settings]
    return {column: winners[column][1] for column in FIELD_COLUMNS} | {
        "settings": max(texts, default=json.dumps(settings, sort_keys=True)),
        "field_versions": json.dumps(versions, sort_keys=True),
    }


def _get_rank(candidate: tuple[list[Any], Any]) -> tuple[list[Any], bool, str]:
    version, value = candidate
    return version, value not in (None, ""), json.dumps(value, sort_keys=True)
