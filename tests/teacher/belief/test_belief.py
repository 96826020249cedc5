from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from teacher import Ask, Lesson, Outcome, StudentModel, Teach, Teacher, Test
from teacher.belief import attention

PICTURES = np.array([[0.7, 0.3, 0], [0.6, 0, 0.4], [0, 1, 0], [0, 0.2, 0.8], [0, 0, 1]])
CORE_MODEL = replace(
    StudentModel().bayesian_core(), student_spread=0, word_spread=0, moment_spread=0, lapse=0.08
)
TOLERANCE, MEAN_TOLERANCE = 0.07, 0.05
"""Per seed, and for the mean over seeds, in which only the factorisation error remains."""
SCRIPTS = [
    [
        (Teach(0, 0), None, 0.9),
        (Teach(1, 2), None, 0.1),
        (Ask(0, (1, 2)), 1, None),
        (Teach(2, 3), None, 0.85),
        (Ask(1, (2, 4)), 4, 0.2),
        (Teach(0, 1), None, 0.8),
    ],
    [
        (Teach(0, 0), None, None),
        (Teach(0, 1), None, None),
        (Teach(1, 2), None, None),
        (Ask(0, (0, 4)), 4, None),
        (Ask(1, (2, 1), feedback=False), 2, None),
        (Teach(2, 4), None, None),
    ],
]


def compute_exact_posterior(script):
    """Return the exact posterior of knowledge and attention after the steps in `script`, computed
    by enumerating every sequence of hidden states.
    """
    transitions = np.array(
        [
            attention.build_transition_matrix(
                lapse * CORE_MODEL.lapse, recovery * CORE_MODEL.recovery
            )
            for lapse, recovery in attention.ATTENTION_DYNAMICS
        ]
    )
    total, knowledge, attending = 0, 0, 0
    for path in product(range(3), repeat=len(script)):
        probability = (attention.INITIAL_LEVELS @ transitions)[:, path[0]]
        probability = (probability * transitions[:, path[:-1], path[1:]].prod(axis=1)).mean()
        cameras, meanings = attention.CAMERA_PRIOR, np.full((3, 3), 1 / 3)
        for level, (action, answer, engagement) in zip(path, script, strict=True):
            if engagement is not None:
                density = np.exp(
                    attention.CAMERA_COEFFICIENTS[:, level]
                    @ (np.log(engagement), np.log(1 - engagement), 1)
                )
                cameras = cameras * (density + attention.OUTLIER_PROBABILITY * (1 - density))
            if isinstance(action, Ask):
                matching = PICTURES[list(action.pictures)] @ meanings[action.word]
                slip = CORE_MODEL.slip + attention.INATTENTIVE_SLIP[level]
                probability *= (1 - slip) * matching[
                    action.pictures.index(answer)
                ] / matching.sum() + (slip / 2)
            if getattr(action, "feedback", True):
                picture = action.picture if isinstance(action, Teach) else action.pictures[0]
                strength = 1 - np.exp(-CORE_MODEL.rate * attention.ATTENTION_GAIN[level])
                meanings[action.word] *= (PICTURES[picture] + CORE_MODEL.floor) ** strength
                meanings[action.word] /= meanings[action.word].sum()
        probability *= cameras.sum()
        total += probability
        knowledge = knowledge + probability * meanings.diagonal()
        attending += probability * (path[-1] == 0)
    return knowledge / total, attending / total


@pytest.mark.parametrize("script", SCRIPTS)
def test_filter_matches_exact_enumeration(script):
    knowledge, attending = compute_exact_posterior(script)
    errors = []
    for seed in range(10):
        teacher = Teacher(Lesson(PICTURES), seed, model=CORE_MODEL)
        for action, answer, engagement in script:
            teacher.observe(action, Outcome(3, () if answer is None else (answer,), engagement))
        summary = teacher.summary()
        errors.append([*(summary.knowledge - knowledge), summary.attention - attending])
    assert np.abs(errors).max() < TOLERANCE
    assert np.abs(np.mean(errors, axis=0)).max() < MEAN_TOLERANCE


