"""A course stored as one SQLite file, whose lessons are loaded on demand."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, overload

from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.model import Course, CourseLesson, Entry, Picture, Translations

SCHEMA_VERSION = 1
_MAX_SYNONYMS = 20
_SCHEMA = f"""
PRAGMA user_version = {SCHEMA_VERSION};
PRAGMA journal_mode = OFF;
CREATE TABLE about (title, language, meaning_language, marks_optional, size, lesson_count);
CREATE TABLE lessons (position INTEGER PRIMARY KEY, id UNIQUE, title, size, cover);
CREATE TABLE entries (position INTEGER PRIMARY KEY, id UNIQUE, lesson, concept, word, entry);
CREATE INDEX entries_by_lesson ON entries (lesson);
CREATE INDEX entries_by_concept ON entries (concept);
"""


@contextmanager
def _wrap_corruption_errors(path: Path) -> Iterator[None]:
    """Convert SQLite errors, and errors from parsing corrupt rows, to `ImportFileError`."""
    try:
        yield
    except (sqlite3.Error, OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        raise ImportFileError(ImportErrorCode.DAMAGED_COURSE, path=path) from error


def _fetch_rows(path: Path, sql: str, *values: object) -> list[Any]:
    """Run `sql` with the parameters `values` on the database at `path`, and return all rows.

    Each call opens and closes its own connection, so it is thread-safe and leaves no open handle
    that would prevent Windows from replacing the file.
    """
    with _wrap_corruption_errors(path):
        # Check that `path` exists, because `sqlite3.connect` would create it. A read-only URI is
        # not an alternative, because it fails on Windows UNC paths.
        path.stat()
        with closing(sqlite3.connect(path)) as database:
            return database.execute(sql, values).fetchall()


def get_lesson_titles(title: str) -> Translations:
    """Return the translations of `title`. A numeric title becomes "Lesson N"."""
    if title.isdecimal():
        return {"en": f"Lesson {title}", "es": f"Lección {title}"}
    return {"": title}


class _LazyLessons(Sequence[CourseLesson]):
    def __init__(self, path: Path, count: int) -> None:
        self._path = path
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[CourseLesson]:
        """Load lessons in batches of increasing size, because most iterations stop early."""
        start = 0
        while start < self._count:
            yield from self._load_range(start, start := 4 * start + 32)

    @overload
    def __getitem__(self, index: int) -> CourseLesson: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[CourseLesson]: ...
    def __getitem__(self, index: int | slice) -> CourseLesson | Sequence[CourseLesson]:
        requested = range(self._count)[index]
        with _wrap_corruption_errors(self._path):
            if isinstance(requested, int):
                return self._load_range(requested, requested + 1)[0]
            first = min(requested, default=0)
            loaded = self._load_range(first, max(requested, default=-1) + 1)
            return [loaded[position - first] for position in requested]

    def _load_range(self, start: int, stop: int) -> list[CourseLesson]:
        sql = "SELECT id, title, size, cover FROM lessons WHERE position >= ? AND position < ?"
        with _wrap_corruption_errors(self._path):
            return [
                CourseLesson(
                    key,
                    get_lesson_titles(title),
                    size,
                    cover and Picture.from_dict(json.loads(cover)),
                )
                for key, title, size, cover in _fetch_rows(self._path, sql, start, stop)
            ]


@dataclass(frozen=True)
class StoredCourse(Course):
    """A course that reads its lessons and entries from the SQLite file at `path`."""

    path: Path
    meaning_language: str
    word_count: int
    lesson_count: int

    @classmethod
    def from_path(cls, path: Path) -> Self:
        """Open the course at `path`. Raises `ImportFileError` if the file is corrupt or its schema
        version exceeds `SCHEMA_VERSION`.
        """
        if _fetch_rows(path, "PRAGMA user_version")[0][0] > SCHEMA_VERSION:
            raise ImportFileError(ImportErrorCode.NEWER, program="Keenly")
        with _wrap_corruption_errors(path):
            [(title, language, meanings, diacritics_optional, *counts)] = _fetch_rows(
                path, "SELECT * FROM about"
            )
            metadata = (path.stem, {"": title}, language, bool(diacritics_optional), path, meanings)
            return cls(*metadata, *map(int, counts))

    @property
    def size(self) -> int:
        return self.word_count

    @property
    def lessons(self) -> Sequence[CourseLesson]:
        return _LazyLessons(self.path, self.lesson_count)

    def get_lesson_entries(self, lesson_id: str) -> Sequence[Entry]:
        if entries := self._load_entries("lesson = ?", lesson_id):
            return entries
        raise self._create_lookup_error(lesson_id)

    def get_entries(self, ids: Iterable[str]) -> Sequence[Entry]:
        requested = list(ids)
        loaded = self._load_entries("id IN (SELECT value FROM json_each(?))", json.dumps(requested))
        by_id = {entry.id: entry for entry in loaded}
        return [by_id[key] for key in requested if key in by_id]

    def select_existing_ids(self, ids: Iterable[str]) -> set[str]:
        sql = "SELECT id FROM entries WHERE id IN (SELECT value FROM json_each(?))"
        return {key for (key,) in _fetch_rows(self.path, sql, json.dumps(list(ids)))}

    def get_lesson_id(self, entry_id: str) -> str:
        for (lesson,) in _fetch_rows(
            self.path, "SELECT lesson FROM entries WHERE id = ?", entry_id
        ):
            return str(lesson)
        raise self._create_lookup_error(entry_id)

    def find_covered_lessons(self, ids: Iterable[str]) -> set[str]:
        """Return the ids of the lessons all of whose entries are in `ids`."""
        rows = _fetch_rows(
            self.path,
            "SELECT lesson FROM entries WHERE id IN (SELECT value FROM json_each(?)) GROUP BY 1 "
            "HAVING count(*) = (SELECT size FROM lessons WHERE lessons.id = lesson)",
            json.dumps(list(ids)),
        )
        return {lesson for (lesson,) in rows}

    def iter_entries(self) -> Iterator[tuple[str, str, Entry]]:
        """Yield the lesson id, lesson title and stored entry of every entry, in order."""
        with _wrap_corruption_errors(self.path):
            for lesson, title, entry in _fetch_rows(
                self.path,
                "SELECT lesson, title, entry FROM entries JOIN lessons ON lessons.id = lesson "
                "ORDER BY entries.position",
            ):
                yield lesson, title, Entry.from_dict(json.loads(entry))

    def _create_lookup_error(self, key: str) -> KeyError | ImportFileError:
        """Return the exception for a `key` that was not found: `KeyError` if the database passes
        its integrity check, and `ImportFileError` if it is corrupt.
        """
        if _fetch_rows(self.path, "PRAGMA integrity_check") == [("ok",)]:
            return KeyError(key)
        return ImportFileError(ImportErrorCode.DAMAGED_COURSE, path=self.path)

    def _load_entries(self, condition: str, value: str) -> list[Entry]:
        """Load the entries that match the SQL `condition`, whose parameter is `value`. Other words
        in the course with the same concept are added to each entry's synonyms.
        """
        rows = _fetch_rows(
            self.path,
            "SELECT id, entry, (SELECT json_group_array(word) FROM (SELECT word FROM entries "
            f"WHERE concept = own.concept AND id != own.id LIMIT {_MAX_SYNONYMS})) "
            f"FROM entries AS own WHERE {condition} ORDER BY position",
            value,
        )
        entries = []
        with _wrap_corruption_errors(self.path):
            for key, stored, others in rows:
                entry = Entry.from_dict(json.loads(stored))
                spellings = (
                    spelling for word in json.loads(others) for spelling in word.split("\n")
                )
                synonyms = dict.fromkeys((*entry.synonyms, *spellings))
                synonyms.pop(entry.word, None)
                entries.append(replace(entry, id=key, synonyms=tuple(synonyms)))
        return entries


def _serialize_compactly(entry: Entry) -> dict[str, Any]:
    """Serialise `entry` without its empty fields, which `Entry.from_dict` restores."""
    fields = entry.to_dict()
    fields["pictures"] = [
        {key: value for key, value in picture.items() if value} for picture in fields["pictures"]
    ]
    return {key: value for key, value in fields.items() if value or key == "meanings"}


def write_course(
    path: Path,
    metadata: tuple[str, str, str, bool],
    lessons: Sequence[tuple[str, str, list[Entry]]],
) -> None:
    """Write a new course database to `path`. Raises `OSError` if the write fails.

    `metadata` is the title, language, meaning language and whether diacritics are optional. Each of
    `lessons` is an id, a title and its entries.
    """
    entries = [
        (
            entry.id,
            lesson_id,
            entry.concept,
            "\n".join((entry.word, *entry.synonyms)),
            json.dumps(_serialize_compactly(entry)),
        )
        for lesson_id, _, members in lessons
        for entry in members
    ]
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            database.execute(
                "INSERT INTO about VALUES (?, ?, ?, ?, ?, ?)",
                (*metadata, len(entries), len(lessons)),
            )
            database.executemany(
                "INSERT INTO lessons VALUES (?, ?, ?, ?, ?)",
                (
                    (position, lesson_id, title, len(members), _serialize_cover(members))
                    for position, (lesson_id, title, members) in enumerate(lessons)
                ),
            )
            database.executemany("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)", entries)
            database.commit()
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error


def _serialize_cover(entries: Sequence[Entry]) -> str | None:
    # A `test_only` picture cannot be the lesson's cover, because it must not be displayed before
    # the test.
    first = next((entry.pictures[0] for entry in entries if entry.pictures), None)
    return json.dumps(first.to_dict()) if first and not first.test_only else None
