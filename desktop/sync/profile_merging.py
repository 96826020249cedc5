"""Merges duplicate profiles of one learner.

Each profile merge is recorded in the `joins` table, so that it propagates to other stores.
"""

import json
from collections import defaultdict
from collections.abc import Iterable

from desktop.review.scheduler import reschedule_word
from desktop.storage.erasure.markers import get_erasure_times
from desktop.storage.repositories.profiles import list_profiles
from desktop.storage.store import Store
from desktop.storage.tables import LEARNER_TABLES
from desktop.sync.row_copying import copy_rows
from keenly_common.errors import UserError


def merge_profiles(store: Store, primary_id: str, duplicate_id: str) -> None:
    """Move all records of `duplicate_id` to `primary_id`, and hide the duplicate profile.

    Raise `UserError` if the ids are equal, or if either is unknown, already merged, a demo profile
    or a study participant.
    """
    with store.open_transaction():
        for learner_id in (primary_id, duplicate_id):
            _validate_mergeable_profile(store, learner_id)
        if primary_id == duplicate_id or {primary_id, duplicate_id} - {
            profile.id for profile in list_profiles(store)
        }:
            raise UserError("Choose two different profiles to join.")
        erasure_times = get_erasure_times(store, primary_id) | get_erasure_times(
            store, duplicate_id
        )
        record_profile_merge(store, duplicate_id, primary_id, erasure_times)
        apply_profile_merges(store)


def record_profile_merge(
    store: Store, duplicate_id: str, primary_id: str, erasure_times: Iterable[str] = ()
) -> None:
    """Insert the `joins` row that merges `duplicate_id` into `primary_id`.

    `erasure_times` identifies the "readings" erasure markers that predate the merge, which are not
    copied between the two profiles. An automatic merge passes none, so that its result does not
    depend on the order of the merged files.
    """
    known_erasures = json.dumps(sorted(erasure_times), separators=(",", ":"))
    row = {"learner": duplicate_id, "kept": primary_id, "known_erasures": known_erasures}
    store.insert_row("main.joins", row, on_conflict="IGNORE")


def _validate_mergeable_profile(store: Store, learner_id: str) -> None:
    sql = "SELECT pseudonym, demo, study FROM learners WHERE id = ?"
    for pseudonym, demo, study in store.fetch_rows(sql, (learner_id,)):
        if study is not None:
            description = "a simulated participant" if demo else "a participant"
            raise UserError(
                f"{pseudonym} is {description} in the study “{study}”. "
                "Participants cannot be joined, since each number has its own arm. "
                "One number's records merge by themselves."
            )
        if demo:
            raise UserError(f"{pseudonym} is the demo's simulated student, and cannot be joined.")


def find_duplicate_names(store: Store) -> dict[str, list[str]]:
    """Map each name that several profiles share, ignoring case, to their pseudonyms."""
    by_name = defaultdict(list)
    for profile in list_profiles(store):
        by_name[profile.name.casefold()].append(profile)
    sql = "SELECT pseudonym FROM learners WHERE id = ?"
    return {
        profiles[0].name: [store.fetch_value(sql, (profile.id,)) for profile in profiles]
        for profiles in by_name.values()
        if len(profiles) > 1
    }


def get_merged_profile_groups(store: Store) -> dict[str, set[str]]:
    """Map the id of each merged profile to the set of all ids of the same learner."""
    groups: dict[str, set[str]] = {}
    for pair in store.fetch_rows("SELECT learner, kept FROM main.joins"):
        group = set(pair).union(*(groups.get(learner_id, ()) for learner_id in pair))
        groups.update(dict.fromkeys(group, group))
    return groups


def apply_profile_merges(store: Store) -> None:
    """Move the records of each duplicate profile in `joins` to its primary profile.

    If the rows of `joins` conflict on which profile is primary, the smallest id is chosen.
    """
    duplicate_ids = {
        learner_id for (learner_id,) in store.fetch_rows("SELECT learner FROM main.joins")
    }
    groups, sql = get_merged_profile_groups(store), "SELECT 1 FROM main.learners WHERE id = ?"
    existing_ids = {learner_id for learner_id in groups if store.fetch_value(sql, (learner_id,))}
    for learner_id, group in groups.items():
        if learner_id in existing_ids:
            primary_id = min(
                group & existing_ids,
                key=lambda profile_id: (profile_id in duplicate_ids, profile_id),
            )
            ids = {"old": learner_id, "kept": primary_id}
            store.execute(
                "UPDATE main.learners SET joined_to = nullif(:kept, :old) WHERE id = :old", ids
            )
            if learner_id != primary_id:
                _move_records(store, ids)


def _move_records(store: Store, ids: dict[str, str]) -> None:
    shared_cards = store.fetch_rows(
        "SELECT course, word FROM main.cards WHERE learner = :old "
        "INTERSECT SELECT course, word FROM main.cards WHERE learner = :kept",
        ids,
    )
    store.execute(
        "UPDATE main.sittings SET learner = :kept, "
        "original_learner = nullif(coalesce(original_learner, :old), :kept) WHERE learner = :old",
        ids,
    )
    for table in LEARNER_TABLES:
        copy_rows(store, table, "main", "main", "learner = :old", ids, {"learner": ":kept"})
        store.execute(f"DELETE FROM main.{table} WHERE learner = :old", ids)
    for course_id, word in shared_cards:
        reschedule_word(store, ids["kept"], course_id, word)
