from datetime import timedelta
from itertools import permutations

import fsrs
import pytest

from desktop.session.config import SessionConfig
from desktop.session.replay import replay_session
from desktop.session.state import SessionState
from desktop.session.view_states import QuestionState, ResultState, TeachState
from desktop.sync.bundle import BUNDLE_SUFFIX, save_bundle
from desktop.sync.merge import merge_files
from tests.support.machines import dump_store
from tests.support.session_driver import SECONDS_PER_DAY, START_TIME, SessionDriver


def get_home_summary(driver):
    return driver.services.courses.get_home_summary(driver.profile)


def load_cards(driver):
    return {card["word"]: card for card in driver.store.fetch_dicts("SELECT * FROM cards")}


def create_history(word_count, *days_ago):
    times = [(START_TIME - timedelta(days)).timestamp() for days in days_ago]
    return {f"w{index}": [(time, 3) for time in times] for index in range(word_count)}


def test_new_learner_has_no_due_words_or_progress(session_driver):
    summary = get_home_summary(session_driver)
    assert (summary.due_count, summary.next_activity, summary.words_known, summary.streak) == (
        0,
        None,
        0,
        0,
    )
    with pytest.raises(ValueError, match="Nothing"):
        session_driver.start_session(None)


def test_passed_words_are_scheduled_and_missed_word_is_due_next_day(session_driver):
    session_driver.start_session()
    (missed,) = session_driver.finish_session(
        wrong=lambda question: question.number == 1
    ).unlearned_words
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).words_known,
    ) == (0, 9)
    assert [words for _, words in get_home_summary(session_driver).upcoming] == [
        1,
        9,
        0,
        0,
        0,
        0,
        0,
    ]
    session_driver.clock.advance(SECONDS_PER_DAY / 2)
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).next_activity.kind,
        get_home_summary(session_driver).streak,
    ) == (1, "review", 1)
    assert session_driver.start_session(None).is_review
    assert session_driver.finish_session().learned_words[0].entry == missed.entry
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).words_known,
        get_home_summary(session_driver).streak,
    ) == (0, 10, 2)


def test_review_skips_teaching_and_is_shorter_than_lesson(session_driver):
    session_driver.start_session()
    lesson = session_driver.finish_session()
    session_driver.clock.advance(3 * SECONDS_PER_DAY)
    runner = session_driver.start_session(None)
    assert min(probability for _, probability in runner.beliefs.words) > 0.6
    assert not any(
        isinstance(screen, TeachState) for screen in session_driver.run_until(ResultState)
    )
    assert runner.screen.seconds < lesson.seconds / 2


def test_low_recall_word_is_asked_before_it_is_taught(session_driver):
    session_driver.use_generated_course(6)
    forgotten = {word: [(time, 1)] for word, [(time, _)] in create_history(6, 3000).items()}
    session_driver.services.courses.import_history(
        session_driver.profile, session_driver.course.id, forgotten
    )
    session_driver.update_settings(minutes=3)
    session_driver.start_session(None)
    asked = set()
    for screen in session_driver.run_until(ResultState, wrong=lambda _: True):
        if isinstance(screen, QuestionState):
            asked.add(screen.word)
        assert not isinstance(screen, TeachState) or screen.word in asked


def start_low_recall_review(driver, **config_values):
    """Start a review session in `driver` whose words have such a low recall probability that it
    begins with practice instead of the final test.
    """
    driver.use_generated_course(8)
    driver.services.courses.import_history(driver.profile, driver.course.id, create_history(8, 300))
    return driver.start_session(None, config=SessionConfig(**config_values))


@pytest.mark.parametrize("config_values", [{}, {"goal": "hear", "forms": ("recognise",)}])
def test_rated_question_has_four_choices(session_driver, config_values):
    runner, first = start_low_recall_review(session_driver, **config_values), {}
    while len(first) < 8:
        if isinstance(screen := runner.screen, QuestionState):
            first.setdefault(screen.word, screen)
            assert (
                SessionState.from_log(session_driver.store, runner.session).choose_next_action()[0]
                == runner.action
            )
        session_driver.run_step()
    assert [(len(question.pictures), question.question_count) for question in first.values()] == [
        (4, 0)
    ] * 8
    assert (
        max(step.max_difference[0] for step in replay_session(session_driver.store, runner.session))
        < 0.001
    )


def test_review_does_not_override_study_teacher_actions(session_driver):
    runner = start_low_recall_review(session_driver, teacher="flashcards")
    for _ in range(12):
        if isinstance(runner.screen, QuestionState | TeachState):
            assert (
                SessionState.from_log(session_driver.store, runner.session).acting_teacher.choose()
                == runner.action
            )
        session_driver.run_step()


