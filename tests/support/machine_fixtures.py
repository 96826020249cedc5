from itertools import count

import pytest

from tests.support.machines import Machine


@pytest.fixture
def create_store_machine(tmp_path):
    """Return a factory that creates a new `Machine` in `tmp_path` on each call."""
    machines, numbers = [], count()

    def create_machine(directory=None):
        machines.append(Machine(directory or tmp_path / f"machine é {next(numbers)}"))
        return machines[-1]

    yield create_machine
    for created_machine in machines:
        created_machine.store.close()


@pytest.fixture
def here(create_store_machine, data_directory):
    """The `Machine` whose store the CLI commands open."""
    return create_store_machine(data_directory)
