import pytest

from tests.support.session_driver import SessionDriver


@pytest.fixture
def session_driver():
    driver = SessionDriver()
    # Skip fsync for speed. test_kills.py tests durability with it enabled.
    driver.store.execute("PRAGMA synchronous = OFF")
    with driver.services:
        yield driver
