import os
import subprocess
import sys

from tests.support.paths import CHECKOUT


def test_fuzzed_config_and_roster_files_parse_or_raise_user_error():
    subprocess.run(
        [sys.executable, "-m", "tests.desktop.config.fuzzing"],
        cwd=CHECKOUT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        check=True,
    )
