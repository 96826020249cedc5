"""Review scheduling: FSRS computes each word's due date from its ratings.

Time is measured in the learner's local days, with one rating per day. An evening lesson is
therefore due the next morning, and same-day repetition does not increase stability.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache

import fsrs

from desktop.storage.repositories import reviews
from desktop.storage.repositories.reviews import Card, Review
from desktop.storage.store import Store, format_timestamp

ReviewHistory = Mapping[str, Sequence[tuple[float, int]]]

AGAIN, GOOD, EASY = int(fsrs.Rating.Again), int(fsrs.Rating.Good), int(fsrs.Rating.Easy)

# FSRS's learning steps are disabled, because the teacher schedules repetition within a session.
# Interval fuzzing is disabled, so that all machines compute the same due dates.
_scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


def add_reviews(
    store: Store, learner_id: str, course_id: str, new_reviews: Sequence[Review]
) -> None:
    """Store `new_reviews` for `learner_id` in `course_id`, and recompute the affected cards."""
    with store.open_transaction():
        for word in {
            review.word
            for review in new_reviews
            if reviews.add_review(store, learner_id, course_id, review)
        }:
            reschedule_word(store, learner_id, course_id, word)


def reschedule_word(store: Store, learner_id: str, course_id: str, word: str) -> None:
    """Recompute and store the card of `word` from its ratings by `learner_id` in `course_id`."""
    card = compute_card(word, reviews.get_daily_ratings(store, learner_id, course_id, word))
    reviews.save_card(store, learner_id, course_id, card)


def import_history(
    store: Store, learner_id: str, course_id: str, history: ReviewHistory, zone: tzinfo | None
) -> int:
    """Store `history`, which maps entry ids to (Unix time, rating) pairs, as reviews dated in
    `zone`. Return the number of words with a review.
    """
    new_reviews = []
    for word, answers in history.items():
        for seconds, rating in answers:
            moment = datetime.fromtimestamp(seconds, zone)
            reviewed_at, day = format_timestamp(moment), moment.date().isoformat()
            new_reviews.append(
                Review(word, f"imported {reviewed_at}", reviewed_at, day, fsrs.Rating(rating).value)
            )
    add_reviews(store, learner_id, course_id, new_reviews)
    return len({review.word for review in new_reviews})


def predict_recall(card: Card, day: date) -> float:
    """Return the probability that the word of `card` is recalled on `day`."""
    return _compute_retrievability(card.stability, date.fromisoformat(card.reviewed), day)


def predict_unscheduled_retention(last_seen: date, day: date) -> float:
    """Return the recall probability on `day` of a word that has no review card and was last shown
    on `last_seen`. It is computed with FSRS's lowest initial stability.
    """
    return _compute_retrievability(_scheduler.parameters[0], last_seen, day)


def compute_card(word: str, ratings: Sequence[tuple[date, int]]) -> Card:
    """Return the card of `word` after `ratings`, which are (day, rating) pairs in date order."""
    card = fsrs.Card(card_id=0)
    for day, rating in ratings:
        card, _ = _scheduler.review_card(card, fsrs.Rating(rating), _get_utc_midnight(day))
    assert card.stability is not None
    day, rating = ratings[-1]
    return Card(word, card.stability, day.isoformat(), card.due.date().isoformat(), rating != AGAIN)


@lru_cache(maxsize=4096)
def _compute_retrievability(stability: float, reviewed: date, day: date) -> float:
    card = fsrs.Card(card_id=0, stability=stability, last_review=_get_utc_midnight(reviewed))
    return _scheduler.get_card_retrievability(card, _get_utc_midnight(day))


def _get_utc_midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
