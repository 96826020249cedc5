"""Measures log loss on held-out real learners, through `keenly fit` and `keenly predict`.

python -m benchmarks.real_answers DIRECTORY    (containing swahili.csv and word_pairs.csv)
"""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from teacher import StudentModel

# `SPLITS` maps each data set to (modulus, training remainder, test remainder). A learner's number
# modulo the modulus selects the training set or the test set.
SPLITS = {"swahili": (4, 1, 3), "word_pairs": (2, 1, 0)}
TARGETS = {"swahili": 0.268, "word_pairs": 0.423}


def write_subset(source: Path, modulus: int, remainder: int, target: Path) -> Path:
    """Copy the header of the CSV file `source` to `target`, followed by the rows whose learner
    number modulo `modulus` equals `remainder`. Return `target`.
    """
    header, *rows = source.read_text(encoding="utf-8").splitlines(keepends=True)
    selected_rows = (row for row in rows if int(row[1 : row.index(",")]) % modulus == remainder)
    target.write_text(header + "".join(selected_rows), encoding="utf-8")
    return target


def run_command(*arguments: str | Path) -> None:
    """Run the CLI with `arguments` and print its duration."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "desktop.cli", *arguments], check=True)
    print(f"{arguments[0]} took {time.perf_counter() - start:.0f} s", flush=True)


def main() -> None:
    for name, (modulus, fitted, scored) in SPLITS.items():
        print(f"{name}: target {TARGETS[name]}", flush=True)
        source = Path(sys.argv[1]) / f"{name}.csv"
        with TemporaryDirectory() as directory:
            trials, model, output_path = (
                Path(directory, file) for file in ("in.csv", "m.json", "out.csv")
            )
            run_command("fit", write_subset(source, modulus, fitted, trials), "-o", model)
            write_subset(source, modulus, scored, trials)
            run_command("predict", trials, "--model", model, "-o", output_path)
            if (fitted_model := StudentModel.load(model)).word_ease:
                print("The same model, taking every word for one that it has not met:", flush=True)
                replace(fitted_model, word_ease={}).save(model)
                run_command("predict", trials, "--model", model, "-o", output_path)


if __name__ == "__main__":
    main()
