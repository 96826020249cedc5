"""Records the actions of a seeded lesson, using only the public interface of `Teacher`."""

import random

import numpy as np

from teacher import Ask, Cue, Lesson, Outcome, Teach, Teacher, Test

WORD_COUNT = 6
STEP_COUNT = 45


def record_actions(seed, **teacher_options):
    """Return the comma-separated actions that a `Teacher` with `seed` and `teacher_options` selects
    for a simulated student who answers 80% of questions correctly.
    """
    identity = np.eye(WORD_COUNT)
    pictures = np.vstack([identity, 0.7 * identity + 0.3 * np.roll(identity, 1, axis=1)])
    teacher = Teacher(Lesson(pictures), seed=seed, **teacher_options)
    rng, actions = random.Random(seed), []
    for _ in range(STEP_COUNT):
        answers = ()
        match action := teacher.choose():
            case Teach():
                actions.append(f"teach {action.word} {action.picture}")
            case Ask():
                actions.append(f"ask {action.word} {' '.join(map(str, action.pictures))}")
                ranked = sorted(action.pictures, key=lambda index: pictures[index, action.word])
                answers = (ranked[-1 if rng.random() < 0.8 else 0],)
            case Cue():
                actions.append(f"cue {action.kind}")
            case Test():
                actions.append("test")
                break
        engagement = rng.random() if seed % 2 else None
        teacher.observe(action, Outcome(2 + 3 * rng.random(), answers, engagement))
    return ", ".join(actions)
