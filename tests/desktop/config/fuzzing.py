"""Fuzzes the parsers of lab.toml and roster files, under memory and CPU time limits.

Usage: `python -m tests.desktop.config.fuzzing [COUNT]`
"""

import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop.config.machine_config import read_machine_config
from desktop.features.classroom.enrolment import enrol_roster
from desktop.features.classroom.roster import read_roster
from desktop.storage.repositories.profiles import load_profile
from desktop.storage.store import Store
from tests.support.lab_files import LAB_TOML, ROSTER_CSV, generate_mutations
from tests.support.session_driver import START_TIME

MAX_MEMORY_BYTES = 1 << 30
MAX_CPU_SECONDS = 3


def check_machine_config(path, store):
    lab = read_machine_config(path)
    assert lab.is_managed and (not lab.camera or b"true" in path.read_bytes())
    assert lab.data_directory is None or lab.data_directory.is_absolute()


def check_class_list(path, store):
    roster = read_roster(path)
    try:
        plan = enrol_roster(store, roster, START_TIME)
    except ValueError as error:
        raise AssertionError("enrolment failed for a roster that parsed") from error
    assert all(
        load_profile(store, student.id).name == student.name for student in plan.new + plan.changed
    )
    enrolled = plan.new + plan.changed + plan.unchanged
    assert len({student.id for student in enrolled}) == len(roster.entries)


def main(count=300):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    with TemporaryDirectory() as directory, Store(Path(directory, "none"), create=False) as store:
        path = Path(directory, "mangled")
        for check, sample in ((check_machine_config, LAB_TOML), (check_class_list, ROSTER_CSV)):
            outcomes, slowest = Counter(), 0.0
            for data in generate_mutations(sample, count):
                path.write_bytes(data)
                start_time = time.process_time()
                try:
                    check(path, store)
                    outcomes["read"] += 1
                except ValueError as error:
                    # Keenly's own error messages end in "." or "?". Any other ending indicates that
                    # a library's raw error message reached the user.
                    assert str(error)[-1] in ".?", (error, data)
                    outcomes["refused"] += 1
                slowest = max(slowest, time.process_time() - start_time)
            assert slowest < MAX_CPU_SECONDS and len(outcomes) == 2
            print(f"{check.__name__}: {dict(outcomes)}, slowest {slowest:.2f} s of CPU")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
