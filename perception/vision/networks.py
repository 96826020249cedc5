"""MediaPipe's face detectors, and the loader of the networks that `model_builder` converts."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from perception.arrays import Floats, Image
from perception.models import FACE_MODELS_DIRECTORY, ModelError
from perception.onnx_runtime import create_session

MIN_DETECTION_SCORE = 0.3
# Two boxes whose intersection over union exceeds `MAX_OVERLAP` are merged into one detection.
MAX_OVERLAP = 0.3
# The anchor layers of the short-range and the full-range face detector. Each layer is a pair (grid
# side length, anchors per cell).
NEAR_ANCHOR_LAYERS, FAR_ANCHOR_LAYERS = [(16, 2), (8, 6)], [(48, 1)]
# A detector's box has eight (x, y) rows: the centre, the size and six key points. `POSITION_ROWS`
# selects the rows that are positions, which are all except the size.
POSITION_ROWS = [0, *range(2, 8)]


class Detection(NamedTuple):
    """A face's box and six points (eyes, nose, mouth, ears), in pixels."""

    score: float
    centre: Floats
    size: float
    points: Floats


class Detector:
    """Finds faces in an RGB image of any size."""

    def __init__(self, name: str, anchor_layers: list[tuple[int, int]]) -> None:
        self._session = load_network(name)
        self._side: int = self._session.get_inputs()[0].shape[1]
        self._anchors = np.concatenate([
            (np.indices((side, side)).T.reshape(-1, 2).repeat(count, axis=0) + 0.5) / side
            for side, count in anchor_layers
        ])  # fmt: skip

    def __call__(self, rgb: Image) -> list[Detection]:
        size = np.array(rgb.shape[1::-1])
        corner, step = (size - size.max()) / 2, size.max() / self._side
        square = cv2.warpAffine(
            rgb,
            np.column_stack([np.eye(2) * step, corner]),
            (self._side, self._side),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        image = square[None].astype(np.float32) / 127.5 - 1
        offsets, logits = self._session.run(None, {"image": image})
        scores = 1 / (1 + np.exp(-logits.ravel().clip(-80, 80)))
        indices = np.flatnonzero(scores >= MIN_DETECTION_SCORE)
        indices = indices[np.argsort(-scores[indices])]
        boxes = offsets[0, indices].reshape(-1, 8, 2).astype(float) * step
        boxes[:, POSITION_ROWS] += (self._anchors[indices] * size.max() + corner)[:, None]
        return _merge_overlapping_boxes(scores[indices], boxes)


def load_network(name: str) -> Any:
    """Return the inference session for the face network `name`, or raise `ModelError`."""
    path = FACE_MODELS_DIRECTORY / f"{name}.onnx"
    try:
        return create_session(path)
    except Exception as error:  # onnxruntime's errors have no more specific base class.
        raise ModelError(
            f"The face network {path} is missing or corrupt. Reinstall Keenly, or run "
            f"`python -m model_builder` in a checkout. {error}"
        ) from error


def _merge_overlapping_boxes(scores: Floats, boxes: Floats) -> list[Detection]:
    """Merge overlapping `boxes` by weighted non-maximum suppression, and return the detections.

    `scores` must be in descending order.
    """
    detections = []
    while len(scores):
        centres, sizes = boxes[:, 0], boxes[:, 1]
        low, high, areas = centres - sizes / 2, centres + sizes / 2, sizes.prod(1)
        intersections = (np.minimum(high, high[0]) - np.maximum(low, low[0])).clip(0).prod(1)
        overlapping = intersections > MAX_OVERLAP * (areas + areas[0] - intersections)
        overlapping[0] = True
        box = np.average(boxes[overlapping], axis=0, weights=scores[overlapping])
        detections.append(Detection(float(scores[0]), box[0], box[1].max(), box[2:]))
        scores, boxes = scores[~overlapping], boxes[~overlapping]
    return detections
