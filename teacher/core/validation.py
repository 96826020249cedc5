"""Validation of numeric arguments."""

import numpy as np

INTEGER_TYPES = (int, np.integer)
NUMBER_TYPES = (float, np.floating, *INTEGER_TYPES)


def check_range(
    name: str, value: float, minimum: float, maximum: float, types: tuple[type, ...] = NUMBER_TYPES
) -> None:
    """Raise ValueError, citing `name`, unless `value` is a number from `minimum` to `maximum`."""
    if not isinstance(value, types) or not minimum <= value <= maximum:
        raise ValueError(f"{name} must be a number from {minimum} to {maximum}, not {value!r}")
