"""Queries for spaced-repetition reviews and the cards computed from them.

These functions return cards as stored. `desktop.review.cards` adjusts them for clock skew.
"""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, NamedTuple

from desktop.storage.serialization import (
    StoredAs,
    format_columns,
    serialize_record,
)
from desktop.storage.store import Store


class Review(NamedTuple):
    """One rating of a word, on the FSRS scale from 1 (again) to 4 (easy).

    `source` is the session id, or a unique key for an imported review. A `daily` review counts
    towards the daily limit.
    """

    word: Annotated[str, StoredAs("word")]
    source: Annotated[str, StoredAs("source")]
    time: Annotated[str, StoredAs("time")]
    day: Annotated[str, StoredAs("day")]
    rating: Annotated[int, StoredAs("rating")]
    daily: Annotated[bool, StoredAs("daily")] = False


class Card(NamedTuple):
    """A word's review schedule. `reviewed` and `due` are local ISO dates.

    `known` is false if the latest rating was for an incorrect answer.
    """

    word: Annotated[str, StoredAs("word")]
    stability: Annotated[float, StoredAs("stability")]
    reviewed: Annotated[str, StoredAs("reviewed")]
    due: Annotated[str, StoredAs("due")]
    known: Annotated[bool, StoredAs("known")]


def add_review(store: Store, learner_id: str, course_id: str, review: Review) -> bool:
    """Insert `review` for `learner_id` in `course_id`.

    Return False without inserting if a review with the same `word` and `source` exists.
    """
    row = {"learner": learner_id, "course": course_id, **serialize_record(review)}
    return bool(store.insert_row("reviews", row, on_conflict="IGNORE"))


def get_daily_ratings(
    store: Store, learner_id: str, course_id: str, word: str
) -> list[tuple[date, int]]:
    """Return the first rating of `word` on each day, in date order."""
    rows = store.fetch_rows(
        "SELECT day, rating, min(time) FROM reviews WHERE learner = ? AND course = ? AND word = ? "
        "GROUP BY day ORDER BY day",
        (learner_id, course_id, word),
    )
    return [(date.fromisoformat(day), rating) for day, rating, _ in rows]


def save_card(store: Store, learner_id: str, course_id: str, card: Card) -> None:
    """Insert or replace `card` for `learner_id` in `course_id`."""
    row = {"learner": learner_id, "course": course_id, **serialize_record(card)}
    store.insert_row("cards", row, on_conflict="REPLACE")


def load_cards(
    store: Store, learner_id: str, course_id: str, words: Iterable[str] | None = None
) -> list[Card]:
    """Return the existing cards for `words`, or for all of `course_id` if `words` is None."""
    sql = f"SELECT {format_columns(Card)} FROM cards WHERE learner = ? AND course = ?"
    if words is None:
        return [Card(*row) for row in store.fetch_rows(sql, (learner_id, course_id))]
    sql += " AND word = ?"
    return [
        Card(*row) for word in words for row in store.fetch_rows(sql, (learner_id, course_id, word))
    ]


def get_words_in_review(store: Store, learner_id: str, course_id: str) -> list[str]:
    """Return the words of `course_id` for which `learner_id` has a card."""
    sql = "SELECT word FROM cards WHERE learner = ? AND course = ?"
    return [word for (word,) in store.fetch_rows(sql, (learner_id, course_id))]


def get_cards_rated_after(store: Store, learner_id: str, day: str) -> list[tuple[str, Card]]:
    """Return (course id, card) for each card of `learner_id` with a review after `day`.

    The query lists both values of `daily`, so that SQLite can use the index on `day`.
    """
    rows = store.fetch_rows(
        f"SELECT course, {format_columns(Card)} FROM cards WHERE (learner, course, word) IN "
        "(SELECT learner, course, word FROM reviews INDEXED BY idx_reviews_learner_daily_day "
        "WHERE learner = ? AND daily IN (0, 1) AND day > ?)",
        (learner_id, day),
    )
    return [(course_id, Card(*card)) for course_id, *card in rows]


def get_due_cards(
    store: Store, learner_id: str, day: date, max_count: int
) -> list[tuple[str, str, str]]:
    """Return (due date, course id, word), sorted, for up to `max_count` cards due by `day`."""
    return store.fetch_rows(
        "SELECT due, course, word FROM cards WHERE learner = ? AND due <= ? "
        "ORDER BY due, course, word LIMIT ?",
        (learner_id, day.isoformat(), max_count),
    )


def find_words_rated_around(
    store: Store, learner_id: str, day: date, last_day: date
) -> list[tuple[str, str]]:
    """Return (course id, word) for each word that `learner_id` rated on or before `day`, and again
    after `day` but no later than `last_day`.

    The result is sorted by the date of the first rating after `day`.
    """
    return store.fetch_rows(
        "SELECT course, word FROM reviews AS later INDEXED BY idx_reviews_learner_daily_day "
        "WHERE learner = :learner AND daily IN (0, 1) AND day > :day AND day <= :last_day "
        "GROUP BY course, word HAVING EXISTS (SELECT 1 FROM reviews WHERE learner = :learner "
        "AND course = later.course AND word = later.word AND +day <= :day) ORDER BY min(day)",
        {"learner": learner_id, "day": day.isoformat(), "last_day": last_day.isoformat()},
    )


def count_daily_reviews(store: Store, learner_id: str, day: date) -> int:
    """Return the number of reviews on `day` that count towards the daily limit of `learner_id`."""
    sql = "SELECT count(*) FROM reviews WHERE learner = ? AND daily = 1 AND day = ?"
    return int(store.fetch_value(sql, (learner_id, day.isoformat())))
