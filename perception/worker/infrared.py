"""Detects the unlit frames of an infrared camera whose emitter lights every other frame."""

import numpy as np

from perception.arrays import Image

# A frame may be unlit if its mean level (out of 255) is below `MAX_DARK_MEAN`, or if it is
# monochrome: the standard deviation of blue minus red is below `MAX_MONOCHROME_CHROMA_STD`. Ambient
# infrared light can make an unlit frame bright but monochrome.
MAX_DARK_MEAN, MAX_MONOCHROME_CHROMA_STD = 30.0, 2.0
# A frame is lit if its mean level exceeds `MIN_LIT_RATIO` times that of the previous frame, plus
# `MIN_LIT_DIFFERENCE`. Noise, flicker and automatic exposure cause much smaller changes.
MIN_LIT_RATIO, MIN_LIT_DIFFERENCE = 1.15, 5.0
_PIXEL_STRIDE = 32


def may_be_unlit(frame: Image) -> bool:
    """Return whether `frame` is dark or monochrome."""
    pixels = _sample_pixels(frame)
    chroma = pixels[..., 0].astype(np.int16) - pixels[..., 2]
    return bool(pixels.mean() < MAX_DARK_MEAN or chroma.std() < MAX_MONOCHROME_CHROMA_STD)


def is_lit(frame: Image, previous_frame: Image) -> bool:
    """Return whether `frame` is so much brighter than `previous_frame` that the emitter is on."""
    threshold = MIN_LIT_RATIO * _sample_pixels(previous_frame).mean() + MIN_LIT_DIFFERENCE
    return bool(_sample_pixels(frame).mean() > threshold)


def _sample_pixels(frame: Image) -> Image:
    return frame[::_PIXEL_STRIDE, ::_PIXEL_STRIDE]
