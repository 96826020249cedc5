"""Validation of a TOML table against a msgspec `Struct`.

Import this module, and any module that defines a schema, inside the function that reads the
file, so that a launch without settings files does not load msgspec.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, inspect, structs

from desktop.config.toml_file import TomlTable, normalize_key, suggest_choice

# `Line` and `NonEmptyLine` accept at most 200 characters and no control characters, ignoring
# leading and trailing whitespace.
Line = Annotated[str, Meta(pattern=r"\A\s*+[^\x00-\x1f]{0,200}+\s*\Z")]
NonEmptyLine = Annotated[str, Meta(pattern=r"\A\s*+[^\x00-\x1f]{1,200}+\s*\Z")]
NonEmptyText = Annotated[str, Meta(pattern=r"\S")]
ListItem = str | Annotated[int, Meta(gt=-(10**9), lt=10**9)]
# A `TextList` is a TOML array or a single item. `list_texts` converts both forms to a list of
# strings.
TextList = ListItem | list[ListItem]


def decode_table[Schema: Struct](table: TomlTable, schema: type[Schema]) -> Schema:
    """Convert `table` to `schema`, ignoring the letter case of keys and stripping strings.

    Raises a `UserError` with the line number for an unknown, repeated, missing or invalid key. A
    field's `Meta(description=...)` replaces the default message for an invalid value.
    """
    fields = {field.encode_name: field for field in structs.fields(schema)}
    arguments: dict[str, Any] = {}
    for key, value in table.values.items():
        if not (field := fields.get(normalize_key(key))):
            raise table.create_error(key, f'"{key}" is unknown. {suggest_choice(key, fields)}')
        if field.name in arguments:
            raise table.create_error(key, f"{field.encode_name} is given twice.")
        try:
            converted = convert(value, field.type)
        except ValidationError:
            message = _describe_type(inspect.type_info(field.type), value)
            raise table.create_error(key, message.replace("KEY", field.encode_name)) from None
        arguments[field.name] = converted.strip() if isinstance(converted, str) else converted
    for key, field in fields.items():
        if field.required and field.name not in arguments:
            raise table.create_error(None, f"{key} is missing.")
    return schema(**arguments)


def _describe_type(expected: inspect.Type, value: object) -> str:
    """Return the error message for a `value` that does not have the type `expected`. The message
    contains the placeholder "KEY" for the name of the TOML key.
    """
    match expected:
        case inspect.Metadata(extra_json_schema={"description": str(description)}):
            return description
        case inspect.UnionType(types=[*_, last, inspect.NoneType()] | [*_, last]):
            return _describe_type(last, value)
        case inspect.BoolType():
            return "KEY must be true or false, without quotes."
        case inspect.IntType(ge=minimum, le=maximum):
            return f"KEY must be a whole number from {minimum} to {maximum}."
        case inspect.FloatType(ge=minimum, le=maximum):
            return f"KEY must be a plain number from {minimum:g} to {maximum:g}."
        case inspect.DictType():
            return "KEY must be a table, such as KEY = { size = 3 }."
        case inspect.ListType(item_type=inspect.DictType()):
            return "begin each KEY with [[KEY]], in double brackets."
        case inspect.ListType():
            return 'KEY must be a list, such as ["one", "two"].'
    is_text = isinstance(value, str) and value.strip()
    return "KEY must be one short line of text." if is_text else "KEY must be some text, in quotes."
