"""Sync of one learner's bundle, and the custom courses it refers to, with a USB drive."""

import re
from datetime import UTC, datetime
from pathlib import Path

from desktop.common.clock_skew import get_max_plausible_time
from desktop.common.progress import Progress, ignore_progress, scale_progress, split_progress
from desktop.features.transfer import repository
from desktop.storage.erasure import is_learner_erased
from desktop.storage.erasure.retention import Retention
from desktop.storage.repositories.profiles import Profile, list_profiles, load_profile
from desktop.storage.store import Store
from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle, save_bundle
from desktop.sync.course_files import install_course
from desktop.sync.identity import get_local_id
from desktop.sync.merge import merge_files
from keenly_common.errors import UserError
from resources.library import Library, course_file
from resources.library.draft import Draft
from resources.library.library import COURSE_ID

FileSignature = tuple[int, int] | None

_COURSE_DIRECTORY_NAME = "Keenly courses"


class NotSingleLearnerError(UserError):
    """The bundle is not one learner's full record, so only an instructor may merge it."""


class ErasedLearnerError(UserError):
    """The bundle's learner has a deletion marker in the local store."""


def get_bundle_path(directory: Path, profile: Profile) -> Path:
    """Return the path of the bundle of `profile` in `directory`.

    An existing bundle with the profile's id is reused, even if the profile has been renamed.
    """
    suffix = f" {profile.id[:8]}{BUNDLE_SUFFIX}"
    name = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*.]', " ", profile.name).split())[:40]
    return next(directory.glob(f"Keenly *{suffix}"), directory / f"Keenly {name}{suffix}")


def import_from_drive(store: Store, path: Path, progress: Progress = ignore_progress) -> Profile:
    """Merge the bundle at `path` into `store`, install its courses and return its profile.

    Raise `NotSingleLearnerError`, `ErasedLearnerError` or `UnusableFileError` if it is rejected.
    """
    with open_bundle(path, scale_progress(progress, 0, 0.2), store_path=store.path) as bundle:
        profiles = list_profiles(bundle)
        if len(profiles) != 1 or not repository.is_single_learner_bundle(bundle):
            raise NotSingleLearnerError(f"{path} does not hold one student's records.")
        local_id = get_local_id(store, bundle, profiles[0].id)
    if errors := merge_files(store, [path], scale_progress(progress, 0.2, 0.6)).errors:
        raise errors[0]
    if not (learner_id := repository.find_primary_id(store, local_id)):
        raise ErasedLearnerError(f"{profiles[0].name} was deleted on this computer.")
    library = Library(store.path.parent)
    missing_paths = [
        file
        for course_id, file in _get_course_paths(store, learner_id, path).items()
        if file.exists() and not library.find_replaceable_course(course_id)
    ]
    for index, file in enumerate(missing_paths):
        install_course(
            library,
            file,
            split_progress(scale_progress(progress, 0.6, 1), index, len(missing_paths)),
        )
    return load_profile(store, learner_id)


def export_to_drive(
    store: Store,
    learner_id: str,
    path: Path,
    last_signature: FileSignature = None,
    progress: Progress = ignore_progress,
    retention: Retention | None = None,
) -> FileSignature:
    """Write the bundle of `learner_id` to `path`, and return the file's (modification time, size).

    An existing file is first merged into `store`, unless its signature equals `last_signature`. If
    the learner was erased, delete the file and return None. If the learner was only removed from
    this computer, return None without writing.
    """
    # `stat` raises `OSError` if the drive is unmounted, which prevents its mount point from being
    # created as a local directory.
    path.parent.stat()
    if is_learner_erased(store, learner_id):
        path.unlink(missing_ok=True)
        return None
    if not repository.find_primary_id(store, learner_id):
        return None
    if _get_file_signature(path) not in (None, last_signature):
        import_from_drive(store, path, scale_progress(progress, 0, 0.4))
        progress = scale_progress(progress, 0.4, 1)
    library = Library(store.path.parent)
    stale_courses = [
        (course, file)
        for course_id, file in _get_course_paths(store, learner_id, path).items()
        if (course := library.find_replaceable_course(course_id))
        and not _is_up_to_date(file, course.path)
    ]
    file_count = 1 + len(stale_courses)
    save_bundle(
        store,
        path,
        learner_id,
        retention=retention,
        progress=split_progress(progress, 0, file_count),
    )
    for index, (course, file) in enumerate(stale_courses, 1):
        file.parent.mkdir(exist_ok=True)
        file_progress = split_progress(progress, index, file_count)
        course_file.write_course_file(Draft.from_course(course), library, file, file_progress)
    return _get_file_signature(path)


def _is_up_to_date(copy: Path, original: Path) -> bool:
    """Return whether `copy` is as new as `original`. A future modification time counts as stale."""
    max_timestamp = get_max_plausible_time(datetime.now(UTC)).timestamp()
    return copy.exists() and original.stat().st_mtime <= copy.stat().st_mtime <= max_timestamp


def _get_file_signature(path: Path) -> FileSignature:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _get_course_paths(store: Store, learner_id: str, path: Path) -> dict[str, Path]:
    custom_course_ids = filter(COURSE_ID.fullmatch, repository.get_course_ids(store, learner_id))
    return {
        course_id: path.parent
        / _COURSE_DIRECTORY_NAME
        / f"{course_id}{course_file.COURSE_FILE_SUFFIX}"
        for course_id in custom_course_ids
    }
