"""Tests of the progress summary: known word counts, upcoming reviews and the daily streak."""

import random
from datetime import timedelta

import fsrs
import pytest

from desktop.review import scheduler as schedule
from desktop.storage.repositories.reviews import Review
from tests.support.session_driver import SECONDS_PER_DAY, START_TIME


def get_home_summary(driver):
    return driver.services.courses.get_home_summary(driver.profile)


def test_known_word_count_equals_fsrs_expectation_in_all_summaries(session_driver):
    session_driver.start_session()
    session_driver.finish_session()
    scheduler = fsrs.Scheduler(learning_steps=())
    card, _ = scheduler.review_card(fsrs.Card(card_id=1), fsrs.Rating.Good)
    counts = []
    for days in (0, 2, 30, 365):
        session_driver.clock.start = START_TIME + timedelta(days)
        recall = scheduler.get_card_retrievability(card, card.last_review + timedelta(days))
        counts.append(count := get_home_summary(session_driver).words_known)
        assert count == round(10 * recall)
        assert (
            count
            == session_driver.services.courses.get_progress(
                session_driver.profile, session_driver.course
            ).words_known
        )
        assert count == len(
            session_driver.services.courses.predict_known_words(
                session_driver.profile, session_driver.course
            )
        )
    assert counts == [10, 9, 7, 5]


def test_deleted_words_and_courses_are_neither_known_nor_upcoming(session_driver):
    def get_counts():
        home = get_home_summary(session_driver)
        return home.words_known, sum(count for _, count in home.upcoming)

    session_driver.use_generated_course(6)
    session_driver.start_session()
    session_driver.finish_session()
    assert get_counts() == (6, 6)
    session_driver.use_generated_course(4)
    assert get_counts() == (4, 4)
    session_driver.services.courses.library.remove_course(session_driver.course.id)
    assert get_counts() == (0, 0)


def test_streak_ignores_day_with_nothing_due_and_resets_on_skipped_review(session_driver):
    session_driver.use_generated_course(4)
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.clock.advance(2 * SECONDS_PER_DAY)
    assert (
        get_home_summary(session_driver).streak,
        get_home_summary(session_driver).due_count,
    ) == (1, 4)
    session_driver.start_session(None)
    session_driver.finish_session()
    assert get_home_summary(session_driver).streak == 2
    while not get_home_summary(session_driver).due_count:
        session_driver.clock.advance(SECONDS_PER_DAY)
        assert get_home_summary(session_driver).streak == 2
    session_driver.clock.advance(SECONDS_PER_DAY)
    assert get_home_summary(session_driver).streak == 0
    session_driver.start_session(None)
    session_driver.finish_session()
    assert get_home_summary(session_driver).streak == 1


@pytest.mark.parametrize("seed", range(3))
def test_streak_equals_incremental_daily_count(session_driver, seed):
    rng, expected = random.Random(seed), 0
    session_driver.use_generated_course(3)
    session_driver.store.execute("PRAGMA synchronous = OFF")
    session_id = session_driver.start_session().session.id
    for _ in range(90):
        home, day = get_home_summary(session_driver), session_driver.clock.now().date().isoformat()
        assert home.streak == expected
        if rng.random() < (0.8 if home.due_count else 0.2):
            ratings = {f"w{index}": rng.choice([1, 3, 3]) for index in rng.sample(range(3), 2)}
            new = [Review(word, day, day, day, rating) for word, rating in ratings.items()]
            schedule.add_reviews(
                session_driver.store, session_driver.profile.id, session_driver.course.id, new
            )
            row = (session_driver.profile.id, day, session_id, 1.0)
            session_driver.store.execute("INSERT INTO activity VALUES (?, ?, ?, ?)", row)
            expected += 1
        elif home.due_count:
            expected = 0
        session_driver.clock.advance(SECONDS_PER_DAY)
