"""The additions and erasures of a merge, computed by comparing the store before and after it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from desktop.storage.store import Store


class LearnerLabel(NamedTuple):
    """The identifiers by which a merge report refers to a learner."""

    id: str
    pseudonym: str
    name: str


@dataclass
class Erasures:
    """The data that a merge deleted from the local store.

    `session_count` counts the sessions of the erased `learners`. `reading_counts` has the number of
    deleted readings for each remaining learner.
    """

    learners: list[LearnerLabel] = field(default_factory=list)
    session_count: int = 0
    reading_counts: dict[LearnerLabel, int] = field(default_factory=dict)

    @property
    def reading_count(self) -> int:
        return sum(self.reading_counts.values())

    def __bool__(self) -> bool:
        return bool(self.learners or self.reading_counts)


class StoreInventory:
    """A snapshot of the learners, sessions and reading counts in a store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.profile_ids = _get_ids(store, "learners")
        self.session_ids = _get_ids(store, "sittings")
        self._learners = get_learners(store, "joined_to IS NULL")
        sql = "SELECT sitting, count(*), max(sequence) FROM main.readings GROUP BY sitting"
        self._readings = {
            session_id: (count, last_sequence)
            for session_id, count, last_sequence in store.fetch_rows(sql)
        }

    def count_new_learners(self) -> int:
        """Return the number of learners added since the snapshot, excluding merged duplicates."""
        rows = self._store.fetch_rows("SELECT id, coalesce(joined_to, id) FROM main.learners")
        existing_ids = {primary_id for row_id, primary_id in rows if row_id in self.profile_ids}
        return len({primary_id for _, primary_id in rows} - existing_ids)

    def count_new_sessions(self) -> int:
        """Return the number of sessions added since the snapshot."""
        return len(_get_ids(self._store, "sittings") - self.session_ids)

    def count_lost_readings(self, session_id: str) -> int:
        """Return the number of readings deleted from `session_id` since the snapshot."""
        count, last_sequence = self._readings.get(session_id, (0, 0))
        sql = "SELECT count(*) FROM main.readings WHERE sitting = ? AND sequence <= ?"
        return max(count - int(self._store.fetch_value(sql, (session_id, last_sequence))), 0)

    def find_erasures(self, affected_session_ids: set[str]) -> Erasures:
        """Return the learners and readings deleted since this inventory was created.

        Deleted readings are counted only in the sessions `affected_session_ids`.
        """
        store = self._store
        profile_ids = _get_ids(store, "learners")
        erasures = Erasures(
            [learner for learner in self._learners if learner.id not in profile_ids],
            len(self.session_ids - _get_ids(store, "sittings")),
        )
        lost_counts: dict[str, int] = {}
        for session_id in affected_session_ids & self._readings.keys():
            learner_id = store.fetch_value(
                "SELECT learner FROM main.sittings WHERE id = ?", (session_id,)
            )
            lost_counts[learner_id] = lost_counts.get(learner_id, 0) + self.count_lost_readings(
                session_id
            )
        for learner in get_learners(store, "joined_to IS NULL"):
            if count := lost_counts.get(learner.id):
                erasures.reading_counts[learner] = count
        return erasures


def get_learners(store: Store, condition: str) -> list[LearnerLabel]:
    """Return the learners that satisfy the SQL `condition`, sorted by name."""
    sql = f"SELECT id, pseudonym, name FROM main.learners WHERE {condition} ORDER BY name, id"
    return [LearnerLabel(*row) for row in store.fetch_rows(sql)]


def _get_ids(store: Store, source: str) -> set[str]:
    return {key for (key,) in store.fetch_rows(f"SELECT id FROM main.{source}")}
