"""Imports the roster and course files listed in lab.toml into an OS account's data directory."""

import hashlib
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from desktop.config import MachineConfig
from desktop.config.data_directory import PROVISIONED_NAME
from desktop.storage.store import Store
from desktop.sync.course_files import install_course
from keenly_common.errors import UserError
from resources.library import Library


def provision_account(
    store: Store, machine_config: MachineConfig, now: datetime, language: str
) -> dict[Path, Exception]:
    """Import each new or changed file in `machine_config` into `store`; return the errors by path.

    `now` and `language` are passed to `enrol_roster`.
    """
    jobs: dict[Path, Callable[[Path], None]] = {
        path: partial(install_course, Library(store.path.parent))
        for path in machine_config.course_files
    }
    if machine_config.class_list:
        jobs[machine_config.class_list] = partial(_enrol_from_file, store, now, language)
    record_path = store.path.with_name(PROVISIONED_NAME)
    previous_signatures = (
        set(record_path.read_bytes().split()) if jobs and record_path.exists() else set()
    )
    signatures, errors = set(), dict[Path, Exception]()
    for path, job in jobs.items():
        try:
            status = path.stat()
            signature = hashlib.sha256(repr((path, status.st_size, status.st_mtime_ns)).encode())
            if signature.hexdigest().encode() not in previous_signatures:
                job(path)
            signatures.add(signature.hexdigest().encode())
        except (OSError, UserError) as error:
            errors[path] = error
    if signatures - previous_signatures:
        record_path.write_bytes(b"\n".join(signatures))
    return errors


def _enrol_from_file(store: Store, now: datetime, language: str, path: Path) -> None:
    """Enrol the roster at `path`. No rename is confirmed, so a new name creates a new profile."""
    from desktop.features.classroom.enrolment import enrol_roster
    from desktop.features.classroom.roster import read_roster

    enrol_roster(store, read_roster(path), now, language)
