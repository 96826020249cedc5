"""The courses in a data directory, and their shared content-addressed media store."""

import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from keenly_common.files import write_atomically
from keenly_common.temporary import temporary_directory
from resources import Course, get_builtin_courses
from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.library.stored import StoredCourse

if TYPE_CHECKING:
    from resources.library.draft import Draft

# A `COURSE_ID` ends in 8 hexadecimal digits, so it cannot equal a built-in course id or a reserved
# Windows file name.
COURSE_ID = re.compile(r"[a-z0-9-]{1,40}-[0-9a-f]{8}")
DIGEST = re.compile(r"[0-9a-f]{64}")


class Library:
    """The stored and built-in courses.

    Stored media files are never modified or deleted, because recorded sessions refer to them.
    """

    def __init__(self, data_directory: Path) -> None:
        self.data_directory = data_directory
        self.directory = data_directory / "courses"

    def list_courses(self) -> tuple[Course, ...]:
        """Return the readable stored courses sorted by title, then the built-in courses."""
        stored_courses = (
            result for _, result in self._open_courses() if isinstance(result, StoredCourse)
        )
        return (
            *sorted(stored_courses, key=lambda course: course.get_title().casefold()),
            *get_builtin_courses(),
        )

    def list_errors(self) -> tuple[tuple[Path, ImportFileError], ...]:
        """Return the path and error of each course file that is corrupt or of a newer version."""
        return tuple(
            (path, result)
            for path, result in self._open_courses()
            if isinstance(result, ImportFileError)
        )

    def get_course(self, course_id: str) -> Course:
        """Return the built-in or stored course `course_id`. Raises `KeyError` if there is none."""
        for course in get_builtin_courses():
            if course.id == course_id:
                return course
        if stored := self.find_stored_course(course_id):
            return stored
        raise KeyError(course_id)

    def find_stored_course(self, course_id: str) -> StoredCourse | None:
        """Return the stored course `course_id`, or None. Raises `ImportFileError` if unreadable."""
        exists = COURSE_ID.fullmatch(course_id) and self._get_course_path(course_id).exists()
        return StoredCourse.from_path(self._get_course_path(course_id)) if exists else None

    def find_replaceable_course(self, course_id: str) -> StoredCourse | None:
        """Return the stored course `course_id`, or None if it is absent or corrupt.

        Raises `ImportFileError` if a newer version of Keenly wrote it.
        """
        try:
            return self.find_stored_course(course_id)
        except ImportFileError as error:
            if error.code is ImportErrorCode.NEWER:
                raise
            return None

    def read_media(self, digest: str) -> bytes:
        """Return the media file with the content hash `digest`. Raises `OSError` if unreadable."""
        return self.get_media_path(digest).read_bytes()

    def get_media_path(self, digest: str) -> Path:
        """Return the path for `digest`. Raises `FileNotFoundError` unless it is a SHA-256 hash."""
        if not DIGEST.fullmatch(digest):
            raise FileNotFoundError(f"There is no picture or sound called {digest!r}.")
        return self.directory / "media" / digest

    def get_draft_media_path(self, draft: Draft, digest: str) -> Path:
        """Return the path of `digest`: the staged copy in `draft`, or else the stored file."""
        return draft.staging.paths.get(digest) or self.get_media_path(digest)

    def save_course(
        self, draft: Draft, progress: Callable[[float], None] = lambda _: None
    ) -> StoredCourse:
        """Save `draft` and its media atomically, replacing a course with the same id.

        Raises `ImportFileError` if `draft` is invalid or the stored course is of a newer version.
        """
        draft.check_teachable()
        self.find_replaceable_course(draft.id)
        staged = sorted(draft.get_media_digests() & draft.staging.paths.keys())
        added: list[Path] = []
        try:
            with temporary_directory(self.directory) as directory:
                for index, digest in enumerate(staged):
                    progress(0.8 * index / len(staged))
                    path, source = self.get_media_path(digest), draft.staging.paths[digest]
                    if not path.exists():
                        added.append(path)
                    # Media files are not fsynced, because a deck can have thousands. If a power
                    # failure truncates one, the size check replaces it when the deck is imported
                    # again.
                    if not path.exists() or path.stat().st_size != source.stat().st_size:
                        path.parent.mkdir(exist_ok=True)
                        shutil.copyfile(source, directory / digest).replace(path)
            with write_atomically(self._get_course_path(draft.id)) as temporary_path:
                draft.write_database(temporary_path)
                progress(1)
        except BaseException:
            for path in added:
                path.unlink(missing_ok=True)
            raise
        return StoredCourse.from_path(self._get_course_path(draft.id))

    def remove_course(self, course_id: str) -> None:
        """Delete the stored course `course_id`, if it exists. Its media are retained."""
        if course := self.find_stored_course(course_id):
            course.path.unlink()

    def _get_course_path(self, course_id: str) -> Path:
        return self.directory / f"{course_id}.db"

    def _open_courses(self) -> Iterator[tuple[Path, StoredCourse | ImportFileError]]:
        for path in sorted(self.directory.glob("*.db")):
            if COURSE_ID.fullmatch(path.stem):
                try:
                    yield path, StoredCourse.from_path(path)
                except ImportFileError as error:
                    yield path, error
