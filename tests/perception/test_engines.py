"""Tests of the two face landmark engines, the camera process's sandbox and the model identifier.

mediapipe is imported only in subprocesses, because it requires a sandbox that a process cannot
disable once it is enabled.
"""

import re
import subprocess
import sys
from importlib.util import find_spec

import cv2
import pytest

from model_builder.task import build_task
from perception import State
from perception.files import FileClassifier, UnusableModelError
from perception.models import (
    ENGAGEMENT_MODEL_VARIABLE,
    FACE_LANDMARKER_VARIABLE,
    ModelError,
    get_model_identifier,
)
from perception.sandbox import deny_network_access
from perception.vision.faces import FaceFinder
from tests.support.paths import CHECKOUT
from tests.support.video_fixtures import render_learner

requires_mediapipe = pytest.mark.skipif(
    sys.platform == "win32" or not find_spec("mediapipe"),
    reason="needs the mediapipe extra, and a platform with a network sandbox",
)
SANDBOX_PROGRAM = """
import socket
from concurrent.futures import ThreadPoolExecutor
from perception.sandbox import deny_network_access

with ThreadPoolExecutor(1) as earlier_thread:
    earlier_thread.submit(lambda: socket.socket().close()).result()
    deny_network_access()
    for family in (socket.AF_INET, socket.AF_INET6, socket.AF_UNIX):
        print(type(earlier_thread.submit(socket.socket, family).exception()).__name__)
"""


@pytest.fixture(scope="module")
def task_path(tmp_path_factory):
    return build_task(tmp_path_factory.mktemp("task") / "face_landmarker.task")


def read_samples(paths):
    with FileClassifier() as classifier:
        return [sample for path in paths for sample in classifier.read_samples(path)]


@requires_mediapipe
def test_engines_give_the_same_states(task_path, leaving_video, monkeypatch):
    expected = read_samples([leaving_video])
    monkeypatch.setenv(FACE_LANDMARKER_VARIABLE, str(task_path))
    actual = read_samples([leaving_video])
    assert {State.ON_SCREEN, State.ABSENT} <= {sample.state for sample in expected}
    assert [sample.state for sample in actual] == [sample.state for sample in expected]
    assert actual[0].engagement == pytest.approx(expected[0].engagement, abs=0.05)


@requires_mediapipe
def test_engines_agree_on_real_faces(task_path, faces, monkeypatch):
    paths = [faces / "videos" / "WolfgangLanger_Pexels.mp4", *sorted(faces.glob("poses/*"))[::15]]
    expected = [sample.state for sample in read_samples(paths)]
    monkeypatch.setenv(FACE_LANDMARKER_VARIABLE, str(task_path))
    actual = [sample.state for sample in read_samples(paths)]
    assert {State.ON_SCREEN, State.LOOKING_AWAY, State.EYES_CLOSED} <= set(expected)
    # Require only 95% agreement between the engines. mediapipe computes its own face bounding box,
    # which can shift a change of attention state by one processed frame.
    agreement = sum(a is b for a, b in zip(actual, expected, strict=True)) / len(expected)
    assert agreement >= 0.95


@requires_mediapipe
@pytest.mark.parametrize("content", [None, b"not a model"])
def test_invalid_task_file_is_reported(content, tmp_path, monkeypatch):
    if content:
        (tmp_path / "own.task").write_bytes(content)
    cv2.imwrite(str(tmp_path / "still.png"), render_learner())
    monkeypatch.setenv(FACE_LANDMARKER_VARIABLE, str(tmp_path / "own.task"))
    with pytest.raises(UnusableModelError, match=r"own\.task is not a FaceLandmarker"):
        read_samples([tmp_path / "still.png"])


def test_mediapipe_is_rejected_without_a_sandbox(monkeypatch):
    monkeypatch.setenv(FACE_LANDMARKER_VARIABLE, "own.task")
    assert deny_network_access.cache_info().currsize == 0
    monkeypatch.setattr("perception.sandbox.sys", type("sys", (), {"platform": "win32"}))
    with pytest.raises(ModelError, match=f"telemetry.*Unset {FACE_LANDMARKER_VARIABLE}"):
        FaceFinder()
    assert "mediapipe" not in sys.modules


@pytest.mark.skipif(sys.platform != "linux", reason="seccomp is Linux's")
def test_sandbox_covers_threads_that_already_exist():
    output = subprocess.check_output([sys.executable, "-c", SANDBOX_PROGRAM], cwd=CHECKOUT)
    assert output.split() == [b"PermissionError"] * 3


def test_missing_face_network_error_suggests_reinstalling(tmp_path, monkeypatch):
    monkeypatch.setattr("perception.vision.networks.FACE_MODELS_DIRECTORY", tmp_path)
    with pytest.raises(ModelError, match=r"near_detector\.onnx is missing.*Reinstall Keenly"):
        FaceFinder()


def test_identifier_changes_with_the_engine_and_each_files_content(tmp_path, monkeypatch):
    identifiers = [get_model_identifier()]
    assert re.fullmatch(r"onnxruntime/[0-9a-f]{12}", identifiers[0])
    for variable in (ENGAGEMENT_MODEL_VARIABLE, FACE_LANDMARKER_VARIABLE):
        monkeypatch.setenv(variable, str(tmp_path / variable))
        identifiers.append(get_model_identifier())
        for content in (b"first", b"second"):
            (tmp_path / variable).write_bytes(content)
            identifiers.append(get_model_identifier())
    assert len(set(identifiers)) == len(identifiers)
    assert re.fullmatch(r"mediapipe-[0-9a-f]{12}/[0-9a-f]{12}", identifiers[-1])
