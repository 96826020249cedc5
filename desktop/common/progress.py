"""Helpers for `Progress` callbacks. A callback receives the completed fraction of a task, from 0 to
1, and can cancel the task by raising an exception.
"""

from collections.abc import Callable

Progress = Callable[[float], None]


def ignore_progress(_: float) -> None:
    """Discard a progress report."""
    pass


def scale_progress(progress: Progress, start: float, end: float) -> Progress:
    """Return a callback that linearly maps a fraction in [0, 1] to [`start`, `end`] and passes the
    result to `progress`.
    """
    return lambda fraction: progress(start + fraction * (end - start))


def split_progress(progress: Progress, index: int, count: int) -> Progress:
    """Return the callback for subtask `index` of `count` equal subtasks of `progress`."""
    return scale_progress(progress, index / count, (index + 1) / count)
