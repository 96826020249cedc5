"""Compares teachers on the same simulated learners."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from keenly_common.errors import UserError
from teacher.core.actions import Cue, Test
from teacher.core.arrays import FloatArray
from teacher.core.lesson import Lesson
from teacher.core.parallel import map_parallel
from teacher.core.student_model import StudentModel
from teacher.fitting.trials import IndexedTrial
from teacher.policy import Policy
from teacher.registry import TEACHER_REGISTRY
from teacher.simulation.episode import LearnerProtocol, run_episode
from teacher.simulation.lesson_generator import sample_pictures
from teacher.simulation.students.clone import LearnerClone
from teacher.simulation.students.student import DAY_SECONDS, sample_learner
from teacher.teacher import Teacher

EPISODE_COLUMNS = ("seconds", "passed", "knowledge", "next_day", "tests", "cues")
NO_CUES_SUFFIX = "-no-cues"
COMPARISON_TEACHERS = TEACHER_REGISTRY | {
    name + NO_CUES_SUFFIX: replace(
        TEACHER_REGISTRY[name], title=f"{TEACHER_REGISTRY[name].title}, no cues"
    )
    for name in ("keenly", "keenly-blind")
}


@dataclass(frozen=True)
class Comparison:
    """The settings of a comparison of `teachers`. Each simulated learner gets a generated lesson of
    `word_count` words.

    If `clone_histories` is not empty, each learner is a `LearnerClone` of one of its elements.
    Raises UserError for an unknown id in `teachers`.
    """

    teachers: Sequence[str] = tuple(COMPARISON_TEACHERS)
    learner_count: int = 100
    word_count: int = 10
    seed: int = 0
    model: StudentModel | None = None
    policy: Policy | None = None
    clone_histories: Sequence[list[IndexedTrial]] = ()

    def __post_init__(self) -> None:
        if unknown := [name for name in self.teachers if name not in COMPARISON_TEACHERS]:
            raise UserError(
                f"there is no teacher {unknown[0]!r}. There are: {', '.join(COMPARISON_TEACHERS)}"
            )


@dataclass(frozen=True)
class EpisodeResult:
    """The result of one simulated lesson. `uncertainty` has one row per step: the elapsed seconds
    and the entropy of the teacher's belief, in bits per word.
    """

    seconds: float
    passed: bool
    knowledge: float
    next_day_knowledge: float
    test_count: int
    cue_count: int
    uncertainty: FloatArray

    def to_dict(self) -> dict[str, float]:
        """Return the measures under their column names in students.csv."""
        values = (
            self.seconds,
            self.passed,
            self.knowledge,
            self.next_day_knowledge,
            self.test_count,
            self.cue_count,
        )
        return dict(zip(EPISODE_COLUMNS, values, strict=True))


def run_comparison(comparison: Comparison) -> Iterator[dict[str, EpisodeResult]]:
    """Yield, for each learner in `comparison`, the result under each teacher, keyed by its id."""
    histories: Sequence[list[IndexedTrial] | None] = (
        comparison.clone_histories if comparison.clone_histories else [None]
    )
    jobs = (
        (learner_index, histories[learner_index % len(histories)])
        for learner_index in range(comparison.learner_count)
    )
    return map_parallel(partial(_compare_on_learner, replace(comparison, clone_histories=())), jobs)


def _compare_on_learner(
    comparison: Comparison, job: tuple[int, list[IndexedTrial] | None]
) -> dict[str, EpisodeResult]:
    return {name: _evaluate_teacher(comparison, name, *job) for name in comparison.teachers}


def _evaluate_teacher(
    comparison: Comparison, name: str, learner_index: int, history: list[IndexedTrial] | None
) -> EpisodeResult:
    rng = np.random.default_rng([comparison.seed, learner_index])
    lesson = Lesson(
        sample_pictures(comparison.word_count, rng), min(0.9, 1 - 1 / comparison.word_count)
    )
    if name.endswith(NO_CUES_SUFFIX):
        lesson = lesson.copy_without_cues()
    seed, entry = int(rng.integers(2**31)), COMPARISON_TEACHERS[name]
    learner: LearnerProtocol = (
        LearnerClone(lesson, history, rng)
        if history
        else sample_learner(lesson, rng, comparison.model)
    )
    teacher = entry.build(lesson, seed, model=comparison.model, policy=comparison.policy)
    test_count = cue_count = 0
    uncertainty, passed = [], False
    for action, _, is_passing_step in run_episode(teacher, learner, entry.camera):
        test_count += isinstance(action, Test)
        cue_count += isinstance(action, Cue)
        passed = is_passing_step
        if isinstance(teacher, Teacher):
            uncertainty.append((learner.clock, teacher.belief.compute_entropy(is_typed=False)))
    now, later = (float(learner.compute_knowledge(later).mean()) for later in (0, DAY_SECONDS))
    return EpisodeResult(
        learner.clock, passed, now, later, test_count, cue_count, np.array(uncertainty)
    )
