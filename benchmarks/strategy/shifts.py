"""Measures how often `StrategyTracker` detects an injected change of answering strategy within
`DETECTION_WINDOW` trials, and its false positive rate on unmodified sessions.
"""

from collections.abc import Sequence

import numpy as np

from benchmarks.strategy.logs import STRATEGIES, inject_strategy
from teacher.strategy import Shift, StrategyResponse, StrategyTracker

DETECTION_WINDOW = 10
MIN_SHIFT_STEP, MAX_SHIFT_STEP = 15, 60


def find_shift_steps(session: Sequence[StrategyResponse]) -> list[int]:
    """Return the steps of `session` at which `StrategyTracker` detects a change of strategy."""
    tracker = StrategyTracker()
    return [
        response.step for response in session if isinstance(tracker.add_response(response), Shift)
    ]


def report_shift_detection(
    title: str, sessions: Sequence[list[StrategyResponse]], rng: np.random.Generator
) -> None:
    """Print the detection and false alarm rates for `sessions` under `title`."""
    detections: dict[str, list[bool]] = {}
    for session in (
        session for session in sessions if len(session) > MIN_SHIFT_STEP + DETECTION_WINDOW
    ):
        shift_step = int(
            rng.integers(MIN_SHIFT_STEP, min(MAX_SHIFT_STEP, len(session) - DETECTION_WINDOW))
        )
        head = session[: shift_step + DETECTION_WINDOW]
        window = range(shift_step, shift_step + DETECTION_WINDOW)
        cases = {name: inject_strategy(head, name, window, rng) for name in STRATEGIES}
        cases["settling down"] = inject_strategy(head, "hasty guessing", range(shift_step), rng)
        if not head[0].choice_count:
            del cases["one key"]
        for name, case in cases.items():
            detections.setdefault(name, []).append(
                any(step in window for step in find_shift_steps(case))
            )
    trials = sum(map(len, sessions))
    false_alarms = sum(len(find_shift_steps(session)) for session in sessions)
    overall = np.concatenate(list(detections.values()))
    print(f"{title}: {overall.mean():.1%} of {len(overall)} shifts found (target 90%)")
    print(f"  {200 * false_alarms / trials:.2f} false alarms per 200 of {trials:,} (target < 1)")
    print(
        "  " + ", ".join(f"{name} {np.mean(results):.0%}" for name, results in detections.items())
    )
