"""Recognising a picture that was only turned or mirrored."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_SIDE = 64
# In levels, at the worst spot: two pages of one form differ in few places.
_MOST_DIFFERENCE = 12


def is_turned(jpeg: bytes, other: bytes) -> bool:
    """Whether one preview is the other in another orientation."""
    sketch, upright = _sketch(jpeg), _sketch(other)
    turns = [np.rot90(side, count) for side in (upright, upright[::-1]) for count in range(4)]
    gaps = [np.abs(turn - sketch).max() for turn in turns]
    # A retouched picture that is nearly symmetric is closer still as it stands.
    return bool(min(gaps[1:]) < min(_MOST_DIFFERENCE, gaps[0]))


def _sketch(jpeg: bytes) -> NDArray[np.int16]:
    picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("L")
    return np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR), np.int16)
