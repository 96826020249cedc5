"""Tests of rebuilding the bundled engagement model and of loading a custom one."""

import sys

import numpy as np
import pytest

from perception import Camera, Status
from perception.attention import train
from perception.attention.model import EngagementModel, ModelError
from perception.vision.geometry import REFERENCE_POSE, Pose
from tests.perception.custom_models import write_linear_model
from tests.support.polling import wait_until

POSES = np.random.default_rng(0).normal(REFERENCE_POSE, [25, 15, 10, 0.08, 0.08, 0.03], (500, 6))


def test_the_script_rebuilds_the_shipped_model(faces, model, tmp_path, monkeypatch):
    stills, rebuilt = faces / "engagement_landmarks.npz", tmp_path / "rebuilt.onnx"
    monkeypatch.setattr(sys, "argv", ["train", str(stills), "-o", str(rebuilt)])
    train.main()
    assert EngagementModel(rebuilt)(POSES) == pytest.approx(model(POSES), abs=0.01)


def test_score_is_left_right_symmetric(model):
    assert model(POSES * [-1, 1, -1, 1, -1, 1]) == pytest.approx(model(POSES), abs=1e-5)


def test_closing_the_eyes_never_raises_the_score(model):
    assert np.all(model(POSES - Pose(0, 0, 0, 0.05, 0, 0)) <= model(POSES) + 1e-6)


@pytest.mark.parametrize(
    ("weights", "bias", "expected_message"),
    [
        (np.zeros((5, 1)), 0.5, "rows of yaw, pitch, roll, eye_opening, iris_x, lids_y"),
        (np.zeros((6, 2)), 0.5, "one number for each row"),
        (np.zeros((6, 1)), 3.0, "from 0 to 1, but gave 3"),
        (np.zeros((6, 1)), np.nan, "from 0 to 1, but gave nan"),
    ],
)
def test_invalid_model_error_describes_the_contract(tmp_path, weights, bias, expected_message):
    with pytest.raises(ModelError, match=expected_message):
        EngagementModel(write_linear_model(tmp_path / "own.onnx", weights, bias))


def test_camera_uses_a_custom_model(leaving_video, tmp_path, monkeypatch):
    model_path = write_linear_model(tmp_path / "own.onnx", np.zeros((6, 1)), 0.625)
    monkeypatch.setenv("KEENLY_ENGAGEMENT_MODEL", str(model_path))
    now = 0.0
    with Camera(leaving_video, clock=lambda: now, stepped=True) as camera:
        now = 1.5
        camera.wait_for_clock()
        assert camera.get_reading((0, now)).engagement == pytest.approx(0.625)


def test_invalid_model_is_reported_without_fallback(leaving_video, monkeypatch):
    monkeypatch.setenv("KEENLY_ENGAGEMENT_MODEL", str(leaving_video))
    with Camera(leaving_video) as camera:
        wait_until(lambda: camera.status is not Status.STARTING)
        assert camera.status is Status.BAD_MODEL
