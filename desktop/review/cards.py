"""A learner's review cards, corrected for future-dated ratings.

A stored card is computed only from its word's ratings. A system clock that was set ahead produces
ratings dated in the future, and cards that may not be due for years. Each future-dated rating is
therefore ignored until its date, and the card is recomputed from the remaining ratings. A word with
only future-dated ratings is due immediately.
"""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from functools import lru_cache
from heapq import merge
from itertools import islice

from desktop.common.clock_skew import get_max_plausible_time
from desktop.storage.repositories import reviews
from desktop.storage.repositories.reviews import Card
from desktop.storage.store import Store


def load_cards(
    store: Store, learner_id: str, course_id: str, today: date, words: Iterable[str] | None = None
) -> list[Card]:
    """Return the cards of `learner_id` for `words`, or for all of `course_id`, as of `today`."""
    return [
        _correct_future_card(store, learner_id, course_id, card, today)
        if card.reviewed > _get_max_plausible_day(today)
        else card
        for card in reviews.load_cards(store, learner_id, course_id, words)
    ]


def list_due_cards(
    store: Store, learner_id: str, today: date, *, offset: int, limit: int
) -> list[tuple[str, str]]:
    """Return (course id, entry id) for up to `limit` cards due by `today`, most overdue first,
    starting at `offset`.
    """
    stored = reviews.get_due_cards(store, learner_id, today, offset + limit)
    corrected = sorted(
        (card.due, course_id, card.word)
        for course_id, _, card in _get_future_cards(store, learner_id, today)
        if card.due <= today.isoformat()
    )
    return [
        (course_id, word)
        for _, course_id, word in islice(merge(stored, corrected), offset, offset + limit)
    ]


def _get_max_plausible_day(today: date) -> str:
    """Return the latest plausible rating date as of `today`, in ISO format."""
    return get_max_plausible_time(datetime.combine(today, time(), UTC)).date().isoformat()


def _get_future_cards(store: Store, learner_id: str, today: date) -> list[tuple[str, Card, Card]]:
    """Return (course id, stored card, corrected card) for each card with a future-dated rating."""
    # The home page queries every course, so cache the result until the store's revision changes.
    return _load_future_cards(store, learner_id, today, store.get_revision())


@lru_cache(maxsize=1)
def _load_future_cards(
    store: Store, learner_id: str, today: date, _: object
) -> list[tuple[str, Card, Card]]:
    return [
        (course_id, card, _correct_future_card(store, learner_id, course_id, card, today))
        for course_id, card in reviews.get_cards_rated_after(
            store, learner_id, _get_max_plausible_day(today)
        )
    ]


def _correct_future_card(
    store: Store, learner_id: str, course_id: str, card: Card, today: date
) -> Card:
    # FSRS is slow to import, and the home page rarely needs it.
    from desktop.review.scheduler import compute_card

    ratings = reviews.get_daily_ratings(store, learner_id, course_id, card.word)
    if past_ratings := [
        rating for rating in ratings if rating[0].isoformat() <= _get_max_plausible_day(today)
    ]:
        return compute_card(card.word, past_ratings)
    interval = date.fromisoformat(card.due) - date.fromisoformat(card.reviewed)
    return card._replace(reviewed=(today - interval).isoformat(), due=today.isoformat())
