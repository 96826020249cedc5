"""Picture passwords: an ordered selection of three of nine pictures, with low entropy by design."""

from collections.abc import Sequence
from datetime import datetime

from desktop.common.hashing import hash_secret, verify_secret
from desktop.storage.repositories.profiles import Profile, edit_profile
from desktop.storage.store import Store

PASSWORD_LENGTH = 3


def set_password(
    store: Store, learner_id: str, pictures: Sequence[str] | None, now: datetime
) -> Profile:
    """Store the hash of `pictures` as the password of `learner_id`. None clears the password."""
    password_hash = hash_secret(" ".join(pictures)) if pictures else None
    return edit_profile(store, learner_id, {"password": password_hash}, now)


def verify_password(store: Store, learner_id: str, pictures: Sequence[str]) -> bool:
    """Return whether `pictures` matches the password of `learner_id`, or no password is set."""
    password_hash = store.fetch_value("SELECT password FROM learners WHERE id = ?", (learner_id,))
    return password_hash is None or verify_secret(" ".join(pictures), password_hash)
