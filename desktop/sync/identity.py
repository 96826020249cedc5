"""Resolution of id collisions between learners imported from different rosters.

A learner's id is derived from their school id, which another class or school may reuse. Each
enrolment therefore also records an *alias*, derived from the id and the name. An id denotes the
same learner in two stores if they share an alias for it. After a collision, the alias is the new
id.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from desktop.storage.aliases import (
    ALIAS_PREFIX_LENGTH,
    DERIVED_ID,
    derive_alias,
    normalize_key,
)
from desktop.storage.store import Store


@dataclass(frozen=True)
class Identity:
    """The data that identifies the learner with `id` in one store.

    For an erased learner, only `id` and `recorded_aliases` are set. For a learner created in format
    version 1, `recorded_aliases` is empty.
    """

    id: str
    recorded_aliases: frozenset[str] = frozenset()
    name: str = ""
    class_name: str = ""
    pseudonym: str = ""

    @property
    def aliases(self) -> frozenset[str]:
        return self.recorded_aliases | ({derive_alias(self.id, self.name)} if self.name else set())

    def has_collision_with(self, other: Identity) -> bool:
        """Return whether `other`, with the same id in another store, is a different learner."""
        if self.aliases & other.aliases or (self.pseudonym and self.pseudonym == other.pseudonym):
            return False
        if self.recorded_aliases and other.recorded_aliases:
            return True
        # If either identity has no recorded aliases, treat the two as one renamed learner only if
        # they have the same class and their names share a word.
        words = [set(map(normalize_key, identity.name.split())) for identity in (self, other)]
        is_same_class = normalize_key(self.class_name) == normalize_key(other.class_name)
        is_renamed = is_same_class and not words[0].isdisjoint(words[1])
        return bool(DERIVED_ID.fullmatch(self.id)) and not is_renamed


type Identities = Mapping[str, Identity]


def load_identities(
    store: Store, schema: str = "main", related_to: str | None = None
) -> dict[str, Identity]:
    """Return the identities in `schema`, by id.

    If `related_to` names another schema, include only ids whose suffix also occurs there.
    """
    suffix = f"substr(id, {ALIAS_PREFIX_LENGTH + 1})"
    condition = "true"
    if related_to:
        condition = f"""{suffix} IN (SELECT {suffix} FROM (SELECT id FROM {related_to}.learners
            UNION ALL SELECT learner FROM {related_to}.aliases))"""
    rows = store.fetch_rows(
        f"SELECT id, name, coalesce(class_name, ''), pseudonym FROM {schema}.learners "
        f"WHERE NOT demo AND study IS NULL AND {condition}"
    )
    identities = {
        learner_id: Identity(learner_id, frozenset(), *fields) for learner_id, *fields in rows
    }
    for learner_id, aliases in store.fetch_rows(
        f"SELECT learner AS id, group_concat(alias) FROM {schema}.aliases "
        f"WHERE {condition} GROUP BY learner"
    ):
        identity = identities.get(learner_id, Identity(learner_id))
        identities[learner_id] = replace(identity, recorded_aliases=frozenset(aliases.split(",")))
    return identities


def resolve_collisions(local: Identities, incoming: Identities) -> dict[str, str]:
    """Map each id in `incoming` that denotes a different learner in `local` to a new id."""
    new_ids = {}
    for learner_id, identity in incoming.items():
        if learner_id in local and identity.has_collision_with(local[learner_id]):
            alias = min(identity.aliases)
            new_ids[learner_id] = derive_alias(alias, alias) if alias in incoming else alias
    return new_ids


def get_local_id(store: Store, source: Store, learner_id: str) -> str:
    """Return the id that `learner_id` of `source` has after a merge into `store`."""
    new_ids = resolve_collisions(load_identities(store), load_identities(source))
    return new_ids.get(learner_id, learner_id)


def find_duplicates(identities: Identities) -> Iterator[tuple[str, str]]:
    """Yield (duplicate id, primary id) for the learners in `identities` that share an alias.

    An id derived from a roster is preferred as the primary id over an id that is itself an alias.
    """
    learners_by_alias = defaultdict(list)
    for learner_id in sorted(
        identities,
        key=lambda learner_id: (learner_id in identities[learner_id].aliases, learner_id),
    ):
        for alias in identities[learner_id].aliases:
            learners_by_alias[alias].append(learner_id)
    for primary_id, *duplicate_ids in learners_by_alias.values():
        yield from ((duplicate_id, primary_id) for duplicate_id in duplicate_ids)
