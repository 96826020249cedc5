"""Conversion between record classes and their stored form: a table row or a JSON object.

Each field declares its column or JSON key, as in `learner_id: Annotated[str, StoredAs("learner")]`.
Renaming a field therefore never changes the stored format.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple


class StoredAs(NamedTuple):
    """The column or JSON key of a dataclass or named tuple field."""

    name: str


@cache
def get_stored_names(record_type: type) -> dict[str, str]:
    """Map each field of `record_type` to its stored name. Raise `TypeError` if one has none."""
    names = {}
    for field_name, annotation in record_type.__annotations__.items():
        match getattr(annotation, "__metadata__", None):
            case (StoredAs(stored_name),):
                names[field_name] = stored_name
            case _:
                raise TypeError(f"{record_type.__name__}.{field_name} has no StoredAs annotation")
    return names


def format_columns(record_type: type) -> str:
    """Return the stored names of `record_type` in field order, as the column list of a SELECT."""
    return ", ".join(get_stored_names(record_type).values())


def serialize_record(record: object) -> dict[str, Any]:
    """Return the field values of `record` by stored name. Nested values are not converted."""
    record_type: type = type(record)
    return {name: getattr(record, field) for field, name in get_stored_names(record_type).items()}


def deserialize_record[T](record_type: type[T], row: Mapping[str, Any]) -> T:
    """Build a `record_type` from `row`, whose keys are stored names.

    A missing key takes the field's default. Raise `TypeError` if it has none, or a key is unknown.
    """
    hashable_type: type = record_type
    fields = _get_field_names(hashable_type)
    if unknown_keys := [key for key in row if key not in fields]:
        raise TypeError(f"{record_type.__name__} has no field stored as {unknown_keys[0]!r}")
    return record_type(**{fields[key]: value for key, value in row.items()})


@cache
def _get_field_names(record_type: type) -> dict[str, str]:
    return {name: field for field, name in get_stored_names(record_type).items()}
