"""The streak: the number of practice days since a due review was last skipped."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta
from functools import lru_cache

from desktop.storage.repositories import reviews
from desktop.storage.repositories.reviews import Card
from desktop.storage.store import Store


def count_streak(
    store: Store, learner_id: str, active_days: Iterable[date], cards: Collection[Card], today: date
) -> int:
    """Return the number of `active_days` since `learner_id` last skipped a day with a due review.

    An inactive day with no due review neither extends nor resets the streak, and inactivity on
    `today` does not reset it. `cards` are the review cards of the words that are still in a course.
    """
    day_count, previous_day = 0, today
    for day in sorted((day for day in active_days if day <= today), reverse=True):
        # A due card stays due until it is reviewed, so it is sufficient to check the last of
        # consecutive inactive days.
        idle_day = previous_day - timedelta(1)
        if day < idle_day and _was_review_due(store, learner_id, cards, idle_day, today):
            break
        day_count, previous_day = day_count + 1, day
    return day_count


def _was_review_due(
    store: Store, learner_id: str, cards: Collection[Card], day: date, today: date
) -> bool:
    iso_day = day.isoformat()
    if any(card.due <= iso_day for card in cards):
        return True
    # For cards reviewed after `day`, recompute the due date from the ratings up to `day`.
    for course, word in reviews.find_words_rated_around(store, learner_id, day, today):
        ratings = reviews.get_daily_ratings(store, learner_id, course, word)
        if _compute_due_day(tuple(rating for rating in ratings if rating[0] <= day)) <= iso_day:
            return True
    return False


@lru_cache(maxsize=4096)
def _compute_due_day(ratings: tuple[tuple[date, int], ...]) -> str:
    from desktop.review.scheduler import compute_card

    return compute_card("", ratings).due
