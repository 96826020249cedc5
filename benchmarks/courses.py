"""Compares the CPU time of listing and opening the built-in courses with that of loading all their
entries and rendering all their pictures. Each task runs in a new process.

Usage: `python -m benchmarks.courses`
"""

import multiprocessing
import time
from collections.abc import Callable
from statistics import median

from resources import Snapshot, find_matching_pictures, get_builtin_courses, render_picture

ROUND_COUNT = 5


def list_courses() -> object:
    return [(c.get_title(), c.size, c.lessons[0].get_title()) for c in get_builtin_courses()]


def draw_covers() -> object:
    return [
        render_picture(lesson.cover) for lesson in get_builtin_courses()[2].lessons if lesson.cover
    ]


def open_lesson() -> object:
    return Snapshot.from_lesson(get_builtin_courses()[2], "moving")


def open_review_of_33_lessons() -> object:
    course = get_builtin_courses()[2]
    ids = [course.get_lesson_entries(lesson.id)[0].id for lesson in course.lessons]
    return Snapshot.from_entries(course, ids)


def match_20000_meanings() -> object:
    return [find_matching_pictures(f"to word {number}, thing") for number in range(20_000)]


def load_and_draw_everything() -> object:
    courses = get_builtin_courses()
    entries = [e for c in courses for lesson in c.lessons for e in c.get_lesson_entries(lesson.id)]
    return [render_picture(picture) for picture in {p for entry in entries for p in entry.pictures}]


def measure_cpu_milliseconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return 1000 * (time.process_time() - start)


def main() -> None:
    tasks = [
        list_courses,
        draw_covers,
        open_lesson,
        open_review_of_33_lessons,
        match_20000_meanings,
        load_and_draw_everything,
    ]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        times = pool.map(measure_cpu_milliseconds, tasks * ROUND_COUNT, chunksize=1)
    for index, task in enumerate(tasks):
        print(f"{task.__name__.replace('_', ' '):36}{median(times[index :: len(tasks)]):6.0f} ms")


if __name__ == "__main__":
    main()
