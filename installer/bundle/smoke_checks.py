"""Assertions about an installed copy of Keenly.

`python -m installer.bundle.smoke_checks DIRECTORY` checks that DIRECTORY, the export of a demo
session that used a video as its camera, contains engagement readings.
"""

import csv
import sys
from pathlib import Path

from installer.shell import SetupError, print_status, run_command

# The script `IMPORT_EVERYTHING` imports Keenly's modules, to verify that trimming the bundle
# removed no dependency. It skips `__main__` modules, the training scripts, which need development
# dependencies, and `qt_speech`, which is used only on Windows and macOS.
IMPORT_EVERYTHING = """
import importlib, pkgutil
skipped = ("__main__", ".attention.train", ".training.train", ".qt_speech")
for name in ("teacher", "perception", "resources", "desktop", "keenly_common"):
    directories = importlib.import_module(name).__path__
    for module in pkgutil.walk_packages(directories, name + "."):
        if not module.name.endswith(skipped):
            importlib.import_module(module.name)
"""


def assert_check(condition: object, description: str) -> None:
    """Print `description` if `condition` is true; otherwise raise `SetupError`."""
    if not condition:
        raise SetupError(f"FAILED  {description}")
    print_status(f"ok      {description}")


def create_test_video(directory: Path) -> Path:
    """Write a short video of a public-domain portrait into `directory`, and return its path."""
    video = directory / "face.avi"
    run_command(sys.executable, "-m", "tests.support.video_fixtures", video)
    return video


def assert_export_has_readings(export: Path) -> None:
    """Raise `SetupError` unless `export` has readings for teach, ask and test events."""
    with (export / "data" / "table-events_data.csv").open(encoding="utf-8", newline="") as file:
        actions = [row["action"] for row in csv.DictReader(file) if row["engagement"]]
    assert_check(
        {"teach", "ask", "test"} <= set(actions),
        f"the export has teach, ask and test events with readings ({len(actions)} in all)",
    )


if __name__ == "__main__":
    assert_export_has_readings(Path(sys.argv[1]))