def test_session_rates_only_first_answer_per_word(session_driver):
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.clock.advance(3 * SECONDS_PER_DAY)
    session_driver.start_session(None)
    asked = []

    def is_first_attempt(question):
        asked.append(question.word)
        return asked.count(question.word) == 1

    assert (
        session_driver.finish_session(wrong=is_first_attempt).outcome == "passed"
        and len(asked) >= 20
    )
    assert session_driver.store.fetch_rows(
        "SELECT rating, count(*) FROM reviews WHERE daily GROUP BY 1"
    ) == [(1, 10)]


def test_same_day_repetition_leaves_cards_unchanged(session_driver):
    session_driver.start_session()
    session_driver.finish_session()
    before = load_cards(session_driver)
    session_driver.start_session()
    session_driver.finish_session()
    assert load_cards(session_driver) == before


def test_words_with_only_future_ratings_are_rescheduled(session_driver):
    session_driver.clock.start = START_TIME.replace(year=2037)
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.clock.start = START_TIME
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).words_known,
        get_home_summary(session_driver).next_activity.kind,
    ) == (10, 9, "review")
    probabilities = session_driver.services.courses.predict_known_words(
        session_driver.profile, session_driver.course
    ).values()
    assert list(probabilities) == [pytest.approx(0.9, abs=0.02)] * 9
    session_driver.start_session(None)
    session_driver.finish_session(
        wrong=lambda question: len(session_driver.store.fetch_rows("SELECT 1 FROM reviews")) == 10
    )
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).words_known,
    ) == (0, 9)
    assert [words for _, words in get_home_summary(session_driver).upcoming] == [
        1,
        9,
        0,
        0,
        0,
        0,
        0,
    ]
    session_driver.clock.advance(2 * SECONDS_PER_DAY)
    assert (
        get_home_summary(session_driver).due_count
        == session_driver.services.courses.get_progress(
            session_driver.profile, session_driver.course
        ).due_count
        == 10
    )
    years = session_driver.store.fetch_rows(
        "SELECT substr(day, 1, 4), count(*) FROM reviews GROUP BY 1"
    )
    assert years == [("2027", 10), ("2037", 10)]


@pytest.mark.parametrize("skew_days", [4, 3650])
def test_future_dated_review_leaves_schedule_unchanged(session_driver, skew_days):
    session_driver.start_session()
    session_driver.finish_session()
    before = (
        get_home_summary(session_driver).upcoming,
        session_driver.services.courses.predict_known_words(
            session_driver.profile, session_driver.course
        ),
    )
    session_driver.clock.start = START_TIME + timedelta(skew_days)
    session_driver.start_session(None)
    session_driver.finish_session(wrong=lambda question: session_driver.count_rows("reviews") < 15)
    session_driver.clock.start = START_TIME
    assert (
        get_home_summary(session_driver).upcoming,
        session_driver.services.courses.predict_known_words(
            session_driver.profile, session_driver.course
        ),
    ) == before
    assert (get_home_summary(session_driver).words_known, session_driver.count_rows("reviews")) == (
        10,
        20,
    )


@pytest.mark.parametrize("today", [START_TIME - timedelta(1), START_TIME.replace(year=2001)])
def test_clock_set_backwards_makes_no_word_due(session_driver, today):
    session_driver.start_session()
    session_driver.finish_session()
    session_driver.clock.start = today
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).words_known,
    ) == (0, 10)


def test_merge_of_future_dated_reviews_is_order_independent(session_driver, tmp_path):
    save_bundle(session_driver.store, profile := tmp_path / f"profile{BUNDLE_SUFFIX}")
    files, results = [], []
    for days in (3650, -2, 0):
        other = SessionDriver(tmp_path / f"machine {days}")
        with other.services:
            merge_files(other.store, [profile])
            other.profile, other.clock.start = session_driver.profile, START_TIME + timedelta(days)
            other.start_session()
            other.finish_session()
            files.append(tmp_path / f"{days}{BUNDLE_SUFFIX}")
            save_bundle(other.store, files[-1], session_driver.profile.id)
    for number, order in enumerate(permutations(files)):
        target = SessionDriver(tmp_path / f"hub {number}")
        with target.services:
            merge_files(target.store, order)
            target.clock.advance(7 * SECONDS_PER_DAY)
            tables = dump_store(target.store)
            results.append(
                (
                    tables["reviews"],
                    tables["cards"],
                    target.services.courses.get_home_summary(session_driver.profile).upcoming,
                )
            )
    assert all(result == results[0] for result in results)
    ratings, _, upcoming = results[0]
    assert len(ratings) == 30 and [words for _, words in upcoming] == [0, 0, 0, 10, 0, 0, 0]


