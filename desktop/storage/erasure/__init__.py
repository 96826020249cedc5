"""Permanent erasure from the store and its backups, with markers that propagate in merges."""

from desktop.storage.erasure.copies import (
    get_purge_marker_path,
    mark_purge_pending,
    purge_deleted_data,
    purge_progress_callback,
)
from desktop.storage.erasure.expiry import expire_quarantined_readings, expire_readings
from desktop.storage.erasure.markers import (
    get_erased_learner_ids,
    has_deletion_marker,
    is_learner_erased,
)
from desktop.storage.erasure.rows import erase_learner, erase_readings, has_readings, remove_learner

__all__ = [
    "erase_learner",
    "erase_readings",
    "expire_quarantined_readings",
    "expire_readings",
    "get_erased_learner_ids",
    "get_purge_marker_path",
    "has_deletion_marker",
    "has_readings",
    "is_learner_erased",
    "mark_purge_pending",
    "purge_deleted_data",
    "purge_progress_callback",
    "remove_learner",
]
