"""Image quality checks. A defective frame produces a status, never a low engagement."""

from collections import deque

import cv2
import numpy as np

from perception.arrays import Image
from perception.readings import Status

# `DARK_LEVEL`, `DIM_LEVEL` and `GLARE_LEVEL` are grey levels out of 255. Darkness is measured on
# the frame's brightest pixels instead of on the face, so that it is independent of skin tone.
DARK_LEVEL, DIM_LEVEL, GLARE_LEVEL = 28, 90, 225
MIN_CONTRAST = 3.0
# A frame is treated as noise if its roughness exceeds `MAX_ROUGHNESS`. Roughness is the mean
# absolute difference of adjacent pixels divided by the pixels' standard deviation. It is 1.13 for
# noise, and under 0.5 for indoor scenes.
MAX_ROUGHNESS = 0.75
EDGE_THRESHOLD = 12
# `MAX_EDGE_FRACTION` and `MIN_EDGE_SLANT` detect corrupted frames. In indoor scenes, under half of
# the pixels are on edges, and the mean edge slant (0 if axis-aligned, 1 if diagonal) is at least
# 0.2.
MAX_EDGE_FRACTION, MIN_EDGE_SLANT = 0.5, 0.1
# A frame that changes widely while its histogram changes by less than `MAX_HISTOGRAM_CHANGE` is
# treated as corrupted. Displaced pixels preserve the histogram, whereas a learner leaving changes
# it.
MAX_HISTOGRAM_CHANGE = 0.07


class Thumbnail:
    """Greyscale reductions of a frame: `fine` is subsampled, and `coarse` is area-averaged."""

    def __init__(self, frame: Image) -> None:
        sampled = cv2.resize(frame, (128, 96), interpolation=cv2.INTER_NEAREST)
        self.fine: Image = cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY)
        self.coarse: Image = cv2.resize(self.fine, (32, 24), interpolation=cv2.INTER_AREA)
        self.highlights = int(np.sort(self.coarse, axis=None)[-8])

    def detect_defect(self) -> Status | None:
        """Return the status of a dark, noisy or uniform frame, or None if it is usable."""
        if self.highlights < DARK_LEVEL:
            return Status.TOO_DARK
        if _is_rough(self.fine) or _is_rough(self.coarse):
            return Status.UNAVAILABLE
        if _compute_contrast(self.fine) < MIN_CONTRAST:
            return Status.TOO_DARK if self.highlights < DIM_LEVEL else Status.UNAVAILABLE
        return None

    def is_corrupted(self, earlier: Thumbnail) -> bool:
        """Return whether this thumbnail, compared with `earlier`, shows a corrupted frame: one that
        is truncated, has block artefacts or has displaced pixels.
        """
        changed = cv2.absdiff(self.coarse, earlier.coarse) > EDGE_THRESHOLD
        is_truncated = (
            _compute_contrast(self.fine[64:]) < MIN_CONTRAST and changed[16:].mean() > 0.7
        )
        edges, slant = _measure_edges(self.fine)
        is_blocky = slant < MIN_EDGE_SLANT and changed.mean() > 0.7
        is_shuffled = (
            changed.mean() > 0.4
            and _compute_histogram_change(self.fine, earlier.fine) < MAX_HISTOGRAM_CHANGE
        )
        return bool(is_truncated or is_blocky or is_shuffled or edges > MAX_EDGE_FRACTION)

    def is_same_view(self, earlier: Thumbnail) -> bool:
        """Return whether no coarse pixel differs from `earlier` by over `EDGE_THRESHOLD`."""
        return cv2.norm(self.coarse, earlier.coarse, cv2.NORM_INF) <= EDGE_THRESHOLD

    def is_blur_of(self, earlier: Thumbnail) -> bool:
        """Return whether this is a blurred version of `earlier`."""
        has_fewer_edges = _measure_edges(self.fine)[0] < _measure_edges(earlier.fine)[0] / 3
        return has_fewer_edges and compute_correlation(self.coarse, earlier.coarse) > 0.8

    @property
    def center_level(self) -> float:
        """The median grey level of the central region."""
        return float(np.median(self.coarse[6:20, 11:21]))

    def detect_poor_light(self) -> Status | None:
        """Return TOO_DARK or BACKLIT if lighting could explain a failed detection, or None."""
        if self.highlights < DIM_LEVEL:
            return Status.TOO_DARK
        if self.center_level < DIM_LEVEL and np.mean(self.coarse > GLARE_LEVEL) > 0.1:
            return Status.BACKLIT
        return None


class FreezeDetector:
    """Detects a frozen stream from repeated frames. Live frames always differ by sensor noise.

    Compression makes a frozen frame alternate between a few versions, so each frame is compared
    with several earlier ones.
    """

    def __init__(self) -> None:
        self._history: deque[Thumbnail] = deque(maxlen=8)
        self._repeats: deque[bool] = deque(maxlen=6)

    def is_frozen(self, thumbnail: Thumbnail) -> bool:
        """Record `thumbnail`, and return whether at least two recent frames were repeats."""
        if self._history and cv2.norm(thumbnail.coarse, self._history[-1].coarse, cv2.NORM_INF) > 4:
            self._history.clear()
            self._repeats.clear()
        self._repeats.append(
            any(cv2.norm(thumbnail.fine, old.fine, cv2.NORM_L1) < 100 for old in self._history)
        )
        self._history.append(thumbnail)
        return sum(self._repeats) >= 2


def compute_correlation(image: Image, template: Image) -> float:
    """Return the maximum normalized cross-correlation of `template` within `image`."""
    return float(cv2.matchTemplate(image, template, cv2.TM_CCOEFF_NORMED).max())


def _compute_contrast(grey: Image) -> float:
    return float(cv2.meanStdDev(grey)[1][0, 0])


def _compute_histogram_change(grey: Image, earlier: Image) -> float:
    """Return the fraction of pixels by which the histogram of `grey` exceeds that of `earlier`."""
    current_counts, earlier_counts = (
        np.bincount(image.ravel() // 16, minlength=16) for image in (grey, earlier)
    )
    return float(np.maximum(current_counts - earlier_counts, 0).sum() / grey.size)


def _measure_edges(grey: Image) -> tuple[float, float]:
    """Return the fraction of edge pixels, and their slant: 0 if axis-aligned, 1 if diagonal."""
    horizontal = cv2.absdiff(grey[1:, 1:], grey[1:, :-1])
    vertical = cv2.absdiff(grey[1:, 1:], grey[:-1, 1:])
    greater, lesser = np.maximum(horizontal, vertical), np.minimum(horizontal, vertical)
    edges = greater > EDGE_THRESHOLD
    return float(edges.mean()), float(lesser[edges].sum() / max(greater[edges].sum(), 1))


def _is_rough(grey: Image) -> bool:
    horizontal = cv2.norm(grey[:, 1:], grey[:, :-1], cv2.NORM_L1)
    vertical = cv2.norm(grey[1:], grey[:-1], cv2.NORM_L1)
    return max(horizontal, vertical) / int(grey.size) > MAX_ROUGHNESS * _compute_contrast(grey)
