"""Queries for the results of listening exercises.

`sittings.goal` is the requested exercise type. Without audio, a listening question falls back to
text, so only each event's `form` records what was presented.
"""

from desktop.storage.repositories.profiles import Goal
from desktop.storage.store import Store

# `TESTED_GOAL` is an SQL expression for the exercise type that a row of `sittings` tested. It is
# "recognise" instead of "hear" if a question of the latest test was presented as text or, in a
# session without a test, if a practice question was. A test's questions share one `step`.
TESTED_GOAL = """CASE WHEN sittings.goal = 'hear' AND coalesce(
    (SELECT max(form <> 'hear') FROM events AS question
        WHERE question.sitting = sittings.id AND question.kind = 'test'
        GROUP BY question.step ORDER BY question.step DESC LIMIT 1),
    (SELECT max(detail LIKE '%in_place_of%') FROM events AS question
        WHERE question.sitting = sittings.id AND question.kind = 'ask')
) THEN 'recognise' ELSE sittings.goal END"""


def get_tested_goal(store: Store, session_id: str) -> Goal:
    """Return the exercise type that session `session_id` tested, after any fallback to text."""
    goal: Goal = store.fetch_value(
        f"SELECT {TESTED_GOAL} FROM sittings WHERE id = ?", (session_id,)
    )
    return goal


def get_lessons_passed_by_listening(
    store: Store, learner_id: str, course_id: str
) -> frozenset[str]:
    """Return the lessons of `course_id` that `learner_id` passed in a listening-only test."""
    rows = store.fetch_rows(
        "SELECT lesson FROM sittings WHERE learner = ? AND course = ? AND kind = 'lesson' "
        f"AND outcome = 'passed' AND {TESTED_GOAL} = 'hear'",
        (learner_id, course_id),
    )
    return frozenset(lesson_id for (lesson_id,) in rows)


def get_heard_labels(store: Store, learner_id: str, course_id: str) -> frozenset[str]:
    """Return the labels in `course_id` that `learner_id` answered correctly in listening tests."""
    rows = store.fetch_rows(
        "SELECT DISTINCT words.text FROM sittings JOIN events ON events.sitting = sittings.id "
        "JOIN words ON words.snapshot = sittings.snapshot AND position = events.word "
        "WHERE learner = ? AND course = ? AND events.kind = 'test' AND form = 'hear' AND correct",
        (learner_id, course_id),
    )
    return frozenset(label for (label,) in rows)
