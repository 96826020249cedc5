"""Stores the results of a session: review ratings and the final learner estimate."""

from collections.abc import Mapping
from datetime import datetime

from desktop.review import scheduler
from desktop.session.state import SessionState
from desktop.storage.repositories import sessions
from desktop.storage.repositories.reviews import Review
from desktop.storage.repositories.sessions import SessionOutcome
from desktop.storage.store import Store, format_timestamp


def record_reviews(
    store: Store, state: SessionState, answers: Mapping[int, bool], now: datetime
) -> None:
    """Store `answers` (correctness by word index) as reviews at `now`.

    Only a session's first review of each word is stored.
    """
    session = state.session
    reviewed_at, day = format_timestamp(now), now.date().isoformat()
    is_daily = session.kind == "review"
    new_reviews = [
        Review(entry_id, session.id, reviewed_at, day, _get_rating(state, index, correct), is_daily)
        for index, correct in answers.items()
        for entry_id in state.snapshot.entry_ids[index]
    ]
    scheduler.add_reviews(store, session.learner, session.course, new_reviews)


def _get_rating(state: SessionState, word_index: int, correct: bool) -> int:
    if not correct:
        return scheduler.AGAIN
    return scheduler.EASY if state.reported_known.get(word_index) else scheduler.GOOD


def finalize_session(
    store: Store, state: SessionState, outcome: SessionOutcome, now: datetime
) -> None:
    """Store `outcome` and the final learner estimate for the session of `state`.

    If `outcome` is "passed" and `state.counts_as_review` is true, also store the test results as
    reviews at `now`.
    """
    with store.open_transaction():
        sessions.end_session(store, state.session, outcome, state.get_estimate())
        if outcome == "passed" and state.counts_as_review:
            record_reviews(store, state, state.test_results, now)
