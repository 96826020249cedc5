"""The two engines that fit landmarks to a face: onnxruntime by default, and mediapipe."""

import os
from pathlib import Path
from typing import Protocol

import numpy as np

from perception.arrays import Floats, Image
from perception.models import FACE_LANDMARKER_VARIABLE, ModelError, get_face_landmarker_path
from perception.sandbox import SandboxError, deny_network_access
from perception.vision.networks import load_network

MIN_PRESENCE = 0.5
# FaceLandmarker runs its own face detector on an image that is already cropped to a detected face.
# `MIN_REDETECTION_SCORE` is therefore low, so that `MIN_PRESENCE` is the effective threshold.
MIN_REDETECTION_SCORE = 0.1


class LandmarkEngine(Protocol):
    def fit_landmarks(self, rgb: Image) -> Floats | None:
        """Return the 478 landmarks of the face in `rgb`, or None if it contains no face.

        `rgb` is an upright 192x192 image with the face at its centre. The coordinates are fractions
        of its side length.
        """


class OnnxEngine:
    """Runs MediaPipe's face landmark network, converted to ONNX, with onnxruntime."""

    def __init__(self) -> None:
        self._session = load_network("mesh")

    def fit_landmarks(self, rgb: Image) -> Floats | None:
        """See `LandmarkEngine.fit_landmarks`."""
        landmarks, presence = self._session.run(None, {"image": rgb[None].astype(np.float32) / 255})
        return landmarks.astype(float) if presence[0] > MIN_PRESENCE else None


class MediaPipeEngine:
    """Google's FaceLandmarker. Constructing it removes the whole process's network access."""

    def __init__(self, task_path: Path) -> None:
        try:
            deny_network_access()
        except SandboxError as error:
            raise ModelError(
                "The mediapipe engine sends telemetry to Google, so it runs only without network "
                f"access, but {error}. Unset {FACE_LANDMARKER_VARIABLE} to use the default engine."
            ) from error
        # Hide the EGL drivers from mediapipe, which would otherwise load one on Linux. The driver
        # takes 60 MB of memory and is never used.
        os.environ["__EGL_VENDOR_LIBRARY_FILENAMES"] = ""
        try:
            import mediapipe
        except (ImportError, OSError) as error:
            raise ModelError(
                f"{FACE_LANDMARKER_VARIABLE} is set, but mediapipe cannot be imported: {error}. "
                "Install Keenly's `mediapipe` extra."
            ) from error
        self._mediapipe, vision = mediapipe, mediapipe.tasks.vision
        try:
            options = vision.FaceLandmarkerOptions(
                mediapipe.tasks.BaseOptions(model_asset_buffer=task_path.read_bytes()),
                min_face_detection_confidence=MIN_REDETECTION_SCORE,
                min_face_presence_confidence=MIN_PRESENCE,
            )
            self._landmarker = vision.FaceLandmarker.create_from_options(options)
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(f"{task_path} is not a FaceLandmarker .task file: {error}") from error

    def fit_landmarks(self, rgb: Image) -> Floats | None:
        """See `LandmarkEngine.fit_landmarks`."""
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, rgb)
        faces = self._landmarker.detect(image).face_landmarks
        return np.array([(point.x, point.y, point.z) for point in faces[0]]) if faces else None


def create_engine() -> LandmarkEngine:
    """Return the engine that the environment selects. Raises `ModelError` if it cannot load."""
    task_path = get_face_landmarker_path()
    return MediaPipeEngine(task_path) if task_path else OnnxEngine()
