"""A learner's progress statistics, due reviews and next activity."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from desktop.review import cards
from desktop.review.streak import count_streak
from desktop.storage.repositories import events, listening, reviews, sessions
from desktop.storage.repositories.profiles import Profile
from desktop.storage.repositories.reviews import Card
from desktop.storage.store import Store
from resources import Course, CourseLesson
from resources.library import StoredCourse

CoursesById = Mapping[str, Course]

DAYS_PER_WEEK = 7


@dataclass(frozen=True)
class CourseProgress:
    """A learner's progress in `course`. `passed` and `started` are disjoint sets of lesson ids.

    If the learner's goal is "hear", `passed_in_writing` is the subset of `passed` that was not
    passed in a listening test. Otherwise it is empty.
    """

    course: Course
    passed: frozenset[str]
    started: frozenset[str]
    words_known: int
    due_count: int
    next_lesson: CourseLesson | None
    passed_in_writing: frozenset[str]

    @property
    def has_started(self) -> bool:
        return bool(self.passed or self.started or self.words_known)


@dataclass(frozen=True)
class NextActivity:
    """The activity that the home page offers next. `lesson` is None for a review."""

    kind: Literal["resume", "review", "lesson"]
    course: Course
    lesson: CourseLesson | None


@dataclass(frozen=True)
class HomeSummary:
    """The home page statistics.

    `daily_seconds` is the practice time on each of the last 7 days. `upcoming` is the number of
    reviews on each of the next 7 days. `streak` is the result of `count_streak`.
    """

    due_count: int
    due_courses: tuple[Course, ...]
    next_activity: NextActivity | None
    words_known: int
    seconds: float
    streak: int
    daily_seconds: tuple[tuple[date, float], ...]
    upcoming: tuple[tuple[date, int], ...]


def list_due_words(
    store: Store, profile: Profile, courses: CoursesById, today: date
) -> list[tuple[str, str]]:
    """Return (course id, entry id) for the remaining reviews of `profile` on `today`.

    The daily review limit applies to the total across all `courses`.
    """
    remaining_count = profile.settings.daily_reviews - reviews.count_daily_reviews(
        store, profile.id, today
    )
    due_words: list[tuple[str, str]] = []
    offset = 0
    while len(due_words) < remaining_count:
        batch = cards.list_due_cards(
            store, profile.id, today, offset=offset, limit=remaining_count + offset
        )
        if not batch:
            break
        offset += len(batch)
        # Skip cards whose word is no longer in its course. Such cards stay in the store, in case
        # the word is added again.
        existing = {
            (course_id, entry.id)
            for course_id in courses.keys() & {course for course, _ in batch}
            for entry in courses[course_id].get_entries(
                [word for course, word in batch if course == course_id]
            )
        }
        due_words += [card for card in batch if card in existing]
    return due_words[: max(remaining_count, 0)]


def predict_known_words(
    store: Store, profile: Profile, course: Course, today: date
) -> dict[str, float]:
    """Map the entry id of each word of `course` that `profile` is predicted to know on `today` to
    its recall probability.
    """
    return _select_known_words(_load_current_cards(store, profile, course, today), today)


def _load_current_cards(store: Store, profile: Profile, course: Course, today: date) -> list[Card]:
    """Load the cards of the words that are still in `course`."""
    stored = cards.load_cards(store, profile.id, course.id, today)
    existing = course.select_existing_ids(card.word for card in stored) if stored else set()
    return [card for card in stored if card.word in existing]


def _select_known_words(course_cards: list[Card], today: date) -> dict[str, float]:
    """Return the N words of `course_cards` with the highest recall probability on `today`, with
    their probabilities.

    N is the rounded sum of the recall probabilities, which declines gradually, whereas a fixed
    threshold would exclude all words of a lesson on the same day. A word whose last answer was
    incorrect is excluded.
    """
    if not course_cards:
        return {}
    # FSRS is slow to import, and a new learner's home page does not need it.
    from desktop.review.scheduler import predict_recall

    probabilities = {card.word: predict_recall(card, today) for card in course_cards if card.known}
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    return {word: probabilities[word] for word in ranked[: round(sum(probabilities.values()))]}


def compute_course_progress(
    store: Store, profile: Profile, course: Course, courses: CoursesById, today: date
) -> CourseProgress:
    """Return the progress of `profile` in `course` on `today`.

    The daily review limit applies to the total across all `courses`.
    """
    started_lessons = _load_started_lessons(store, profile, course)
    passed = frozenset(lesson for lesson, was_passed in started_lessons.items() if was_passed)
    due_counts = Counter(
        course_id for course_id, _ in list_due_words(store, profile, courses, today)
    )
    passed_in_writing: frozenset[str] = frozenset()
    if passed and profile.settings.goal == "hear":
        passed_by_ear = listening.get_lessons_passed_by_listening(store, profile.id, course.id)
        passed_in_writing = passed - passed_by_ear
    return CourseProgress(
        course,
        passed,
        started=frozenset(started_lessons) - passed,
        words_known=len(predict_known_words(store, profile, course, today)),
        due_count=due_counts[course.id],
        next_lesson=_select_next_lesson(store, profile, course, started_lessons),
        passed_in_writing=passed_in_writing,
    )


def compute_home_summary(
    store: Store, profile: Profile, courses: CoursesById, today: date
) -> HomeSummary:
    """Return the statistics of `profile` across `courses` on `today`."""
    due_words = list_due_words(store, profile, courses, today)
    seconds_by_day = events.get_seconds_by_day(store, profile.id)
    cards_by_course = [
        _load_current_cards(store, profile, course, today) for course in courses.values()
    ]
    all_cards = [card for course_cards in cards_by_course for card in course_cards]
    past_days = [today - timedelta(days) for days in reversed(range(DAYS_PER_WEEK))]
    return HomeSummary(
        due_count=len(due_words),
        due_courses=tuple(courses[course_id] for course_id in dict(due_words)),
        next_activity=_select_next_activity(store, profile, courses, due_words, today),
        words_known=sum(
            len(_select_known_words(course_cards, today)) for course_cards in cards_by_course
        ),
        seconds=sum(seconds_by_day.values()),
        streak=count_streak(store, profile.id, seconds_by_day, all_cards, today),
        daily_seconds=tuple((day, seconds_by_day.get(day, 0.0)) for day in past_days),
        upcoming=_forecast_reviews(all_cards, profile, today, len(due_words)),
    )


def _forecast_reviews(
    all_cards: list[Card], profile: Profile, today: date, due_today_count: int
) -> tuple[tuple[date, int], ...]:
    """Return (date, review count) for each of the 7 days after `today`.

    Reviews that exceed the daily limit of `profile` are deferred to the following day.
    """
    counts = Counter(date.fromisoformat(card.due) for card in all_cards)
    backlog_count = (
        sum(word_count for day, word_count in counts.items() if day <= today) - due_today_count
    )
    upcoming = []
    for day in (today + timedelta(days + 1) for days in range(DAYS_PER_WEEK)):
        backlog_count += counts.get(day, 0)
        upcoming.append((day, min(backlog_count, profile.settings.daily_reviews)))
        backlog_count -= upcoming[-1][1]
    return tuple(upcoming)


def _select_next_activity(
    store: Store,
    profile: Profile,
    courses: CoursesById,
    due_words: list[tuple[str, str]],
    today: date,
) -> NextActivity | None:
    last_session = sessions.find_latest_session(store, profile.id)
    course = courses.get(last_session.course) if last_session else None
    if last_session and course and last_session.outcome is None:
        if last_session.kind == "review" and last_session.day == today.isoformat():
            return NextActivity("resume", course, None)
        if lesson := next(
            (candidate for candidate in course.lessons if candidate.id == last_session.lesson), None
        ):
            return NextActivity("resume", course, lesson)
    if due_words:
        return NextActivity("review", courses[due_words[0][0]], None)
    last_session = sessions.find_latest_session(store, profile.id, kind="lesson") or last_session
    course = courses.get(last_session.course) if last_session else None
    if not course:
        return None
    lesson = _select_next_lesson(
        store, profile, course, _load_started_lessons(store, profile, course)
    )
    return NextActivity("lesson", course, lesson) if lesson else None


def _load_started_lessons(store: Store, profile: Profile, course: Course) -> dict[str, bool]:
    """Map the id of each lesson of `course` that `profile` has started to whether it is passed.

    In an imported course, a lesson also counts as passed if all its words have review cards.
    """
    started_lessons = sessions.get_started_lessons(store, profile.id, course.id)
    if isinstance(course, StoredCourse) and (
        words := reviews.get_words_in_review(store, profile.id, course.id)
    ):
        started_lessons |= dict.fromkeys(course.find_covered_lessons(words), True)
    return started_lessons


def _select_next_lesson(
    store: Store, profile: Profile, course: Course, started_lessons: Mapping[str, bool]
) -> CourseLesson | None:
    """Return the first unpassed lesson of `course`, or None if all are passed.

    The search starts at the lesson that `profile` studied most recently, and wraps around.
    """
    last_session = sessions.find_latest_session(store, profile.id, course=course.id, kind="lesson")
    has_reached_last, first_unpassed = last_session is None, None
    for lesson in course.lessons:
        has_reached_last = has_reached_last or (
            last_session is not None and lesson.id == last_session.lesson
        )
        if not started_lessons.get(lesson.id):
            if has_reached_last:
                return lesson
            first_unpassed = first_unpassed or lesson
    return first_unpassed
