"""A dry run that computes what a merge would erase from the local store."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from desktop.common.progress import Progress, ignore_progress, split_progress
from desktop.storage.store import Store
from desktop.storage.tables import TABLES
from desktop.sync.bundle import UnusableFileError, create_scratch_store, open_bundle
from desktop.sync.changes import Erasures, StoreInventory
from desktop.sync.deletions import apply_deletions
from desktop.sync.merge import find_sources
from desktop.sync.profile_merging import apply_profile_merges
from desktop.sync.roster_conflicts import (
    merge_duplicate_learners,
    separate_colliding_learners,
)
from desktop.sync.row_copying import attach_store, import_rows


def preview_erasures(
    store: Store, paths: Iterable[Path], progress: Progress = ignore_progress
) -> Erasures:
    """Return what merging `paths` would erase from `store`, using a rolled-back transaction."""
    sources = find_sources(store, paths)
    with create_scratch_store(store.path) as marker_store:
        for index, path in enumerate(sources):
            # The preview skips an invalid file, because `merge_files` reports it during the merge.
            with (
                suppress(UnusableFileError),
                open_bundle(
                    path, split_progress(progress, index, len(sources)), store_path=store.path
                ) as incoming,
            ):
                with attach_store(store, incoming.path):
                    separate_colliding_learners(store)
                with attach_store(marker_store, incoming.path), marker_store.open_transaction():
                    _import_markers(marker_store)
        with attach_store(store, marker_store.path), store.open_transaction():
            inventory = StoreInventory(store)
            _import_markers(store)
            merge_duplicate_learners(store)
            apply_profile_merges(store)
            erasures = inventory.find_erasures(
                apply_deletions(store, include_all_learners=True).sessions
            )
            store.execute("ROLLBACK")
    return erasures


def _import_markers(store: Store) -> None:
    for name, table in TABLES.items():
        if table.affects_erasure:
            import_rows(store, name)
