"""Versioned JSON files for student models and policies."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from keenly_common.errors import UserError
from keenly_common.outputs import Content, read_prefix, write_output

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000


def write_file(path: Path | str, key: str, content: object, indent: int | None = None) -> None:
    """Write `content` atomically to `path` as JSON under `key`, with the format version."""
    with write_output(Path(path)) as temporary_path:
        temporary_path.write_text(_serialize_content(key, content, indent), encoding="utf-8")


def recognize_file(key: str, path: Path) -> Content:
    """Return `Content.DATA` if the file at `path` is exactly what `write_file` writes for `key`
    (ignoring line endings), and `Content.FOREIGN` otherwise.
    """
    data = read_prefix(path, MAX_FILE_BYTES).replace(b"\r\n", b"\n")
    try:
        content = json.loads(data)[key]
    except LookupError, RecursionError, TypeError, ValueError:
        return Content.FOREIGN
    is_output = any(
        data == _serialize_content(key, content, indent).encode() for indent in (None, 2)
    )
    return Content.DATA if is_output else Content.FOREIGN


def _serialize_content(key: str, content: object, indent: int | None) -> str:
    return json.dumps({"format": FORMAT_VERSION, key: content}, indent=indent) + "\n"


def read_file[Held](
    path: Path | str, key: str, build: Callable[[Any], Held], description: str
) -> Held:
    """Return `build` applied to the JSON object under `key` in `path`.

    Raises UserError, citing `description`, if the file is invalid, too large or in a newer format.
    """
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise ValueError("it is far too large")
        content = json.loads(Path(path).read_bytes())
        if not isinstance(content, dict):
            raise ValueError("it is not a JSON object")
        if not isinstance(content["format"], int):
            raise ValueError("its format is not a whole number")
        if content["format"] > FORMAT_VERSION:
            raise ValueError("it comes from a newer Keenly")
        if not isinstance(content[key], dict):
            raise ValueError(f"its {key!r} is not a JSON object")
        return build(content[key])
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not {description}: it is not JSON ({error})") from error
    except KeyError as error:
        raise UserError(f"{path} is not {description}: it has no {error}") from error
    except (AttributeError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not {description}: {error}") from error
