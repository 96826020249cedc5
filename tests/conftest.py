from pathlib import Path

import pytest

pytest_plugins = [
    f"tests.support.{name}_fixtures"
    for name in ("command", "machine", "session", "study", "window")
]


@pytest.fixture(autouse=True)
def data_directory(tmp_path_factory, monkeypatch):
    """Give each test its own data directory, and hide the machine's lab.toml."""
    directory = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("KEENLY_DATA", str(directory))
    monkeypatch.delenv("KEENLY_LAB", raising=False)
    monkeypatch.setattr(
        "desktop.config.machine_config.get_system_config_path", lambda: directory / "no lab.toml"
    )
    return directory


@pytest.fixture(scope="session")
def shared_data():
    """Return the directory of the public data sets, which are not under version control."""
    directory = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return directory
