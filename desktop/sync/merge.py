"""Merging of bundles and stores into the local store, in one transaction per file."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from desktop.common.progress import Progress, ignore_progress, scale_progress, split_progress
from desktop.config.data_directory import STORE_NAME
from desktop.review.scheduler import reschedule_word
from desktop.storage.erasure import mark_purge_pending, purge_deleted_data
from desktop.storage.erasure.markers import Scope
from desktop.storage.store import Store
from desktop.storage.tables import EVENT_TABLES, MERGED_TABLES
from desktop.sync.bundle import BUNDLE_SUFFIX, UnusableFileError, is_undecodable, open_bundle
from desktop.sync.changes import Erasures, LearnerLabel, StoreInventory, get_learners
from desktop.sync.deletions import DeletedRows, apply_deletions
from desktop.sync.histories import reconcile_histories
from desktop.sync.profile_merging import apply_profile_merges, get_merged_profile_groups
from desktop.sync.roster_conflicts import reconcile_classroom_records
from desktop.sync.row_copying import attach_store, copy_event_tables, import_rows

# The temporary table `stale` lists the review cards to recompute: those for which schema `other`
# has reviews that schema `main` lacks.
_CREATE_STALE_CARDS_TABLE = """CREATE TEMP TABLE stale AS
    SELECT DISTINCT learner, course, word FROM
        (SELECT * FROM other.reviews AS remote WHERE NOT EXISTS (SELECT 1 FROM main.reviews
            WHERE (learner, course, word, source, time, rating) = (remote.learner,
                remote.course, remote.word, remote.source, remote.time, remote.rating)))
    JOIN main.cards USING (learner, course, word)"""


_HAS_UNCONFIRMED_MARKER = f"""id IN (SELECT coalesce(joined_to, id) FROM main.tombstones
    CROSS JOIN main.learners ON id = learner WHERE scope = '{Scope.UNCONFIRMED}')"""


@dataclass
class MergeResult:
    """The result of a merge: its changes, the store's new totals, and an error per skipped file."""

    file_count: int = 0
    learner_count: int = 0
    session_count: int = 0
    new_learner_count: int = 0
    new_session_count: int = 0
    erased: Erasures = field(default_factory=Erasures)
    # The numbers of incoming learners, and of incoming sessions' readings, that were not added
    # because of an erasure marker.
    skipped_learner_count: int = 0
    skipped_readings_session_count: int = 0
    # `unconfirmed` lists the learners that Keenly 0.1 deleted on another machine but that remain in
    # this store.
    unconfirmed: list[LearnerLabel] = field(default_factory=list)
    errors: list[UnusableFileError] = field(default_factory=list)


def find_record_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield each file in `paths`, and the bundles and stores found recursively in directories."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for candidate in sorted(path.rglob("*")):
            is_record_file = (
                candidate.suffix.lower() == BUNDLE_SUFFIX or candidate.name.lower() == STORE_NAME
            )
            # Skip recycle bins and the "._" AppleDouble files that macOS creates.
            is_hidden = any(name[0] in ".$" for name in candidate.relative_to(path).parts)
            if is_record_file and not is_hidden and candidate.is_file():
                yield candidate


def find_sources(store: Store, paths: Iterable[Path]) -> list[Path]:
    """Return each record file under `paths` once, excluding the file of `store`."""
    files = {path.resolve(): path for path in find_record_files(paths)}
    files.pop(store.path.resolve(), None)
    return list(files.values())


def merge_files(
    store: Store, paths: Iterable[Path], progress: Progress = ignore_progress
) -> MergeResult:
    """Merge the record files under `paths` into `store`, skipping and reporting invalid files.

    Raise `StoreError` if the local store or disk fails. Files merged before then stay merged.
    """
    sources = find_sources(store, paths)
    result, deleted, inventory = MergeResult(), DeletedRows(), StoreInventory(store)
    try:
        for index, path in enumerate(sources):
            try:
                file_progress = split_progress(progress, index, len(sources))
                deleted.add_deletions(
                    _merge_file(store, path, file_progress, is_first=not result.file_count)
                )
                result.file_count += 1
            except UnusableFileError as error:
                result.errors.append(error)
    finally:
        if deleted.row_count:
            purge_deleted_data(store)
    _count_changes(store, inventory, deleted, result)
    return result


def _count_changes(
    store: Store, inventory: StoreInventory, deleted: DeletedRows, result: MergeResult
) -> None:
    result.learner_count = store.fetch_value(
        "SELECT count(*) FROM learners WHERE joined_to IS NULL"
    )
    result.session_count = store.fetch_value("SELECT count(*) FROM sittings")
    result.new_learner_count = inventory.count_new_learners()
    result.new_session_count = inventory.count_new_sessions()
    result.erased = inventory.find_erasures(deleted.sessions)
    groups = get_merged_profile_groups(store)
    id_groups = {frozenset(groups.get(learner_id, [learner_id])) for learner_id in deleted.learners}
    result.skipped_learner_count = sum(ids.isdisjoint(inventory.profile_ids) for ids in id_groups)
    result.skipped_readings_session_count = sum(
        not inventory.count_lost_readings(session_id)
        for session_id in deleted.sessions
        if store.fetch_value("SELECT 1 FROM sittings WHERE id = ?", (session_id,))
    )
    result.unconfirmed = get_learners(store, _HAS_UNCONFIRMED_MARKER)


def _merge_file(store: Store, path: Path, progress: Progress, *, is_first: bool) -> DeletedRows:
    with open_bundle(path, scale_progress(progress, 0, 0.2), store_path=store.path) as incoming:
        try:
            with attach_store(store, incoming.path), store.open_transaction():
                with reconcile_classroom_records(store):
                    reconcile_histories(store)
                    _merge_tables(store, scale_progress(progress, 0.2, 1))
                apply_profile_merges(store)
                deleted = apply_deletions(store, include_all_learners=is_first)
                if deleted.row_count:
                    mark_purge_pending(store)
        except sqlite3.Error as error:
            if not (isinstance(error, sqlite3.IntegrityError) or is_undecodable(error)):
                raise
            raise UnusableFileError(path) from error
    return deleted


def _merge_tables(store: Store, progress: Progress) -> None:
    store.execute(_CREATE_STALE_CARDS_TABLE)
    for table in MERGED_TABLES:
        if table not in EVENT_TABLES:
            import_rows(store, table)
    copy_event_tables(store, "other", "main", progress)
    sql = "SELECT rowid, * FROM temp.stale WHERE rowid > ? ORDER BY rowid LIMIT 500"
    last_rowid = 0
    while cards := store.fetch_rows(sql, (last_rowid,)):
        for _, learner_id, course_id, word in cards:
            reschedule_word(store, learner_id, course_id, word)
        last_rowid = cards[-1][0]
        progress(1)
    store.execute("DROP TABLE temp.stale")
