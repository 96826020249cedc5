import pytest

from desktop.features.study.design import read_study
from resources.library import Library
from tests.support.study_files import DEFAULT_ARMS, STUDY_HEADER


@pytest.fixture
def write_study_file(tmp_path):
    def write_file(extra="", arms=DEFAULT_ARMS, header=STUDY_HEADER):
        path = tmp_path / "study.toml"
        path.write_text(f"{header}{extra}\n{arms}", encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def create_study(write_study_file, data_directory):
    return lambda *parts, **named: read_study(
        write_study_file(*parts, **named), Library(data_directory)
    )


@pytest.fixture
def plugin_teachers(tmp_path, monkeypatch):
    """Register the test teachers as entry points of a temporary distribution."""
    package = tmp_path / "site" / "own_teachers-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: own-teachers\nVersion: 1.0\n")
    class_names = ("PausingTeacher", "RandomTeacher", "InvalidActionTeacher")
    lines = (
        f"{name} = tests.support.study_files:{class_name}"
        for name, class_name in zip(("pausing", "random", "invalid"), class_names, strict=True)
    )
    (package / "entry_points.txt").write_text("\n".join(["[keenly.teachers]", *lines]))
    monkeypatch.syspath_prepend(package.parent)
    return package
