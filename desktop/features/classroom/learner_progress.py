"""A learner's status on one lesson and on each of its words, computed from answers only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.result_sources import GradedAnswer, SessionSummary
from desktop.storage.repositories.profiles import Profile
from teacher.core.exercise_spec import DEFAULT_EXERCISE_TYPE
from teacher.core.guessing import find_above_chance, is_total_above_chance

RECENT_ANSWER_COUNT = 3
MIN_FAILED_TESTS = 3
MIN_FORGOTTEN_FRACTION = 0.3


class WordStatus(StrEnum):
    """A learner's status on one word."""

    NOT_MET = auto()
    LEARNING = auto()
    STRUGGLING = auto()
    KNOWN = auto()


class AlertReason(StrEnum):
    """The reason that the gradebook marks a learner as needing help.

    `GUESSING`, `ONE_KEY` and `OFF_COURSE` correspond to the flags of `teacher.strategy`.
    """

    GUESSING = auto()
    ONE_KEY = auto()
    OFF_COURSE = auto()
    OUT_OF_TIME = auto()
    FAILING_TESTS = auto()
    FORGETTING = auto()


@dataclass(frozen=True)
class LearnerProgress:
    """One gradebook row. `passed_in_writing` marks a listening lesson passed without sound."""

    profile: Profile
    word_statuses: tuple[WordStatus, ...]
    has_started: bool
    passed: bool
    seconds: float
    alerts: tuple[AlertReason, ...]
    passed_in_writing: bool = False


def compute_progress(
    profile: Profile,
    summaries: Sequence[SessionSummary],
    words: Sequence[str],
    assignment: Assignment | None,
) -> LearnerProgress:
    """Compute the progress of `profile` on `words`, under `assignment` if there is one.

    `summaries` are the lesson's sessions and its course's reviews, in chronological order.
    """
    introduced_words = frozenset().union(*(summary.introduced_words for summary in summaries))
    answers: dict[str, list[GradedAnswer]] = {word: [] for word in words}
    above_chance: dict[str, bool] = {}
    for answer, is_above_chance in _flag_above_chance(summaries):
        if answer.word in answers:
            answers[answer.word].append(answer)
            above_chance[answer.word] = is_above_chance
    goal = assignment.lesson_selection.goal if assignment else DEFAULT_EXERCISE_TYPE
    word_statuses = tuple(
        _classify_word(answers[word], goal, above_chance.get(word, False))
        if word in introduced_words
        else WordStatus.NOT_MET
        for word in words
    )
    lessons = [
        summary
        for summary in summaries
        if summary.session.kind == "lesson"
        and (not assignment or assignment.includes_session(summary.session))
    ]
    passed = any(
        assignment.is_satisfied_by(summary.session)
        if assignment
        else summary.session.outcome == "passed"
        for summary in lessons
    )
    if passed:
        is_forgetting = word_statuses.count(WordStatus.STRUGGLING) >= max(
            2, MIN_FORGOTTEN_FRACTION * len(words)
        )
        alerts = [AlertReason.FORGETTING] if is_forgetting else []
    else:
        alerts = _find_alerts(lessons[-1], len(words)) if lessons else []
    seconds = sum(summary.seconds for summary in lessons)
    in_writing = not passed and any(
        assignment and assignment.is_satisfied_in_writing_by(summary.session) for summary in lessons
    )
    return LearnerProgress(
        profile, word_statuses, bool(lessons), passed, seconds, tuple(alerts), in_writing
    )


def _flag_above_chance(summaries: Sequence[SessionSummary]) -> Iterator[tuple[GradedAnswer, bool]]:
    """Yield each answer in `summaries`, with whether it is in a run of answers that is
    significantly more accurate than random guessing.

    A short lesson has too few answers for the sequential test in `find_above_chance`, so the test
    answers of a passed session are also flagged if `is_total_above_chance` holds for that session.
    """
    run_flags = iter(
        find_above_chance([answer.score for summary in summaries for answer in summary.answers])
    )
    for summary in summaries:
        is_pass_above_chance = summary.session.outcome == "passed" and is_total_above_chance(
            [answer.score for answer in summary.answers]
        )
        for answer in summary.answers:
            yield answer, next(run_flags) or (is_pass_above_chance and answer.in_test)


def _classify_word(answers: Sequence[GradedAnswer], goal: str, is_above_chance: bool) -> WordStatus:
    """Return a word's status from its `answers`, given the required exercise type `goal`.

    `KNOWN` requires that the last two answers are correct, or that the last is a correct test
    answer, because one practice answer may come from short-term memory. It also requires evidence
    against guessing, from `is_above_chance` or from `find_above_chance` on `answers`.
    """
    outcomes = [answer.correct for answer in answers[-RECENT_ANSWER_COUNT:]]
    if not outcomes:
        return WordStatus.LEARNING
    if not outcomes[-1]:
        is_struggling = answers[-1].in_test or outcomes.count(False) > 1
        return WordStatus.STRUGGLING if is_struggling else WordStatus.LEARNING
    has_goal_answer = goal == DEFAULT_EXERCISE_TYPE or any(
        answer.correct and answer.exercise_type == goal for answer in answers
    )
    is_confirmed = answers[-1].in_test or outcomes[-2:] == [True, True]
    is_known = (
        has_goal_answer
        and is_confirmed
        and (is_above_chance or find_above_chance([answer.score for answer in answers])[-1])
    )
    return WordStatus.KNOWN if is_known else WordStatus.LEARNING


def _find_alerts(last_summary: SessionSummary, word_count: int) -> list[AlertReason]:
    if last_summary.session.outcome == "passed":
        return []
    alerts = [AlertReason(flag) for flag in last_summary.flags]
    if last_summary.session.outcome == "time_up":
        alerts.append(AlertReason.OUT_OF_TIME)
    if sum(answer.in_test for answer in last_summary.answers) >= MIN_FAILED_TESTS * word_count:
        alerts.append(AlertReason.FAILING_TESTS)
    return alerts
