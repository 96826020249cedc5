"""Measures the true and false positive rates of detecting a context-dependent cue effect.

python -m benchmarks.cues [LEARNERS]

Simulated learners with frequent lapses and an informative camera take five lessons each. With
CONTEXTUAL_EFFECTS, a chime restores attention from closed eyes but not from looking away. With
UNIFORM_EFFECTS, it succeeds with probability 0.5 in both.
"""

import sys
from functools import partial

import numpy as np

from teacher import Lesson, StudentModel, Teacher
from teacher.belief.cues import CuePair
from teacher.core.parallel import map_parallel
from teacher.simulation import sample_learner
from teacher.simulation.episode import run_episode
from teacher.simulation.lesson_generator import sample_pictures
from teacher.simulation.students.student import AttentionModel, CameraModel

LESSON_COUNT, WORD_COUNT = 5, 12
CONTEXTUAL_EFFECTS = [[0.05, 0.3, 0.6], [0.9, 0.3, 0.6]]
UNIFORM_EFFECTS = [[0.5, 0.3, 0.6], [0.5, 0.3, 0.6]]


def find_splits(effects: list[list[float]], seed: int) -> list[CuePair]:
    """Return the context-specific cue estimates for a learner with the true cue `effects`."""
    rng = np.random.default_rng(seed)
    attention, camera = AttentionModel(StudentModel(), rng), CameraModel(rng)
    while attention.lapse < 0.08 or attention.recovery > 0.2 or not camera.is_informative:
        attention, camera = AttentionModel(StudentModel(), rng), CameraModel(rng)
    learner_state = None
    for lesson_index in range(LESSON_COUNT):
        lesson = Lesson(sample_pictures(WORD_COUNT, rng))
        learner = sample_learner(lesson, np.random.default_rng(seed))
        learner.rng = learner.learning_model.rng = rng
        learner.attention, learner.camera = attention, camera
        attention.level, attention.cue_effects = 0, np.array(effects)
        teacher = Teacher(lesson, seed + lesson_index, student=learner_state)
        for _ in run_episode(teacher, learner):
            pass
        learner_state = teacher.student()
    return [pair for pair in teacher.cue_pairs() if pair.context != "any"]


def has_expected_split(pairs: list[CuePair]) -> bool:
    """Return whether `pairs` estimates a larger chime effect for closed eyes than for looking away.
    The simulation has only those two contexts, so "not looking_away" means "eyes_closed".
    """
    values = {pair.context: pair.value for pair in pairs if pair.cue == "chime"}
    return values.get("eyes_closed", 0) > values.get("not eyes_closed", 1) or (
        values.get("not looking_away", 0) > values.get("looking_away", 1)
    )


def main() -> None:
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 100)
    true_positives = sum(
        map(has_expected_split, map_parallel(partial(find_splits, CONTEXTUAL_EFFECTS), seeds))
    )
    false_positives = sum(map(bool, map_parallel(partial(find_splits, UNIFORM_EFFECTS), seeds)))
    print(f"True positives after {LESSON_COUNT} lessons: {true_positives} of {len(seeds)}.")
    print(f"False positives: {false_positives} of {len(seeds)}.")


if __name__ == "__main__":
    main()
