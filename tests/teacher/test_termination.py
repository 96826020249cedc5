"""Every lesson reaches its test within a bounded number of steps."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pytest

from teacher import NO_ANSWER, Ask, Lesson, Outcome, Policy, Teach, Teacher, Test
from teacher.core.actions import FORMS
from teacher.policy import load_default_policy
from teacher.policy.features import WORD_FEATURES
from teacher.simulation.lesson_generator import sample_pictures

MAX_STEPS_PER_WORD = 14
"""`MAX_STEPS_PER_WORD` bounds the presentations and questions per word before the first test of a
learner who makes no errors. Cues are not counted."""
EXERCISE_TYPE_SETS = [None, *(forms for size in range(4) for forms in combinations(FORMS, size))]
PREFERENCES = [
    {},
    {"questions": -1},
    {"typing": -1},
    {"questions": -1, "typing": -1, "listening": -1, "difficulty": -1, "variety": -1},
    {"questions": 1, "typing": 1, "listening": 1, "difficulty": 1, "cues": 1},
]


@dataclass(frozen=True)
class Pace:
    choice_seconds: float
    typing_seconds: float


PACES = [Pace(0.6, 1.5), Pace(1.5, 4), Pace(1.5, 8), Pace(5, 8), Pace(4, 30)]


def run_until_test(teacher, pace, rng, engagement=None, miss_count=0):
    """Return the actions that `teacher` selects before its first test. The simulated learner
    answers the first `miss_count` questions incorrectly and the rest correctly.
    """
    lesson, actions = teacher.lesson, []
    while not isinstance(action := teacher.choose(), Test):
        actions.append(action)
        assert len(actions) < 100 * len(lesson.words), "no test"
        is_typed = isinstance(action, Ask) and action.form == "spell"
        seconds = (pace.typing_seconds if is_typed else pace.choice_seconds) * rng.lognormal(
            0, 0.15
        )
        if isinstance(action, Ask):
            correct_picture = lesson.find_correct_picture(action.word, action.pictures)
            answer, miss_count = NO_ANSWER if miss_count > 0 else correct_picture, miss_count - 1
            teacher.observe(action, Outcome(seconds + 1, (answer,), engagement, seconds))
        else:
            teacher.observe(action, Outcome(seconds + 1, (), engagement))
    return actions


def count_steps(actions):
    return sum(isinstance(action, Teach | Ask) for action in actions)


def sample_lesson(rng, word_count, **options):
    pictures = sample_pictures(max(word_count, 2), rng)
    return Lesson(pictures, rng.choice([0.5, 0.8, 0.9, 1]), words=range(word_count), **options)


@pytest.mark.parametrize(
    ("seed", "case"), list(enumerate(product(FORMS, EXERCISE_TYPE_SETS))), ids=str
)
def test_error_free_learner_is_tested_within_step_bound(seed, case):
    rng, (goal, forms) = np.random.default_rng(seed), case
    for word_count, pace_index, preference_index, engagement in zip(
        (1, 2, 3, 6, int(rng.integers(8, 21))),
        rng.permutation(5),
        rng.permutation(5),
        rng.permutation([None, None, 0.9, 0.9, 0.1]),
        strict=True,
    ):
        teacher = Teacher(sample_lesson(rng, word_count, goal=goal, forms=forms), seed)
        teacher.prefer(PREFERENCES[preference_index])
        actions = run_until_test(teacher, PACES[pace_index], rng, engagement)
        assert count_steps(actions) <= MAX_STEPS_PER_WORD * word_count


@pytest.mark.parametrize("goal", FORMS)
def test_step_bound_holds_for_policy_that_avoids_tests_and_pending_words(goal):
    policy, rng = Policy.from_dict(load_default_policy().to_dict()), np.random.default_rng(0)
    policy.words.linear_weights[WORD_FEATURES.index("awaited")] = -100
    policy.test.bias[:] = -100
    teacher = Teacher(sample_lesson(rng, 6, goal=goal), policy=policy)
    assert count_steps(run_until_test(teacher, PACES[1], rng)) <= MAX_STEPS_PER_WORD * 6


@pytest.mark.parametrize("goal", FORMS)
def test_step_bound_holds_after_early_errors(goal):
    rng = np.random.default_rng(1)
    teacher = Teacher(sample_lesson(rng, 6, goal=goal))
    actions = run_until_test(teacher, PACES[2], rng, miss_count=12)
    assert count_steps(actions) <= MAX_STEPS_PER_WORD * 6


def test_lesson_without_questions_retests_after_failure():
    teacher = Teacher(Lesson(np.eye(4), forms=()))
    teacher.observe(Test(), Outcome(12, (NO_ANSWER,) * 4))
    actions = run_until_test(teacher, PACES[1], np.random.default_rng(0))
    assert count_steps(actions) <= MAX_STEPS_PER_WORD * 4


@pytest.mark.parametrize("preferences", PREFERENCES)
def test_most_questions_of_a_spelling_lesson_are_typed(preferences):
    rng = np.random.default_rng(0)
    teacher = Teacher(Lesson(sample_pictures(10, rng), goal="spell"))
    teacher.prefer(preferences)
    actions = run_until_test(teacher, PACES[2], rng, miss_count=15)
    type_counts = Counter(action.form for action in actions if isinstance(action, Ask))
    assert type_counts["spell"] > type_counts.total() / 2
