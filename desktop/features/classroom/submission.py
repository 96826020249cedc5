"""Submission of learners' results to the instructor, as files in a shared directory."""

import hashlib
import json
import platform
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from desktop.config.data_directory import STORE_NAME
from desktop.features.classroom import repository
from desktop.features.classroom.submission_file import save_submission
from desktop.storage.erasure import get_erased_learner_ids
from desktop.storage.store import Store
from desktop.sync.bundle import BUNDLE_SUFFIX, BundleErrorCode, UnusableFileError, open_bundle
from desktop.sync.identity import get_local_id
from desktop.sync.profile_merging import get_merged_profile_groups
from keenly_common.files import write_atomically

# "keenly.handed-in" is a JSON file in the data directory that lists every results directory used so
# far, so that submissions can be found after their assignment is changed or removed.
_DIRECTORIES_FILE_NAME = "keenly.handed-in"
_FILE_STEM = re.compile(r"(.+)-([0-9a-f]{8}|deleted)")
# Bytes 60 to 63 of a SQLite file header hold `user_version`, which is the store's format version.
_FORMAT_VERSION_BYTES = slice(60, 64)


def submit_results(
    store_path: Path, learner_id: str, directory: Path, course_ids: Collection[str]
) -> None:
    """Write the answers of `learner_id` in `course_ids` from `store_path` to `directory`.

    Each machine writes a separate file, so that none overwrites another's results. Raises
    `FileNotFoundError` if `directory` is unreachable.
    """
    if not directory.is_dir():
        raise FileNotFoundError(f"The class's folder {directory} cannot be reached.")
    with Store.open_existing(store_path) as store:
        if directory not in (used_directories := _read_used_directories(store)):
            with write_atomically(store_path.with_name(_DIRECTORIES_FILE_NAME)) as temporary_path:
                temporary_path.write_text(
                    json.dumps(list(map(str, {*used_directories, directory}))), encoding="ascii"
                )
        _upgrade_files(store, learner_id, directory, course_ids)
        # The submissions of a learner who was removed from this computer are left unchanged.
        if repository.has_learner(store, learner_id):
            _update_file(store, learner_id, directory, course_ids)
        # Remove deleted learners' submissions last, because `learner_id` may have been deleted
        # while the submission was being written.
        _retract_from_directory(store, directory)


def clean_submissions(
    store: Store, learner_id: str, courses_by_directory: Mapping[Path, Collection[str]]
) -> None:
    """Remove camera-derived data from the submissions of `learner_id` in all results directories.

    `courses_by_directory` maps each results directory to its assigned course ids. An unreachable
    directory is cleaned at the next submission to it.
    """
    for directory in courses_by_directory.keys() | _read_used_directories(store):
        with suppress(OSError):
            _upgrade_files(store, learner_id, directory, courses_by_directory.get(directory, ()))


def retract_results(store: Store, directories: set[Path]) -> None:
    """Remove deleted learners' submissions from `directories`, and from every results directory
    that `store` has previously submitted to.
    """
    for directory in directories | _read_used_directories(store):
        # An unreachable directory is retried at the next submission to it, or the next deletion.
        with suppress(OSError):
            _retract_from_directory(store, directory)


def _read_used_directories(store: Store) -> set[Path]:
    with suppress(FileNotFoundError):
        return set(map(Path, json.loads(store.path.with_name(_DIRECTORIES_FILE_NAME).read_bytes())))
    return set()


def _find_files(directory: Path, learner_ids: Collection[str]) -> Iterator[tuple[Path, str]]:
    """Yield the path and learner id of each submission in `directory` for `learner_ids`."""
    for path in list(directory.glob(f"*{BUNDLE_SUFFIX}")):
        if (match := _FILE_STEM.fullmatch(path.stem)) and match[1] in learner_ids:
            yield path, match[1]


def _update_file(
    store: Store, learner_id: str, directory: Path, course_ids: Collection[str]
) -> None:
    """Write this machine's submission file for `learner_id` and `course_ids` to `directory`.

    If the file name is taken by a different learner who had the same id, another name is derived.
    """
    machine = f"{platform.node()} {store.path}"
    while True:
        machine = hashlib.sha256(machine.encode()).hexdigest()[:8]
        path = directory / f"{learner_id}-{machine}{BUNDLE_SUFFIX}"
        with ExitStack() as stack:
            previous = _open_previous(store, path, stack)
            if previous is None or get_local_id(store, previous, learner_id) == learner_id:
                save_submission(store, path, learner_id, course_ids, previous)
                return


def _open_previous(store: Store, path: Path, stack: ExitStack) -> Store | None:
    """Open the submission at `path` on `stack`, or return None if it is missing or damaged."""
    try:
        return (
            stack.enter_context(open_bundle(path, store_path=store.path)) if path.exists() else None
        )
    except UnusableFileError as error:
        if error.code is BundleErrorCode.DAMAGED:
            return None
        raise


def _needs_upgrade(path: Path) -> bool:
    """Return whether the submission at `path` has format version 1, which must be rewritten because
    it includes attention cues, consent records and unassigned courses.
    """
    try:
        with zipfile.ZipFile(path) as archive, archive.open(STORE_NAME) as database:
            return int.from_bytes(database.read(100)[_FORMAT_VERSION_BYTES]) == 1
    except zipfile.BadZipFile, KeyError, EOFError:
        return False


def _upgrade_files(
    store: Store, learner_id: str, directory: Path, course_ids: Collection[str]
) -> None:
    """Rewrite the format version 1 submissions of `learner_id` in `directory` in the current
    format.

    Each file is rebuilt from its own content, because `store` may not contain its sessions.
    """
    for path, owner in _find_files(
        directory, get_merged_profile_groups(store).get(learner_id, [learner_id])
    ):
        # Skip a file that another OS account owns and that cannot be accessed. Keenly upgrades it
        # when it runs under that account.
        with suppress(PermissionError, FileNotFoundError):
            if _needs_upgrade(path):
                _upgrade_file(store, path, owner, course_ids)


def _upgrade_file(store: Store, path: Path, learner_id: str, course_ids: Collection[str]) -> None:
    """Rewrite the submission at `path` in the current format, or delete it if it is corrupt.

    Only the courses in `course_ids` are kept or, if it is empty, those with an assigned session.
    """
    try:
        with open_bundle(path, store_path=store.path) as source:
            if get_local_id(store, source, learner_id) != learner_id:
                return
            save_submission(
                source, path, learner_id, course_ids or repository.load_assigned_course_ids(source)
            )
    except UnusableFileError as error:
        if error.code is BundleErrorCode.DAMAGED:
            path.unlink()


def _retract_from_directory(store: Store, directory: Path) -> None:
    """Replace each deleted learner's submissions in `directory` by a file with only a tombstone."""
    for path, learner_id in _find_files(directory, get_erased_learner_ids(store)):
        deletion_path = path.with_stem(f"{learner_id}-deleted")
        if path == deletion_path and not _needs_upgrade(path):
            continue
        if not _belongs_to_other_learner(store, path, learner_id):
            save_submission(store, deletion_path, learner_id, ())
            if path != deletion_path:
                path.unlink(missing_ok=True)


def _belongs_to_other_learner(store: Store, path: Path, learner_id: str) -> bool:
    """Return whether `path` is from a machine whose roster gave `learner_id` to someone else."""
    with (
        suppress(FileNotFoundError, UnusableFileError),
        open_bundle(path, store_path=store.path) as source,
    ):
        return get_local_id(store, source, learner_id) != learner_id
    return False
