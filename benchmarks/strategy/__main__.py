"""Runs the strategy benchmarks: `python -m benchmarks.strategy [DIRECTORY OF TRIALS FILES]`.

The detectors' parameters were tuned on seeds below 1,000 and on learners whose number is 1 modulo
4, so the detection rates are measured on other seeds and other learners.
"""

import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.strategy import clones, flags, shifts
from benchmarks.strategy.logs import (
    extract_responses,
    read_histories,
    simulate_session,
    split_sessions,
)

SEEDS = range(1000, 1150)


def main() -> None:
    rng = np.random.default_rng(0)
    simulated = [simulate_session(seed) for seed in SEEDS]
    shifts.report_shift_detection("Simulated", simulated, rng)
    flags.report_behaviour_flags("Simulated", simulated, rng)
    flags.report_off_course_flag(SEEDS)
    start_time = time.process_time()
    shifts.find_shift_steps(
        long_session := [response for session in simulated[:25] for response in session]
    )
    print(
        f"Tracking: {1e3 * (time.process_time() - start_time) / len(long_session):.2f} ms an answer"
    )
    for path in sorted(Path(sys.argv[1]).glob("*.csv")) if sys.argv[1:] else ():
        histories = read_histories(path)
        unseen = [history for history in histories if int(history[0].trial.learner[1:]) % 4 != 1]
        real = [
            extract_responses(session) for history in unseen for session in split_sessions(history)
        ]
        shifts.report_shift_detection(path.stem, real, rng)
        flags.report_behaviour_flags(path.stem, real, rng)
        flags.report_weak_learner_auc(path.stem, histories, rng)
        clones.report_clone_accuracy(path.stem, histories)


if __name__ == "__main__":
    main()
