"""Aliases: ids derived from a roster id and a name, which tell apart learners who share the id."""

import re

from desktop.storage.store import Store
from keenly_common.text import normalize_text

# An alias replaces only the first `ALIAS_PREFIX_LENGTH` characters of a learner id, so all ids
# derived from one school id share a suffix by which they can be queried.
ALIAS_PREFIX_LENGTH = 16
# Ids derived from a roster are version 5 UUIDs.
DERIVED_ID = re.compile(r"[0-9a-f]{12}5[0-9a-f]{3}[89ab][0-9a-f]{15}")


def normalize_key(text: str) -> str:
    """Normalise `text` for hashing. Stored ids depend on the result, so it must never change."""
    return normalize_text(text, separator="").replace("’", "'")


def get_id_suffix(learner_id: str) -> str:
    """Return the part of `learner_id` that it shares with all its aliases."""
    return learner_id[ALIAS_PREFIX_LENGTH:]


def derive_alias(learner_id: str, name: str) -> str:
    """Return the alias of `learner_id` for the normalised `name`."""
    import hashlib  # The first screen imports this module, and must not load hashlib.

    suffix = get_id_suffix(learner_id)
    digest = hashlib.sha256(f"{suffix}\n{normalize_key(name)}".encode()).hexdigest()
    return digest[:ALIAS_PREFIX_LENGTH] + suffix


def record_alias(store: Store, learner_id: str, name: str) -> None:
    """Store the alias of `learner_id` for `name`, unless it already exists."""
    row = {"learner": learner_id, "alias": derive_alias(learner_id, name)}
    store.insert_row("aliases", row, on_conflict="IGNORE")


def record_current_aliases(store: Store, learner_id: str) -> None:
    """Store the alias of `learner_id`, and of each profile merged into it, that has a roster id.

    A profile created in format version 1 has no stored alias, so only its name identifies it.
    """
    sql = "SELECT id, name FROM learners WHERE ? IN (id, joined_to)"
    for profile_id, name in store.fetch_rows(sql, (learner_id,)):
        if DERIVED_ID.fullmatch(profile_id):
            record_alias(store, profile_id, name)
