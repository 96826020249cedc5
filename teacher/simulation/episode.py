"""Runs one teacher with one simulated learner until the learner passes a test or reaches the time
limit of `MAX_SECONDS_PER_WORD` per word.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from teacher.baselines import TeacherProtocol
from teacher.core.actions import Action, Outcome, Test
from teacher.core.arrays import FloatArray
from teacher.core.lesson import Lesson

MAX_SECONDS_PER_WORD = 180.0


class LearnerProtocol(Protocol):
    """The interface of a simulated learner. `clock` is the elapsed time in seconds."""

    lesson: Lesson
    clock: float

    def respond_to_action(self, action: Action) -> Outcome:
        """Perform `action`, advance `clock`, and return the outcome."""
        ...

    def compute_knowledge(self, delay_seconds: float = 0.0) -> FloatArray:
        """Return each word's probability of a correct answer after `delay_seconds`."""
        ...


def run_episode(
    teacher: TeacherProtocol, learner: LearnerProtocol, use_camera: bool = True
) -> Iterator[tuple[Action, Outcome, bool]]:
    """Yield (action, outcome, whether a test was passed) after `teacher` observes each step."""
    passed = False
    while not passed and learner.clock < MAX_SECONDS_PER_WORD * len(learner.lesson.words):
        action, outcome, passed = take_step(teacher, learner, use_camera)
        yield action, outcome, passed


def take_step(
    teacher: TeacherProtocol, learner: LearnerProtocol, use_camera: bool
) -> tuple[Action, Outcome, bool]:
    """Run one step and return (action, outcome, whether a test was passed).

    Unless `use_camera` is true, camera readings are removed from the outcome.
    """
    action = teacher.choose()
    outcome = learner.respond_to_action(action)
    if not use_camera:
        outcome = replace(outcome, engagement=None, seen=None)
    teacher.observe(action, outcome)
    return action, outcome, isinstance(action, Test) and learner.lesson.is_passing(outcome.answers)
