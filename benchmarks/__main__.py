"""Runs all benchmarks, or those with a given prefix: `python -m benchmarks [NAME ...]`.

It needs a display, or `xvfb-run -a`, and takes over an hour on two cores. A benchmark whose input
is missing from ../shared is skipped.
"""

import subprocess
import sys
import time
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
ANSWERS, FACES = SHARED / "data" / "answers", SHARED / "data" / "faces"
VIDEO = FACES / "videos" / "WolfgangLanger_Pexels.mp4"

INPUTS: dict[str, list[Path]] = {
    "window": [VIDEO],
    "teacher_speed": [],
    "courses": [],
    "importing": [],
    "records": [],
    "studies": [],
    "word_status": [],
    "scaling": [],
    "faults.year": [],
    "faults.kills": [],
    "random_input": [],
    "perception_accuracy": [FACES],
    "perception_cost": [FACES],
    "feedback": [SHARED / "data" / "feedback" / "utterances.csv"],
    "preference_costs": [],
    "cues": [],
    "strategy": [ANSWERS],
    "real_answers": [ANSWERS],
}
COMMANDS: dict[str, list[str | Path]] = {
    **{name: ["-m", f"benchmarks.{name}", *inputs] for name, inputs in INPUTS.items()},
    "classroom": ["-B", SHARED / "classroom" / "run.py"],
}


def main() -> int:
    selected = [name for name in COMMANDS if name.startswith(tuple(sys.argv[1:] or [""]))]
    if not selected:
        sys.exit(f"The benchmarks are: {', '.join(COMMANDS)}.")
    failed = []
    for name in selected:
        print(f"\n## {name}", flush=True)
        if missing_paths := [
            argument
            for argument in COMMANDS[name]
            if isinstance(argument, Path) and not argument.exists()
        ]:
            print(f"Passed over: there is no {missing_paths[0]}.")
            continue
        start = time.monotonic()
        if subprocess.run([sys.executable, *COMMANDS[name]], check=False).returncode:
            failed.append(name)
        print(f"({time.monotonic() - start:.0f} s)")
    if failed:
        print(f"\nFailed, or missed a target: {', '.join(failed)}.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
