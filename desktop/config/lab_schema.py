"""The keys of lab.toml, and the expansion of its paths and course names."""

import getpass
import os
import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from desktop.common.hashing import HASH_PATTERN
from desktop.config.schema import TextList
from desktop.config.toml_file import TomlTable, list_texts, suggest_choice

_PATH_ERROR = r"KEY must be a path in single quotes, as in 'H:\Keenly'."
_PATH_PATTERN = r"\A(?=\s*+\S)[^\x00-\x1f]*\Z"
_PIN_ERROR = (
    "everyone can read this file, so it takes the PIN's hash, not the PIN. "
    "`keenly lab pin` prints the line to put here."
)
# `_VARIABLE_PATTERN` matches %NAME%, ${NAME}, $NAME and {NAME}. It does not match a lone $, because
# a Windows network share name can end in $, as in \\server\home$\ana.
_VARIABLE_PATTERN = re.compile(r"%(\w+)%|\$\{(\w+)\}|\$([A-Za-z_]\w*)|\{(\w+)\}")

PathText = Annotated[str, Meta(pattern=_PATH_PATTERN, description=_PATH_ERROR)]
PinHash = Annotated[str, Meta(pattern=rf"\A{HASH_PATTERN.pattern}\Z", description=_PIN_ERROR)]


class LabSchema(Struct):
    """The schema of lab.toml. Each field's name is its TOML key, unless `field(name=...)` overrides
    it.
    """

    data_directory: PathText | None = field(default=None, name="data_folder")
    courses: TextList | None = None
    class_list: PathText | None = None
    assignments: PathText | None = None
    study: PathText | None = None
    full_screen: bool = False
    sound: bool = True
    camera: bool = False
    keep_readings_days: Annotated[int, Meta(ge=0, le=36_500)] | None = None
    instructor_pin: PinHash | None = None


def resolve_courses(table: TomlTable, courses: TextList) -> tuple[frozenset[str], tuple[Path, ...]]:
    """Split `courses` into built-in ids and file paths. Raises `UserError`."""
    from resources import get_builtin_courses

    names, known_ids = list_texts(courses), [course.id for course in get_builtin_courses()]
    if not names:
        raise table.create_error("courses", "courses is empty. Leave it out to offer them all.")
    files = [name for name in names if name.lower().endswith(".keenly")]
    course_ids = {name.lower() for name in names if name not in files}
    if unknown_ids := sorted(course_ids.difference(known_ids)):
        message = f'"{unknown_ids[0]}" is neither a built-in course nor a .keenly file.'
        raise table.create_error(
            "courses", f"{message} {suggest_choice(unknown_ids[0], known_ids)}"
        )
    if not all(re.match(_PATH_PATTERN, name) for name in files):
        raise table.create_error("courses", _PATH_ERROR.replace("KEY", "courses"))
    paths = tuple(table.path.parent / expand_path(table, "courses", name) for name in files)
    return frozenset(course_ids), paths


def expand_path(table: TomlTable, key: str, text: str) -> Path:
    """Return the path `text` with `~`, `{user}` and environment variables expanded. If expansion
    fails, raise a `UserError` with the line number of `key` in `table`.
    """

    def get_variable(match: re.Match[str]) -> str:
        name = next(filter(None, match.groups()))
        if match[0].lower() == "{user}":
            return getpass.getuser()
        if not os.environ.get(name):
            raise table.create_error(key, f"{match[0]} has no value for this account.")
        return os.environ[name]

    try:
        return Path(_VARIABLE_PATTERN.sub(get_variable, text)).expanduser()
    except RuntimeError, KeyError:
        raise table.create_error(key, f"{text} names an account with no home folder.") from None
