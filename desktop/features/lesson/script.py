"""The protocol of `keenly script`: one JSON line for each screen, and one JSON reply to it.

The keys and values are a fixed interface that external programs depend on.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from typing import Annotated, assert_never, cast

import msgspec

from desktop.common.clock import SimulatedClock
from desktop.session import Profile, Services, view_states
from desktop.session.choices import get_picture_concept
from desktop.session.protocols import Response
from desktop.session.runner import Runner
from desktop.storage.repositories.profiles import Goal, create_profile
from keenly_common.errors import UserError
from resources import Course
from teacher.core.exercise_spec import EXERCISE_SPECS

MAX_REPLY_SECONDS = 24 * 60 * 60


class Reply(msgspec.Struct):
    """One input line: the time spent on a screen and, for a question, an answer for each item."""

    seconds: Annotated[float, msgspec.Meta(ge=0, le=MAX_REPLY_SECONDS)]
    answers: list[str | None] | None = None


def create_script_clock(start_date: date | None) -> SimulatedClock:
    """Return a simulated clock set to local noon on `start_date`, or to now if it is None."""
    start = datetime.combine(start_date, time(12)) if start_date else datetime.now()
    return SimulatedClock(start.astimezone())


def start_script_session(
    services: Services,
    course_id: str,
    lesson_number: int | None,
    *,
    goal: str | None = None,
    seed: int | None = None,
    learner_name: str | None = None,
) -> Runner:
    """Start or resume a session for the demo learner `learner_name`, or a new one if it is None.

    `lesson_number` counts from 1, and None selects the next round of daily review. `goal` replaces
    the learner's goal. Raise UserError for an unknown course, lesson or goal, or if nothing is due.
    """
    course = services.courses.get_course(course_id)
    lesson_id = None if lesson_number is None else _get_lesson_id(course, lesson_number)
    if goal is not None and goal not in EXERCISE_SPECS:
        raise UserError(f"There is no goal {goal!r}. There are: {', '.join(EXERCISE_SPECS)}.")
    profile = _load_or_create_learner(services, learner_name)
    if goal:
        settings = replace(profile.settings, goal=cast(Goal, goal))
        profile = services.profiles.save_profile(replace(profile, settings=settings))
    return services.sessions.start_session(profile, course, lesson_id, can_speak=True, seed=seed)


def run_script(
    runner: Runner,
    clock: SimulatedClock,
    read_line: Callable[[], bytes],
    write_line: Callable[[str], object],
) -> None:
    """Pass each screen of `runner` to `write_line` as JSON and apply the reply from `read_line`,
    until the result screen. Each reply advances `clock` by its `seconds`.

    Raise UserError if a reply is invalid, or if `read_line` returns `b""` (end of input).
    """
    reply_number = 0
    while True:
        write_line(json.dumps(_serialize_screen(runner)))
        if isinstance(runner.screen, view_states.ResultState):
            return
        runner.record_paint()
        reply_number += 1
        if not (line := read_line()):
            raise UserError(f"The input ended before reply {reply_number}, and before the result.")
        is_question = isinstance(runner.screen, view_states.QuestionState)
        try:
            reply = msgspec.json.decode(line, type=Reply)
            response = _parse_response(runner, reply) if is_question else None
        except (msgspec.DecodeError, ValueError) as error:
            raise UserError(f"Reply {reply_number} is not valid: {error}") from None
        clock.advance(reply.seconds)
        if is_question:
            runner.submit_response(response)
        else:
            runner.advance_screen()


def _get_lesson_id(course: Course, lesson_number: int) -> str:
    if not 1 <= lesson_number <= len(course.lessons):
        lesson_range = f"{course.id} has lessons 1 to {len(course.lessons)}"
        raise UserError(f"There is no lesson {lesson_number}: {lesson_range}.")
    return course.lessons[lesson_number - 1].id


def _load_or_create_learner(services: Services, name: str | None) -> Profile:
    learner_id = None
    if name is not None:
        # Hash `name` with the prefix "keenly script", so that `learner_id` cannot equal the id of a
        # real learner.
        learner_id = hashlib.sha256(ascii(f"keenly script {name}").encode()).hexdigest()[:32]
        with suppress(UserError):
            return services.profiles.load_profile(learner_id)
    name, now = "Script" if name is None else name, services.clock.now()
    return create_profile(services.store, name, "🤖", "en", now, demo=True, learner_id=learner_id)


def _serialize_screen(runner: Runner) -> dict[str, object]:
    phase = "review" if runner.is_review else "practice"
    match screen := runner.screen:
        case view_states.TeachState():
            return {"screen": "teach", "phase": phase, "items": [_serialize_word(screen.word)]}
        case view_states.QuestionState() | view_states.FeedbackState():
            question = screen.question if isinstance(screen, view_states.FeedbackState) else screen
            item = _serialize_word(question.word)
            if question.spec.has_choices:
                item["options"] = _list_options(runner)
            if isinstance(screen, view_states.FeedbackState):
                item["correct"] = screen.is_correct
            return {
                "screen": "question" if question is screen else "feedback",
                "phase": "test" if question.question_count else phase,
                "exercise": question.exercise_type,
                "items": [item],
            }
        case view_states.CueState():
            return {"screen": "cue", "phase": phase, "cue": screen.kind}
        case view_states.TestStartState():
            return {"screen": "notice", "phase": "test", "notice": "test_start"}
        case view_states.FailedTestState():
            return {"screen": "notice", "phase": "test", "notice": "test_failed"}
        case view_states.ResultState():
            return {"screen": "result", "outcome": screen.outcome, "seconds": screen.seconds}
    assert_never(screen)


def _serialize_word(word: view_states.LessonWord) -> dict[str, object]:
    return {
        "word": word.entry.label,
        "meaning": word.entry.get_meaning(),
        "answer": word.entry.label,
    }


def _list_options(runner: Runner) -> list[str]:
    """Return the word label for each choice of the current question of `runner`."""
    question, snapshot = runner.question, runner.snapshot
    concepts = [
        value if question.is_test else get_picture_concept(snapshot, value, question.ask.word)
        for value in question.values
    ]
    return [snapshot.entries[concept].label for concept in concepts]


def _parse_response(runner: Runner, reply: Reply) -> Response:
    """Convert `reply` to a response to the current question. Raise ValueError if it is invalid."""
    if reply.answers is None or len(reply.answers) != 1:
        raise ValueError("`answers` must be a list of one answer for each item, and there is 1.")
    answer, question = reply.answers[0], runner.question
    if answer is None:
        return None
    if not question.spec.has_choices:
        if not answer.strip():
            raise ValueError('the answer is blank. Send null for "I don\'t know".')
        return answer
    options = _list_options(runner)
    if answer not in options:
        raise ValueError(f"{answer!r} is not among the options {options}.")
    # Homonyms can give two options the same text. If `answer` matches both, select the correct one.
    return (
        question.correct_index
        if answer == options[question.correct_index]
        else options.index(answer)
    )
