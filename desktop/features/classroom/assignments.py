"""Assignments: TOML files that specify lessons, a goal, a pass mark and a results directory."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from desktop.common.progress import Progress, ignore_progress
from desktop.config.toml_file import list_texts, normalize_key, parse_toml
from desktop.features.classroom import repository
from desktop.features.classroom.embedded_course import (
    install_embedded_course,
    split_assignment_file,
    write_embedded_course,
)
from desktop.session.config import SessionConfig
from desktop.session.lesson_selection import LessonSelection, read_lesson_selection
from desktop.storage.repositories.profiles import Profile
from desktop.storage.repositories.sessions import Session
from desktop.storage.store import Store
from keenly_common.errors import UserError
from keenly_common.outputs import Content, write_output
from resources.library import Library

_KEYS = ("title", "class", "course", "lessons", "goal", "pass_mark", "results", "id")
# If an assignment file has no `id`, `Assignment.key` is "title-" followed by `title_hash`.
_DERIVED_KEY_PREFIX = "title-"
# `_WRITTEN_LINE` matches a `key = value` line as `write_assignment` formats it.
_WRITTEN_LINE = re.compile(rf'(?:{"|".join(_KEYS)}) = (?:".*"|\[".*"\]|[\d.]+)')


@dataclass(frozen=True)
class Assignment:
    """An assignment for `class_name`, or for all learners if that is empty."""

    title: str
    lesson_selection: LessonSelection
    class_name: str = ""
    results_directory: Path | None = None
    id: str = ""

    @property
    def title_hash(self) -> str:
        """The hash of the normalised `title` and `class_name`. Saving an assignment replaces an
        existing one with the same hash.
        """
        return _hash_title(self.title, self.class_name)

    @property
    def key(self) -> str:
        """The identifier stored in `Session.assignment`: `id`, or a key derived from `title_hash`
        if `id` is empty.
        """
        return self.id or _DERIVED_KEY_PREFIX + self.title_hash

    @property
    def session_config(self) -> SessionConfig:
        """The session configuration with this assignment's goal and pass mark."""
        selection = self.lesson_selection
        return SessionConfig(goal=selection.goal, pass_mark=selection.pass_mark)

    def is_for_class(self, class_name: str | None) -> bool:
        """Return whether this assignment applies to a learner in `class_name`."""
        own_key = normalize_key(self.class_name)
        return not self.class_name or own_key == normalize_key(class_name or "")

    def includes_session(self, session: Session) -> bool:
        """Return whether `session` counts towards this assignment.

        If `session.assignment` is set, it must equal `key`. Otherwise the session counts if it has
        no stored configuration (`session.terms` is None) or if `key` is derived from the title,
        because store format version 1 recorded no assignment ids.
        """
        if session.assignment is not None:
            return session.assignment == self.key
        return session.terms is None or self.key.startswith(_DERIVED_KEY_PREFIX)

    def is_satisfied_by(self, session: Session) -> bool:
        """Return whether `session` passes a lesson of this assignment.

        `session.goal` must be the exercise type that was actually tested (see `get_tested_goal`).
        """
        return self.includes_session(session) and self.lesson_selection.is_met_by(session)

    def is_satisfied_in_writing_by(self, session: Session) -> bool:
        """Return whether `session` meets this assignment's requirements, except that its test used
        the written fallback of the assigned listening exercise type.
        """
        # Importing `teacher` loads NumPy, which the home page does not otherwise need.
        from teacher.core.exercise_spec import EXERCISE_SPECS

        goal = self.lesson_selection.goal
        return (
            session.goal == EXERCISE_SPECS[goal].fallback_id
            and session.terms is not None
            and self.is_satisfied_by(replace(session, goal=goal))
        )

    def get_passed_lessons(self, store: Store, learner_id: str) -> set[str]:
        """Return the ids of the lessons that `learner_id` has passed for this assignment."""
        passes = self._load_passes(store, learner_id)
        return {session.lesson for session in passes if self.is_satisfied_by(session)}

    def get_written_passes(self, store: Store, learner_id: str) -> set[str]:
        """Return the ids of the lessons that `learner_id` passed in `store` with written questions
        instead of the assigned listening questions.
        """
        passes = self._load_passes(store, learner_id)
        return {session.lesson for session in passes if self.is_satisfied_in_writing_by(session)}

    def _load_passes(self, store: Store, learner_id: str) -> list[Session]:
        sessions = repository.load_passed_sessions(store, learner_id, self.lesson_selection.course)
        return [session for session in sessions if session.lesson in self.lesson_selection.lessons]


def _hash_title(title: str, class_name: str) -> str:
    return hashlib.sha256(
        f"{normalize_key(title)}\n{normalize_key(class_name)}".encode()
    ).hexdigest()[:12]


def read_assignment(
    path: Path, library: Library, progress: Progress = ignore_progress
) -> Assignment:
    """Read the assignment at `path`, and install its embedded course in `library` if needed.

    Raises `UserError`, with the line number, if the file is invalid.
    """
    from desktop.config.schema import decode_table
    from desktop.features.classroom.assignment_schema import AssignmentSchema

    settings, embedded_course = split_assignment_file(path)
    table = parse_toml(path, settings)
    values = decode_table(table, AssignmentSchema)
    if embedded_course:
        lesson_names = [] if values.lessons is None else list_texts(values.lessons)
        install_embedded_course(embedded_course, library, lesson_names, progress)
    title, class_name = values.title or path.stem, str(values.class_name)
    return Assignment(
        title,
        read_lesson_selection(table, values, library),
        class_name,
        path.absolute().parent / values.results if values.results else None,
        _parse_id(values.id, _hash_title(title, class_name)),
    )


