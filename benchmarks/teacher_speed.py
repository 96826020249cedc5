"""Measures the time and memory of one `choose` and `observe` step, by lesson size.

python -m benchmarks.teacher_speed
"""

import time
import tracemalloc

import numpy as np

from teacher import Lesson, Teacher, Test
from teacher.simulation import sample_learner
from teacher.simulation.lesson_generator import sample_pictures

STEP_COUNTS = {10: 3000, 100: 3000, 1000: 300}


def measure_step_milliseconds(lesson: Lesson, step_count: int) -> list[float]:
    """Return the CPU milliseconds of `Teacher.choose` plus `Teacher.observe` for each of
    `step_count` simulated steps of `lesson`.
    """
    times: list[float] = []
    rng = np.random.default_rng(1)
    while len(times) < step_count:
        teacher, learner, passed = Teacher(lesson, len(times)), sample_learner(lesson, rng), False
        while not passed and len(times) < step_count:
            start = time.thread_time()
            action = teacher.choose()
            choose_seconds = time.thread_time() - start
            outcome = learner.respond_to_action(action)
            start = time.thread_time()
            teacher.observe(action, outcome)
            times.append(1000 * (choose_seconds + time.thread_time() - start))
            passed = isinstance(action, Test) and lesson.is_passing(outcome.answers)
    return times


def measure_peak_megabytes(lesson: Lesson) -> float:
    """Return the peak megabytes allocated while a `Teacher` is created for `lesson` and processes
    one step and one `Test` action.
    """
    learner = sample_learner(lesson, np.random.default_rng(0))
    action = Teacher(lesson).choose()
    outcomes = learner.respond_to_action(action), learner.respond_to_action(Test())
    tracemalloc.start()
    teacher = Teacher(lesson)
    teacher.observe(teacher.choose(), outcomes[0])
    teacher.observe(Test(), outcomes[1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    print("Targets: median under 2 ms at 10 words, 99th percentile under 16 ms at 100.")
    print("words  median ms  99th ms  peak MB")
    for word_count, step_count in STEP_COUNTS.items():
        lesson = Lesson(sample_pictures(word_count, np.random.default_rng(word_count)))
        median, percentile_99 = np.percentile(
            measure_step_milliseconds(lesson, step_count), (50, 99)
        )
        print(
            f"{word_count:5}{median:11.2f}{percentile_99:9.2f}{measure_peak_megabytes(lesson):9.1f}"
        )


if __name__ == "__main__":
    main()
