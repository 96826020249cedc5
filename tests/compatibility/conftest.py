import json
import shutil
from pathlib import Path

import pytest

RELEASE_DIRECTORY = Path(__file__).with_name("release_0_1_0")


@pytest.fixture
def release(tmp_path):
    """Return a writable copy of the files saved by Keenly 0.1.0, with the exports unpacked."""
    directory = shutil.copytree(RELEASE_DIRECTORY, tmp_path / "release")
    shutil.unpack_archive(directory / "exports.tar.xz", directory)
    return directory


@pytest.fixture
def release_store(release, data_directory):
    """Copy the data saved by Keenly 0.1.0 into `data_directory`, and return the store's path."""
    shutil.copytree(release / "data", data_directory, dirs_exist_ok=True)
    return data_directory / "keenly.db"


@pytest.fixture(scope="session")
def expected():
    return json.loads((RELEASE_DIRECTORY / "expected.json").read_bytes())
