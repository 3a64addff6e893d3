"""Recognising a resized copy of a whole picture, whatever the features and the metric make of it.

Each picture has a perceptual hash: the signs of its slowest cosine waves. A copy's may differ
where a wave is weak, so a search tries both signs of the weakest.
"""

import io
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image

lazy from lookalike.duplicates.verification import is_whole_copy

_SIDE = 16
_COSINES = np.cos(np.pi * np.outer(np.arange(6), np.arange(_SIDE) + 0.5) / _SIDE)
# 31 bits fit an integer column. The first wave is only the brightness.
_WAVES = slice(1, 32)
_BITS = 1 << np.arange(31)
# Not zero, where half the waves of a symmetric picture lie.
_THRESHOLD = 60
_DOUBTFUL_BITS = 9
# In gray levels. Even careless resizing stays within 4, and another photo is rarely within 10.
_MOST_DIFFERENCE = 6
_MOST_VERIFIED = 4


def perceptual_hash(jpeg: bytes) -> int:
    return int((_margins(jpeg) > 0) @ _BITS)


def likely_hashes(jpeg: bytes) -> list[int]:
    """Those that the original of this preview may have, the likeliest first."""
    margins = _margins(jpeg)
    doubtful = np.argsort(np.abs(margins))[:_DOUBTFUL_BITS]
    flips = np.arange(2**_DOUBTFUL_BITS)[:, None] >> np.arange(_DOUBTFUL_BITS) & 1
    flips = flips[np.argsort(flips @ np.abs(margins[doubtful]))]
    return list(map(int, (margins > 0) @ _BITS ^ flips @ _BITS[doubtful]))


def original_among(jpeg: bytes, candidates: Mapping[int, bytes]) -> int | None:
    """The key of the preview that shows the same whole picture, or of the closest of several."""
    sketch = _sketch(jpeg)
    gaps = {key: float(np.abs(_sketch(other) - sketch).mean()) for key, other in candidates.items()}
    close = sorted((key for key in gaps if gaps[key] < _MOST_DIFFERENCE), key=gaps.__getitem__)
    verified = (key for key in close[:_MOST_VERIFIED] if is_whole_copy(jpeg, candidates[key]))
    return next(verified, None)


def _sketch(jpeg: bytes) -> NDArray[np.float64]:
    picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
    _, box = picture.draft("L", (4 * _SIDE, 4 * _SIDE)) or (None, None)
    return np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, box), np.float64)


def _margins(jpeg: bytes) -> NDArray[np.float64]:
    margins: NDArray[np.float64] = (_COSINES @ _sketch(jpeg) @ _COSINES.T).ravel()[_WAVES]
    return margins - _THRESHOLD
