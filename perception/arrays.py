"""Array type aliases."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# An `Image` is a uint8 array of shape (rows, columns, channels). It is annotated with `Any`,
# because OpenCV's type stubs do not specify the element type.
Image = NDArray[Any]