def test_daily_limit_spreads_review_backlog(session_driver):
    session_driver.use_generated_course(100)
    session_driver.update_settings(daily_reviews=15)
    session_driver.services.courses.import_history(
        session_driver.profile, session_driver.course.id, create_history(100, 60)
    )
    assert [words for _, words in get_home_summary(session_driver).upcoming] == [
        15,
        15,
        15,
        15,
        15,
        10,
        0,
    ]
    rounds = []
    while get_home_summary(session_driver).due_count:
        rounds.append(len(session_driver.start_session(None).beliefs.words))
        session_driver.finish_session()
    assert rounds == [8, 7]
    session_driver.clock.advance(SECONDS_PER_DAY)
    assert (
        get_home_summary(session_driver).due_count
        == session_driver.services.courses.get_progress(
            session_driver.profile, session_driver.course
        ).due_count
        == 15
    )


def test_imported_history_matches_fsrs_schedule(session_driver):
    session_driver.use_generated_course(4)
    scheduler = fsrs.Scheduler(learning_steps=(), enable_fuzzing=False)
    card = fsrs.Card(card_id=1)
    for days in (40, 37, 20):
        card, _ = scheduler.review_card(card, 3, card.due.now(card.due.tzinfo) - timedelta(days))
    for _ in range(2):
        # The answer 39.99 days ago is a same-day repetition (an Anki learning step) of the answer
        # 40 days ago, so it must not affect the schedule.
        imported = create_history(2, 40, 39.99, 37, 20)
        assert (
            session_driver.services.courses.import_history(
                session_driver.profile, session_driver.course.id, imported
            )
            == 2
        )
        assert load_cards(session_driver)["w1"]["stability"] == pytest.approx(card.stability)
        assert session_driver.count_rows("reviews") == 8
    known = session_driver.services.courses.predict_known_words(
        session_driver.profile, session_driver.course
    )
    assert known.keys() == {"w0", "w1"} and 0.9 < known["w0"] < 1
    probabilities = [probability for _, probability in session_driver.start_session().beliefs.words]
    assert min(probabilities[:2]) > 0.8 > max(probabilities[2:])


def test_words_removed_from_a_course_are_not_due(session_driver):
    session_driver.use_generated_course(100)
    session_driver.services.courses.import_history(
        session_driver.profile, session_driver.course.id, create_history(100, 60)
    )
    session_driver.use_generated_course(9)
    assert get_home_summary(session_driver).due_count == 9
    session_driver.services.courses.library.remove_course(session_driver.course.id)
    assert (
        get_home_summary(session_driver).due_count,
        get_home_summary(session_driver).next_activity,
    ) == (0, None)


def test_unfinished_review_is_replaced_next_day(session_driver):
    session_driver.use_generated_course(10)
    session_driver.services.courses.import_history(
        session_driver.profile, session_driver.course.id, create_history(10, 10)
    )
    session_driver.start_session(None)
    session_driver.run_until(QuestionState)
    session_driver.run_step()
    assert (
        get_home_summary(session_driver).next_activity.kind,
        get_home_summary(session_driver).next_activity.lesson,
        get_home_summary(session_driver).due_count,
    ) == ("resume", None, 9)
    session_driver.clock.advance(SECONDS_PER_DAY)
    assert get_home_summary(session_driver).next_activity.kind == "review"
    assert len(
        session_driver.start_session(None).beliefs.words
    ) == 9 and session_driver.load_outcomes() == ["replaced", None]


def test_progress_tracks_started_passed_and_next_lessons(session_driver):
    session_driver.use_generated_course(12, words_per_lesson=4)
    session_driver.start_session(1)
    session_driver.run_step()
    assert (
        get_home_summary(session_driver).next_activity.kind,
        get_home_summary(session_driver).next_activity.lesson.id,
    ) == ("resume", "l1")
    assert session_driver.services.courses.get_progress(
        session_driver.profile, session_driver.course
    ).started == {"l1"}
    seconds = session_driver.finish_session().seconds
    progress = session_driver.services.courses.get_progress(
        session_driver.profile, session_driver.course
    )
    assert (progress.passed, progress.started, progress.words_known) == ({"l1"}, set(), 4)
    assert (
        progress.next_lesson.id == get_home_summary(session_driver).next_activity.lesson.id == "l2"
    )
    assert get_home_summary(session_driver).daily_seconds[-1] == (START_TIME.date(), seconds)
    session_driver.start_session(2)
    session_driver.finish_session()
    assert get_home_summary(session_driver).next_activity.lesson.id == "l0"


def test_lessons_covered_by_imported_history_count_as_passed(session_driver):
    session_driver.use_generated_course(40)
    session_driver.services.courses.import_history(
        session_driver.profile, session_driver.course.id, create_history(24, 60)
    )
    session_driver.update_settings(daily_reviews=2)
    session_driver.start_session(None)
    session_driver.finish_session()
    progress = session_driver.services.courses.get_progress(
        session_driver.profile, session_driver.course
    )
    assert (progress.passed, progress.next_lesson.id) == ({"l0", "l1"}, "l2")
    assert (
        session_driver.services.courses.get_home_summary(
            session_driver.profile
        ).next_activity.lesson.id
        == "l2"
    )
