"""The SQL queries of USB sync and of the profile merge page."""

from desktop.storage.store import Store

_SELECT_FOREIGN_MARKER = """SELECT 1 FROM tombstones WHERE learner NOT IN (
    SELECT id FROM learners UNION SELECT learner FROM joins UNION SELECT kept FROM joins)"""


def is_single_learner_bundle(store: Store) -> bool:
    """Return whether `store` has one learner's full record and no other learner's erasure marker.

    USB sync merges and overwrites a bundle without confirmation. It must therefore reject an
    assignment submission, in which `learners.updated` is empty, and a bundle of all of a machine's
    records, whose erasure markers could delete other learners.
    """
    rows = store.fetch_rows("SELECT updated FROM learners WHERE joined_to IS NULL")
    return len(rows) == 1 and bool(rows[0][0]) and not store.fetch_value(_SELECT_FOREIGN_MARKER)


def find_primary_id(store: Store, learner_id: str) -> str | None:
    """Return `learner_id` or the id of the profile it was merged into, or None if it is deleted."""
    sql = "SELECT coalesce(joined_to, id) FROM learners WHERE id = ?"
    primary_id: str | None = store.fetch_value(sql, (learner_id,))
    return primary_id


def get_change_token(store: Store, learner_id: str) -> object:
    """Return a value that changes when the profile, session outcomes, consents or erasure markers
    of `learner_id` change. Storing an answer does not change it.
    """
    return store.fetch_rows(
        """SELECT updated, (SELECT count(outcome) FROM sittings WHERE learner = :id),
            (SELECT count(*) FROM consents WHERE learner = :id),
            (SELECT count(*) FROM tombstones WHERE learner = :id) FROM learners WHERE id = :id""",
        {"id": learner_id},
    )


def get_course_ids(store: Store, learner_id: str) -> list[str]:
    """Return the ids of the courses in which `learner_id` has a session or a card."""
    sql = "SELECT course FROM sittings WHERE learner = :id UNION "
    rows = store.fetch_rows(
        sql + "SELECT course FROM cards WHERE learner = :id", {"id": learner_id}
    )
    return [course_id for (course_id,) in rows]


def summarize_sessions(store: Store, learner_id: str) -> tuple[int, str | None]:
    """Return the session count of `learner_id`, and the ISO date of the latest session."""
    sql = "SELECT count(*), max(day) FROM sittings WHERE learner = ?"
    ((session_count, last_day),) = store.fetch_rows(sql, (learner_id,))
    return session_count, last_day
