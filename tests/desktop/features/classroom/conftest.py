from contextlib import ExitStack

import pytest

from tests.desktop.features.classroom.simulated_classroom import SimulatedClassroom


@pytest.fixture
def simulated_classroom(tmp_path):
    with ExitStack() as stack:
        yield SimulatedClassroom(tmp_path, stack)
