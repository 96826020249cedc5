"""The study feature's SQL queries."""

from desktop.storage.store import Store


def has_consent(store: Store, learner_id: str, subject: str) -> bool:
    """Return whether `learner_id` has granted consent to `subject` and not withdrawn it."""
    sql = "SELECT min(granted) FROM consents WHERE learner = ? AND subject = ? AND NOT superseded"
    return bool(store.fetch_value(sql, (learner_id, subject)))


def has_profile(store: Store, learner_id: str) -> bool:
    """Return whether a profile with `learner_id` is stored."""
    return bool(store.fetch_value("SELECT 1 FROM learners WHERE id = ?", (learner_id,)))