def _parse_id(written_id: str, title_hash: str) -> str:
    """Return the assignment id for `written_id`, the `id` value in an assignment file.

    `write_assignment` appends `title_hash` to that value. If the suffix does not match, the title
    or class was edited manually, and a new id is derived from both arguments.
    """
    if not written_id or written_id.endswith(f".{title_hash}"):
        return written_id.removesuffix(f".{title_hash}")
    return hashlib.sha256(f"{written_id} {title_hash}".encode()).hexdigest()[:16]


def write_assignment(
    assignment: Assignment,
    path: Path,
    library: Library | None = None,
    progress: Progress = ignore_progress,
) -> None:
    """Write `assignment` to `path`. With `library`, embed its course unless that is built in."""
    import tomli_w

    selection = assignment.lesson_selection
    values = {
        "title": assignment.title,
        "class": assignment.class_name,
        "course": selection.course,
        "lessons": selection.lessons,
        "goal": selection.goal,
        "pass_mark": selection.pass_mark,
        "results": assignment.results_directory and str(assignment.results_directory),
        "id": assignment.id and f"{assignment.id}.{assignment.title_hash}",
    }
    text = tomli_w.dumps({key: value for key, value in values.items() if value})
    # tomli-w writes one lesson per line, so a long assignment would exceed `MAX_TOML_LINES`.
    text = text.replace("[\n    ", "[").replace(",\n    ", ", ").replace(",\n]", "]")
    with write_output(path) as temporary_path, temporary_path.open("wb") as file:
        file.write(text.encode())
        if library and (course := library.find_stored_course(selection.course)):
            write_embedded_course(file, course, library, progress)


def recognize_assignment(path: Path) -> Content:
    """Classify `path` as `DATA` if it has the exact layout that `write_assignment` produces, and
    otherwise as `FOREIGN`.
    """
    text = split_assignment_file(path)[0].decode(errors="replace")
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    keys = [key for line in lines if (key := line.partition(" = ")[0]) != "class"]
    is_written = keys[:4] == ["title", "course", "lessons", "goal"]
    is_written &= all(map(_WRITTEN_LINE.fullmatch, lines))
    return Content.DATA if is_written else Content.FOREIGN


class AssignmentDirectory:
    """The assignment files in the data directory and in the shared directory from lab.toml."""

    def __init__(
        self, data_directory: Path, library: Library, shared_directory: Path | None = None
    ) -> None:
        self.directory = data_directory / "assignments"
        self._library, self._shared_directory = library, shared_directory

    def read_files(self) -> tuple[dict[Path, Assignment], dict[Path, str]]:
        """Return the valid assignments by path, and the error message of each invalid file."""
        assignments, errors = {}, {}
        paths = sorted(self.directory.glob("*.toml"))
        # An unreachable network share must not block the local assignments.
        with suppress(OSError):
            if self._shared_directory:
                paths[:0] = sorted(self._shared_directory.glob("*.toml"))
        for path in paths:
            try:
                assignments[path] = read_assignment(path, self._library)
            except (UserError, OSError) as error:
                errors[path] = str(error)
        return assignments, errors

    def list_assignments(self) -> list[Assignment]:
        """Return all valid assignments."""
        return list(self.read_files()[0].values())

    def list_for_profile(self, profile: Profile) -> list[Assignment]:
        """Return the assignments that apply to `profile`. A demo profile has none."""
        return [
            assignment
            for assignment in self.list_assignments()
            if assignment.is_for_class(profile.class_name) and not profile.demo
        ]

    def get_result_courses(self, profile: Profile) -> dict[Path, frozenset[str]]:
        """Map each results directory of `profile` to the ids of the courses submitted there."""
        courses: dict[Path, frozenset[str]] = {}
        for assignment in self.list_for_profile(profile):
            if directory := assignment.results_directory:
                earlier = courses.get(directory, frozenset())
                courses[directory] = earlier | {assignment.lesson_selection.course}
        return courses

    def find_assignment(self, title: str, class_name: str) -> Assignment | None:
        """Return the assignment with the normalised `title` and `class_name`, or None."""
        title_hash = _hash_title(title, class_name)
        matches = (other for other in self.list_assignments() if other.title_hash == title_hash)
        return next(matches, None)

    def create_assignment(self, draft: Assignment) -> Path:
        """Save `draft` and return its path. It takes the key of an existing assignment with the
        same title and class as its id, or else a random id.
        """
        replaced = self.find_assignment(draft.title, draft.class_name)
        return self.save_assignment(
            replace(draft, id=replaced.key if replaced else os.urandom(8).hex())
        )

    def save_assignment(self, assignment: Assignment) -> Path:
        """Save `assignment`, replacing one with the same title and class, and return the path."""
        existing_path = {
            other.title_hash: path
            for path, other in self.read_files()[0].items()
            if path.parent == self.directory
        }.get(assignment.title_hash)
        path = existing_path or _find_unused_path(self.directory, assignment.title)
        write_assignment(assignment, path)
        return path


def build_file_name(title: str, number: int = 1) -> str:
    """Return a portable file name for `title`, with `number` as a suffix unless it is 1.

    The "-assignment" suffix prevents file names that Windows reserves, such as "con.toml".
    """
    stem = "-".join(re.findall(r"\w+", title.casefold()))[:40] or "lessons"
    return f"{stem}-assignment{'' if number == 1 else number}.toml"


def _find_unused_path(directory: Path, title: str) -> Path:
    number = 1
    while (path := directory / build_file_name(title, number)).exists():
        number += 1
    return path
