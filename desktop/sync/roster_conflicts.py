"""The merge steps for records that originate from rosters and submissions."""

from collections.abc import Iterator
from contextlib import contextmanager

from desktop.storage.store import Store
from desktop.storage.tables import TABLES
from desktop.sync.identity import find_duplicates, load_identities, resolve_collisions
from desktop.sync.partial_sessions import reconcile_partial_sessions
from desktop.sync.profile_merging import get_merged_profile_groups, record_profile_merge

_LEARNER_COLUMNS = [("learners", "id")] + [
    (name, column)
    for name, table in TABLES.items()
    for column in table.columns
    if column in ("learner", "kept", "joined_to", "original_learner")
]


@contextmanager
def reconcile_classroom_records(store: Store) -> Iterator[None]:
    """Resolve learner id collisions, submitted sessions and duplicate learners during a merge.

    The `with` block must merge schema `other` into `main`. Call `apply_profile_merges` afterwards.
    """
    separate_colliding_learners(store)
    with reconcile_partial_sessions(store):
        yield
    merge_duplicate_learners(store)


def separate_colliding_learners(store: Store) -> None:
    """Assign a new id to each learner in `other` whose id denotes another learner in `main`."""
    local, incoming = load_identities(store, "main", "other"), load_identities(store, "other")
    for old_id, new_id in resolve_collisions(local, incoming).items():
        for table, column in _LEARNER_COLUMNS:
            sql = f"UPDATE OR REPLACE other.{table} SET {column} = ? WHERE {column} = ?"
            store.execute(sql, (new_id, old_id))


def merge_duplicate_learners(store: Store) -> None:
    """Record a profile merge for each pair of ids in `main` that share an alias."""
    groups = get_merged_profile_groups(store)
    for duplicate_id, primary_id in find_duplicates(load_identities(store, "main", "other")):
        if primary_id not in groups.get(duplicate_id, ()):
            record_profile_merge(store, duplicate_id, primary_id)
