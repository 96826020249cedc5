"""Embedding of an imported course in an assignment file, which makes the file self-contained.

The course file follows the settings as base64 in TOML comments, after one marker line.
"""

import base64
import binascii
import hashlib
import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from desktop.common.progress import Progress, ignore_progress, scale_progress
from desktop.config.toml_file import MAX_TOML_BYTES
from keenly_common.errors import UserError
from keenly_common.files import write_atomically
from keenly_common.temporary import temporary_directory
from resources.library import Library, StoredCourse

if TYPE_CHECKING:
    from resources.library.draft import Draft

_MARKER = "# Embedded course {course_id}, revision {revision}. Do not edit below this line."
_MARKER_PATTERN = re.compile(
    rb"^# Embedded course ([a-z0-9-]{1,49}), revision (\d{1,20})\..*\n", re.MULTILINE
)
_BYTES_PER_LINE = 3 * 1024


@dataclass(frozen=True)
class EmbeddedCourse:
    """A course embedded in the assignment file at `path`, starting at byte `offset`.

    `revision` increases whenever the course is edited.
    """

    path: Path
    course_id: str
    revision: int
    offset: int


def split_assignment_file(path: Path) -> tuple[bytes, EmbeddedCourse | None]:
    """Return the TOML settings of the assignment file at `path`, and the location of its embedded
    course, or None if it has none. The course data is not decoded.
    """
    with path.open("rb") as file:
        head = file.read(MAX_TOML_BYTES + 1)
    if not (marker := _MARKER_PATTERN.search(head)):
        return head, None
    course = EmbeddedCourse(path, marker[1].decode(), int(marker[2]), marker.end())
    return head[: marker.start()], course


def write_embedded_course(
    file: BinaryIO, course: StoredCourse, library: Library, progress: Progress = ignore_progress
) -> None:
    """Append the marker line and the base64 encoding of `course` from `library` to `file`."""
    from resources.library.course_file import write_course_file
    from resources.library.draft import Draft

    revision = _get_unedited_revision(course) or course.path.stat().st_mtime_ns
    file.write(f"\n{_MARKER.format(course_id=course.id, revision=revision)}\n".encode())
    with temporary_directory(library.directory) as directory:
        write_course_file(Draft.from_course(course), library, directory / "course", progress)
        with (directory / "course").open("rb") as source:
            while chunk := source.read(_BYTES_PER_LINE):
                file.write(b"# " + base64.b64encode(chunk) + b"\n")


def install_embedded_course(
    embedded: EmbeddedCourse,
    library: Library,
    lesson_names: Collection[str],
    progress: Progress = ignore_progress,
) -> None:
    """Install the course `embedded` in `library`, unless that would overwrite newer or local edits.

    An older installed copy is replaced if an assignment installed it and it is unedited. Any other
    copy is replaced only if it lacks a lesson in `lesson_names` and `embedded` contains all of its
    entries. Raises `UserError` if the embedded data is corrupt.
    """
    from resources.library.draft import Draft

    installed = library.find_replaceable_course(embedded.course_id)
    is_replaceable = installed is None
    if installed:
        recorded_revision, _ = _read_receipt(installed)
        if embedded.revision <= recorded_revision:
            return
        is_replaceable = bool(_get_unedited_revision(installed))
        if not is_replaceable and {*lesson_names} <= {lesson.id for lesson in installed.lessons}:
            return
    with temporary_directory(library.directory) as directory:
        draft = _read_draft(
            embedded, directory / "course", library, scale_progress(progress, 0, 0.7)
        )
        if installed and not is_replaceable:
            entries = {item.entry.id: item.entry for item in draft.items}
            if any(
                entries.get(item.entry.id) != item.entry
                for item in Draft.from_course(installed).items
            ):
                return
        saved = library.save_course(draft, scale_progress(progress, 0.7, 1))
    with write_atomically(_get_receipt_path(saved)) as temporary_path:
        temporary_path.write_text(json.dumps([embedded.revision, _hash_course(saved)]))


def _read_draft(
    embedded: EmbeddedCourse, course_path: Path, library: Library, progress: Progress
) -> Draft:
    from resources.importers.errors import ImportErrorCode, ImportFileError
    from resources.library.importing import prepare_import

    damaged_error = UserError(f"{embedded.path}: its course is damaged. Save the assignment again.")
    try:
        with embedded.path.open("rb") as source, course_path.open("wb") as target:
            source.seek(embedded.offset)
            target.writelines(base64.b64decode(line.strip(b"# \r\n")) for line in source)
        imported = prepare_import([course_path], progress=progress, library=library)
    except binascii.Error as error:
        raise damaged_error from error
    except ImportFileError as error:
        if error.code is ImportErrorCode.NEWER:
            raise
        raise damaged_error from error
    if not imported.is_course_file or imported.draft.id != embedded.course_id:
        raise damaged_error
    return imported.draft


def _get_receipt_path(course: StoredCourse) -> Path:
    return course.path.with_suffix(".assigned")


def _read_receipt(course: StoredCourse) -> tuple[int, str]:
    """Return the revision and file hash that were recorded when an assignment installed `course`,
    or `(0, "")` if there is no valid record.
    """
    with suppress(FileNotFoundError, ValueError, TypeError):
        revision, digest = json.loads(_get_receipt_path(course).read_bytes())
        return int(revision), digest
    return 0, ""


def _get_unedited_revision(course: StoredCourse) -> int:
    """Return the revision of `course` that an assignment installed, or 0 if no assignment installed
    it or its file has changed since.
    """
    revision, digest = _read_receipt(course)
    return revision if revision and digest == _hash_course(course) else 0


def _hash_course(course: StoredCourse) -> str:
    with course.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