def create_teacher_after(steps, **options):
    teacher = Teacher(Lesson(np.eye(10)), **options)
    for action, outcome in steps:
        teacher.observe(action, outcome)
    return teacher


def create_teach_steps(words, engagement=None):
    return [(Teach(word, word), Outcome(4, engagement=engagement)) for word in words]


def create_question_step(word, is_correct, seconds=3.0):
    pictures = tuple((word + n) % 10 for n in range(4))
    return Ask(word, pictures), Outcome(seconds, (pictures[not is_correct],))


def test_missing_reading_leaves_posterior_unchanged():
    attention_filter = create_teacher_after(
        create_teach_steps(range(4), 0.9) + create_teach_steps([5], 0.2)
    ).belief.attention
    levels = attention_filter.levels.copy()
    camera = attention_filter.get_camera_posterior()
    cues = attention_filter.cues.get_posterior()
    attention_filter.observe_reading(None)
    assert np.array_equal(attention_filter.levels, levels)
    assert np.array_equal(attention_filter.get_camera_posterior(), camera)
    assert np.array_equal(attention_filter.cues.get_posterior(), cues)
    without_camera = create_teacher_after(create_teach_steps(range(10)))
    assert without_camera.belief.attention.get_camera_posterior() == pytest.approx(
        attention.CAMERA_PRIOR
    )


def test_low_engagement_reduces_estimated_learning():
    attentive, away = (
        create_teacher_after(
            create_teach_steps(range(8), 0.85) + create_teach_steps([8, 9], engagement)
        )
        for engagement in (0.85, 0.1)
    )
    assert away.summary().attention < 0.2 < 0.9 < attentive.summary().attention
    assert away.summary().knowledge[9] < 0.7 * attentive.summary().knowledge[9]


def test_constantly_low_readings_are_attributed_to_camera_bias():
    rng = np.random.default_rng(0)
    steps = create_teach_steps(range(10)) + [
        create_question_step(word % 10, is_correct=True) for word in range(30)
    ]
    steps = [(action, replace(outcome, engagement=rng.beta(3, 9))) for action, outcome in steps]
    assert create_teacher_after(steps).summary().attention > 0.75


def test_slow_correct_answer_implies_less_knowledge_than_fast_one():
    start = create_teach_steps(range(10)) + [
        create_question_step(word, is_correct=True) for word in range(9)
    ]
    quick, slow = (
        create_teacher_after([*start, create_question_step(9, True, seconds)])
        for seconds in (2.0, 5.5)
    )
    assert quick.summary().knowledge[9] > slow.summary().knowledge[9] + 0.02


def test_knowledge_decays_except_in_bayesian_core_model():
    steps = create_teach_steps([0, 1, 0, 1, 0])
    away = [*steps, (Teach(1, 1), Outcome(4, gap_seconds=3600))]
    assert (
        create_teacher_after(away).summary().knowledge[0]
        < create_teacher_after(steps).summary().knowledge[0] - 0.05
    )
    core = StudentModel().bayesian_core()
    assert create_teacher_after(away, model=core).summary().knowledge[0] == pytest.approx(
        create_teacher_after(steps, model=core).summary().knowledge[0]
    )


def test_test_outcome_lowers_knowledge_of_missed_words():
    answers = (0, 1, 2, 3, 4, 5, 6, 7, 0, 0)
    knowledge = (
        create_teacher_after(
            [*create_teach_steps([*range(10)] * 2), (Test(), Outcome(40, answers))]
        )
        .summary()
        .knowledge
    )
    assert max(knowledge[8:]) + 0.2 < min(knowledge[:8])


@pytest.mark.parametrize("is_correct", [True, False])
def test_exported_learner_state_affects_next_lesson(is_correct):
    learner_state = create_teacher_after(
        create_teach_steps(range(10))
        + [create_question_step(n % 10, is_correct) for n in range(20)]
    ).student()
    returning, new = (
        create_teacher_after(create_teach_steps([0]), student=state).summary()
        for state in (learner_state, None)
    )
    assert (returning.knowledge[0] - new.knowledge[0]) * (1 if is_correct else -1) > 0.04
