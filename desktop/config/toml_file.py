"""Parsing of hand-written TOML files, with the file name and line number in every error."""

import difflib
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from keenly_common.errors import UserError
from keenly_common.text import normalize_text

MAX_TOML_BYTES = 100_000
MAX_TOML_LINES = 1000

KeyPath = tuple[str | int, ...]


def read_toml(path: Path) -> TomlTable:
    """Parse the file at `path`. Raises `UserError` if it is too large or is not UTF-8 TOML."""
    with path.open("rb") as file:
        return parse_toml(path, file.read(MAX_TOML_BYTES + 1))


def parse_toml(path: Path, data: bytes) -> TomlTable:
    """Parse the TOML bytes `data`. Raises a `UserError` that names `path` if `data` is too large or
    is not valid UTF-8 TOML.
    """
    if len(data) > MAX_TOML_BYTES or data.count(b"\n") > MAX_TOML_LINES:
        raise UserError(
            f"{path} is over {MAX_TOML_BYTES:,} bytes or {MAX_TOML_LINES:,} lines long."
        )
    try:
        text = data.decode("utf-8-sig")
        return TomlTable(path, text, (), tomllib.loads(text))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: save the file as UTF-8 text.") from None
    except RecursionError:
        raise UserError(f"{path} has too many brackets inside one another.") from None
    except ValueError as error:
        raise UserError(_describe_syntax_error(path, text, str(error))) from None


def _describe_syntax_error(path: Path, text: str, message: str) -> str:
    cause, _, location = message.partition(" (at ")
    lines = text.split("\n")
    if match := re.match(r"line (\d+)", location):
        line = int(match[1])
    else:  # The error is at the end of the file, because a value is unterminated.
        keys = _count_keys(_parse_prefix(lines, len(lines)))
        line = (
            _find_first_line(lines, lambda prefix: _count_keys(prefix) >= keys)
            if keys
            else len(lines)
        )
    hint = ' Text needs plain quotes, as in name = "Ana".' if cause == "Invalid value" else ""
    if "\N{NO-BREAK SPACE}" in lines[line - 1]:
        hint = " The line has a no-break space: type its spaces again."
    elif re.search(r"\\\w", lines[line - 1]):
        hint = r" Put a path in single quotes, as in 'C:\Keenly'."
    return f"{path}, line {line}: this is not TOML ({cause}).{hint}"


def _parse_prefix(lines: list[str], count: int) -> dict[str, Any] | None:
    """Parse the first `count` of `lines` as TOML, closing any unterminated multi-line value. Return
    None if they cannot be parsed.
    """
    for closing in ("", '"""', "'''", "]", "]]", "]}", '"""]', '"""}'):
        with suppress(ValueError, RecursionError):
            return tomllib.loads("\n".join([*lines[:count], closing]))
    return None


def _find_first_line(lines: list[str], predicate: Callable[[dict[str, Any]], bool]) -> int:
    """Return the smallest number of leading `lines` whose parsed TOML satisfies `predicate`, using
    binary search. This locates a key, because `tomllib` does not report line numbers of keys.
    """

    def is_reached(count: int) -> bool:
        prefix = _parse_prefix(lines, count)
        return prefix is None or predicate(prefix)

    return bisect_left(range(len(lines)), True, lo=1, key=is_reached)


def _count_keys(value: object) -> int:
    count, stack = 0, [value]
    while stack:
        if isinstance(value := stack.pop(), dict):
            count += len(value)
            stack += value.values()
        elif isinstance(value, list):
            stack += value
    return count


def _find_key_line(text: str, key_path: KeyPath) -> int:
    def has_value(value: Any) -> bool:
        with suppress(LookupError):
            for key in key_path:
                value = value[key]
            return True
        return False

    return _find_first_line(text.split("\n"), has_value)


def normalize_key(text: str) -> str:
    """Case-fold `text`, and replace each run of spaces, hyphens and underscores with `_`."""
    return re.sub("[ _-]+", "_", normalize_text(text, separator=" "))


def suggest_choice(text: str, choices: Collection[str]) -> str:
    """Return an error message hint that suggests the item of `choices` most similar to `text`, or
    lists all `choices` if none is similar.
    """
    matches = difflib.get_close_matches(normalize_key(text), choices, n=1)
    return f'Did you mean "{matches[0]}"?' if matches else f"Choose from: {', '.join(choices)}."


def list_texts(value: str | int | list[str | int]) -> list[str]:
    """Return the items of `value`, or `value` alone, as stripped strings."""
    return [str(item).strip() for item in (value if isinstance(value, list) else [value])]


@dataclass(frozen=True)
class TomlTable:
    """The unvalidated `values` at `key_path` in a TOML file. See `schema.decode_table`."""

    path: Path
    source: str
    key_path: KeyPath
    values: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return self._find_key(key) is not None

    def create_error(self, key: str | None, message: str) -> UserError:
        """Return a `UserError` with the file path, the line number of `key` and `message`. If `key`
        is None or absent, the line number of the table's header is used, if it has one.
        """
        file_key = None if key is None else self._find_key(key)
        key_path = self.key_path if file_key is None else (*self.key_path, file_key)
        line = f", line {_find_key_line(self.source, key_path)}" if key_path else ""
        return UserError(f"{self.path}{line}: {message}")

    def list_subtables(self, key: str) -> list[TomlTable]:
        """Return the tables of the array `key`, whose type `decode_table` has validated."""
        key_path = (*self.key_path, file_key := self._find_key(key) or key)
        items = enumerate(self.values.get(file_key, []))
        return [
            TomlTable(self.path, self.source, (*key_path, index), item) for index, item in items
        ]

    def match_choice[Choice: str](self, key: str, text: str, choices: Collection[Choice]) -> Choice:
        """Return the item of `choices` that equals `text`, ignoring case, separators and -ize or
        -ise spelling. If none does, raise a `UserError` with the line number of `key`.
        """
        normalized = normalize_key(text).replace("ize", "ise")
        for choice in choices:
            if normalize_key(choice).replace("ize", "ise") == normalized:
                return choice
        raise self.create_error(key, f'{key} cannot be "{text}". {suggest_choice(text, choices)}')

    def match_choices[Choice: str](
        self, key: str, value: str | int | list[str | int], choices: Collection[Choice]
    ) -> tuple[Choice, ...]:
        """Apply `match_choice` to each item of `value`, dropping duplicates."""
        matches = (self.match_choice(key, text, choices) for text in list_texts(value))
        return tuple(dict.fromkeys(matches))

    def _find_key(self, key: str) -> str | None:
        matches = (file_key for file_key in self.values if normalize_key(file_key) == key)
        return key if key in self.values else next(matches, None)
