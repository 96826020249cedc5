"""Simulates how each teaching preference changes the duration of a lesson and the fraction of steps
of the preferred type.

Usage: `python -m benchmarks.preference_costs [LEARNERS]`. Each weight in `PREFERENCE_SETTINGS` is
+1 or -1, and every setting uses the same random seeds as the baseline without preferences.
"""

import sys
from collections.abc import Mapping

import numpy as np
from joblib import Parallel, delayed

from teacher import Ask, Cue, Form, Lesson, Teach, Teacher
from teacher.core.arrays import FloatArray
from teacher.preferences import PREFERENCE_FEATURES
from teacher.simulation import sample_learner
from teacher.simulation.episode import run_episode
from teacher.simulation.lesson_generator import sample_pictures

WORD_COUNT = 10
MAX_TIME_INCREASE = 0.25
GOALS: tuple[Form, ...] = ("recognise", "recognise", "spell", "hear")
PREFERENCE_SETTINGS: dict[str, Mapping[str, float]] = {
    **{f"{name} {sign:+}": {name: sign} for name in PREFERENCE_FEATURES for sign in (1, -1)},
    "all +1": dict.fromkeys(PREFERENCE_FEATURES, 1),
    "all -1": dict.fromkeys(PREFERENCE_FEATURES, -1),
    "idle": {"questions": -1, "difficulty": -1, "variety": -1, "cues": 1, "listening": 1},
    "laborious": {"questions": 1, "typing": 1, "difficulty": -1, "variety": -1, "cues": 1},
}


def simulate_lesson(weights: Mapping[str, float], seed: int) -> list[float]:
    """Simulate one lesson with the preference `weights`. Return its duration in seconds, followed
    by the fraction of steps that have each feature in `PREFERENCE_FEATURES`.
    """
    rng = np.random.default_rng(seed)
    lesson = Lesson(sample_pictures(WORD_COUNT, rng), goal=GOALS[seed % len(GOALS)])
    learner, teacher = sample_learner(lesson, rng), Teacher(lesson, seed)
    teacher.prefer(weights)
    actions = [action for action, _, _ in run_episode(teacher, learner)]
    asks = [action for action in actions if isinstance(action, Ask)]
    words = [action.word for action in actions if isinstance(action, Teach | Ask)]
    counts = {
        "questions": len(asks),
        "typing": sum(action.form == "spell" for action in asks),
        "listening": sum(action.form == "hear" for action in asks),
        "cues": sum(isinstance(action, Cue) for action in actions),
        "difficulty": sum(len(action.pictures) != 2 for action in asks),
        "variety": sum(
            word not in words[max(0, index - 3) : index] for index, word in enumerate(words)
        ),
    }
    return [learner.clock, *(counts[name] / len(actions) for name in PREFERENCE_FEATURES)]


def simulate_lessons(weights: Mapping[str, float], learner_count: int) -> FloatArray:
    """Return one `simulate_lesson` row for each of `learner_count` seeds."""
    return np.array([simulate_lesson(weights, seed) for seed in range(learner_count)])


def main() -> None:
    learner_count = int(sys.argv[1]) if sys.argv[1:] else 400
    runs = Parallel(n_jobs=-1)(
        delayed(simulate_lessons)(weights, learner_count)
        for weights in ({}, *PREFERENCE_SETTINGS.values())
    )
    baseline, *results = runs
    draws = np.random.default_rng(0).integers(learner_count, size=(1000, learner_count))
    print(f"Baseline: {baseline[:, 0].mean():.0f} s. Target: at most {MAX_TIME_INCREASE:+.0%}.")
    for (name, weights), lessons in zip(PREFERENCE_SETTINGS.items(), results, strict=True):
        time_increase = lessons[:, 0].mean() / baseline[:, 0].mean() - 1
        resampled = lessons[draws, 0].mean(axis=1) / baseline[draws, 0].mean(axis=1) - 1
        low, high = np.quantile(resampled, [0.025, 0.975])
        line = f"{name:14} {time_increase:+4.0%} ({low:+.0%} to {high:+.0%})"
        if len(weights) == 1:
            column = 1 + PREFERENCE_FEATURES.index(min(weights))
            line += (
                f"; {baseline[:, column].mean():.0%} of steps to {lessons[:, column].mean():.0%}"
            )
        print(line + "  TOO LONG" * bool(time_increase > MAX_TIME_INCREASE))


if __name__ == "__main__":
    main()
