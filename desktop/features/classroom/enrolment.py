"""Creation and update of profiles from a roster. Renaming a profile requires confirmation."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from desktop.features.classroom import repository
from desktop.features.classroom.roster import RejectedRow, RejectionReason, Roster, RosterEntry
from desktop.storage.aliases import (
    derive_alias,
    get_id_suffix,
    normalize_key,
    record_alias,
)
from desktop.storage.erasure import get_erased_learner_ids
from desktop.storage.repositories.profiles import (
    PICTURES,
    Profile,
    create_profile,
    load_profile,
    save_profile,
)
from desktop.storage.store import Store
from desktop.sync.identity import (
    Identity,
    load_identities,
)

# Profiles created from a roster have the timestamp `_UNIX_EPOCH` (1970-01-01), so that a learner's
# own edits take precedence when stores are merged.
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class NameConflict(NamedTuple):
    """A roster `entry` that has the same school id as `profile` but a different name.

    If the user does not confirm the rename, `profile` is unchanged. A new profile is then created
    for `entry` if `is_new` is true, meaning that no profile has ever had this id and name.
    """

    entry: RosterEntry
    profile: Profile
    is_new: bool

    @property
    def key(self) -> tuple[str, int]:
        """The entry's sheet name and line number."""
        return self.entry.sheet, self.entry.line


@dataclass
class EnrolmentPlan:
    """Roster entries grouped by whether they create, change or leave unchanged a profile.

    Each entry in `conflicts` is also in `new`, `changed` or `unchanged`.
    """

    new: list[RosterEntry] = field(default_factory=list)
    changed: list[RosterEntry] = field(default_factory=list)
    unchanged: list[RosterEntry] = field(default_factory=list)
    conflicts: list[NameConflict] = field(default_factory=list)
    rejected_rows: list[RejectedRow] = field(default_factory=list)


class _LearnerIndex:
    """An index of the learners in a store by school id."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._erased = get_erased_learner_ids(store)
        self._primary_ids = repository.load_primary_ids(store)
        identities = load_identities(store)
        self._by_suffix: dict[str, list[Identity]] = defaultdict(list)
        for learner_id in sorted(identities.keys() | self._erased):
            identity = identities.get(learner_id, Identity(learner_id))
            self._by_suffix[get_id_suffix(learner_id)].append(identity)
        self._used_ids = self._primary_ids.keys() | self._erased

    def _find_matches(self, entry: RosterEntry) -> list[str]:
        """Return the ids of the learners who have the school id of `entry`, and whose current or
        former name is `entry.name`.

        The name is not compared if the learner has no recorded alias or `entry.has_stable_id` is
        false.
        """
        alias = derive_alias(entry.id, entry.name)
        return [
            identity.id
            for identity in self._by_suffix[get_id_suffix(entry.id)]
            if alias in identity.aliases | {identity.id}
            or not (entry.has_stable_id and identity.aliases)
        ]

    def is_erased(self, entry: RosterEntry) -> bool:
        """Return whether `entry` matches an erased learner and no existing profile."""
        return not self.find_profile(entry) and not self._erased.isdisjoint(
            self._find_matches(entry)
        )

    def find_profile(self, entry: RosterEntry) -> Profile | None:
        """Return the profile that matches `entry`, or None."""
        return next(iter(self._load_profiles(self._find_matches(entry))), None)

    def find_rename_candidate(self, entry: RosterEntry, listed_ids: set[str]) -> Profile | None:
        """Return the profile that has the school id of `entry` and is not in `listed_ids`.

        If several match, only those in `entry.class_name` are considered. Return None unless
        exactly one remains.
        """
        related = self._load_profiles(
            identity.id for identity in self._by_suffix[get_id_suffix(entry.id)]
        )
        candidates = [profile for profile in related if profile.id not in listed_ids]
        if len(candidates) > 1:
            class_key = normalize_key(entry.class_name)
            candidates = [
                profile
                for profile in candidates
                if normalize_key(profile.class_name or "") == class_key
            ]
        return candidates[0] if len(candidates) == 1 else None

    def allocate_id(self, entry: RosterEntry) -> str:
        """Reserve and return `entry.id` or, if it is in use, an alias derived from `entry.name`."""
        is_used = entry.id in self._used_ids
        learner_id = derive_alias(entry.id, entry.name) if is_used else entry.id
        self._used_ids.add(learner_id)
        return learner_id

    def _load_profiles(self, learner_ids: Iterable[str]) -> list[Profile]:
        primary_ids = dict.fromkeys(
            self._primary_ids[learner_id]
            for learner_id in learner_ids
            if learner_id in self._primary_ids
        )
        return [load_profile(self._store, learner_id) for learner_id in primary_ids]


def plan_enrolment(
    store: Store, roster: Roster, confirmed_keys: Collection[tuple[str, int]] = ()
) -> EnrolmentPlan:
    """Return the changes that enrolling `roster` would make to `store`. No profile is removed.

    `confirmed_keys` has the `key` of each `NameConflict` that the user confirmed as a rename.
    """
    plan, index = EnrolmentPlan(rejected_rows=list(roster.rejected_rows)), _LearnerIndex(store)
    profiles = [index.find_profile(entry) for entry in roster.entries]
    listed_ids = {profile.id for profile in profiles if profile}
    for entry, profile in zip(roster.entries, profiles, strict=True):
        if index.is_erased(entry):
            plan.rejected_rows.append(
                RejectedRow(entry.sheet, entry.line, entry.name, RejectionReason.ERASED)
            )
            continue
        may_change, is_new = entry.has_stable_id, profile is None
        candidate = profile or index.find_rename_candidate(entry, listed_ids)
        if may_change and candidate and normalize_key(candidate.name) != normalize_key(entry.name):
            plan.conflicts.append(conflict := NameConflict(entry, candidate, is_new))
            listed_ids.add(candidate.id)
            if may_change := conflict.key in confirmed_keys:
                profile = candidate
        if profile is None:
            plan.new.append(entry._replace(id=index.allocate_id(entry)))
            continue
        listed = entry.name, entry.class_name or profile.class_name
        is_changed = may_change and listed != (profile.name, profile.class_name)
        (plan.changed if is_changed else plan.unchanged).append(entry._replace(id=profile.id))
    plan.rejected_rows.sort()
    return plan


def enrol_roster(
    store: Store,
    roster: Roster,
    now: datetime,
    language: str = "en",
    confirmed_keys: Collection[tuple[str, int]] = (),
) -> EnrolmentPlan:
    """Apply `plan_enrolment` to `store` in one transaction at the time `now`, and return the plan.

    `language` is the default for entries of `roster` that specify none.
    """
    with store.open_transaction():
        plan = plan_enrolment(store, roster, confirmed_keys)
        for entry in plan.new:
            create_profile(
                store,
                entry.name,
                PICTURES[zlib.crc32(entry.id.encode()) % len(PICTURES)],
                entry.language or language,
                _UNIX_EPOCH,
                learner_id=entry.id,
                class_name=entry.class_name or None,
            )
            record_alias(store, entry.id, entry.name)
        for entry in plan.changed:
            profile = load_profile(store, entry.id)
            class_name = entry.class_name or profile.class_name
            save_profile(store, replace(profile, name=entry.name, class_name=class_name), now)
            for name in (profile.name, entry.name):
                record_alias(store, entry.id, name)
    return plan
