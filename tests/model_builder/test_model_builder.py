"""The build step that generates the face networks."""

import pytest

from model_builder import source_wheel
from model_builder.build import build_models
from perception.models import FACE_MODELS_DIRECTORY


def test_installed_networks_match_the_converter_and_have_their_licence(tmp_path):
    for path in build_models(tmp_path):
        is_current = path.read_bytes() == (FACE_MODELS_DIRECTORY / path.name).read_bytes()
        assert is_current, f"{path.name} is stale: run `python -m model_builder`"
    assert "Apache License" in (tmp_path / "LICENSE").read_text()


def test_corrupt_cache_is_not_used_and_a_failed_download_names_the_fix(tmp_path, monkeypatch):
    cache_path = tmp_path / source_wheel.FILE_NAME
    cache_path.write_bytes(b"truncated")
    monkeypatch.setattr(source_wheel, "get_cache_path", lambda: cache_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "empty"))
    with pytest.raises(source_wheel.DownloadError, match="copy that file to"):
        source_wheel.fetch_wheel()
