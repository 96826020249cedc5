"""Runs the engagement model: the shipped one, or a custom one with the same interface."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from perception.arrays import Floats
from perception.models import SHIPPED_MODEL, ModelError
from perception.onnx_runtime import create_session
from perception.vision.geometry import REFERENCE_POSE, Pose


class EngagementModel:
    """An ONNX model that maps float32 poses of shape (n, 6) to n engagement values in [0, 1]."""

    def __init__(self, path: Path = SHIPPED_MODEL) -> None:
        self._path = path
        try:
            self._session = create_session(path)
            self._input = self._session.get_inputs()[0].name
        except Exception as error:  # onnxruntime's errors have no more specific base class.
            raise ModelError(f"{path} is not an ONNX model that can be loaded: {error}") from error
        self([REFERENCE_POSE])

    def __call__(self, poses: Sequence[Pose]) -> Floats:
        try:
            output = self._session.run(None, {self._input: np.array(poses, np.float32)})[0]
            scores: Floats = np.asarray(output, float).reshape(len(poses))
        except Exception as error:
            raise ModelError(
                f"{self._path} must take float32 rows of {', '.join(Pose._fields)}, "
                f"and give one number for each row: {error}"
            ) from error
        if not np.all((scores >= 0) & (scores <= 1)):
            raise ModelError(f"{self._path} must give values from 0 to 1, but gave {scores[0]:g}.")
        return scores
