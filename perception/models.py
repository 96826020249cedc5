"""Paths and identifiers of the worker process's model files. Imports only the standard library."""

import hashlib
import os
from pathlib import Path

ENGAGEMENT_MODEL_VARIABLE = "KEENLY_ENGAGEMENT_MODEL"
FACE_LANDMARKER_VARIABLE = "KEENLY_FACE_LANDMARKER"
SHIPPED_MODEL = Path(__file__).parent / "attention" / "engagement.onnx"
FACE_MODELS_DIRECTORY = Path(__file__).parent / "vision" / "models"
DIGEST_LENGTH = 12


class ModelError(Exception):
    """A model cannot be loaded, or violates the documented input and output contract."""


def get_engagement_model_path() -> Path:
    """Return the path in `KEENLY_ENGAGEMENT_MODEL`, or the shipped model's path."""
    return Path(os.environ.get(ENGAGEMENT_MODEL_VARIABLE) or SHIPPED_MODEL)


def get_face_landmarker_path() -> Path | None:
    """Return the `.task` file that selects the mediapipe engine, or None for the default engine."""
    value = os.environ.get(FACE_LANDMARKER_VARIABLE)
    return Path(value) if value else None


def get_model_identifier() -> str:
    """Return an identifier of the landmark engine and engagement model that the environment
    selects.

    The format is `onnxruntime/MODEL` or `mediapipe-TASK/MODEL`. MODEL and TASK are the first
    `DIGEST_LENGTH` hex digits of the SHA-256 of the engagement model and of the `.task` file.
    """
    landmarker_path = get_face_landmarker_path()
    engine = f"mediapipe-{_compute_digest(landmarker_path)}" if landmarker_path else "onnxruntime"
    return f"{engine}/{_compute_digest(get_engagement_model_path())}"


def _compute_digest(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()[:DIGEST_LENGTH]
    except OSError:
        return "unreadable"
