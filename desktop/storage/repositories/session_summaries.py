"""Values derived from the events of a session."""

import json

from desktop.storage.repositories.sessions import Session
from desktop.storage.store import Store


def get_replaced_seconds(store: Store, session: Session) -> float:
    """Return the total seconds of the learner's earlier sessions in the same lesson as `session`
    that ended with the outcome "replaced".
    """
    seconds = store.fetch_value(
        "SELECT total(seconds) FROM sittings JOIN events ON sitting = sittings.id "
        "WHERE learner = ? AND course = ? AND lesson = ? AND number < ? "
        "AND sittings.kind = 'lesson' AND outcome = 'replaced'",
        (session.learner, session.course, session.lesson, session.number),
    )
    return float(seconds)


def load_latest_flags(store: Store, session_id: str) -> list[str]:
    """Return the flags last logged in `session_id`, or an empty list if it was passed."""
    detail = store.fetch_value(
        "SELECT detail FROM sittings JOIN events ON sitting = id WHERE id = ? "
        "AND events.kind = 'flags' AND outcome IS NOT 'passed' ORDER BY sequence DESC LIMIT 1",
        (session_id,),
    )
    return list(json.loads(detail)["flags"]) if detail else []
