"""A first, cheap look: is one picture's outline that of some crop of the other?"""

import io
import math
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

type Box = NDArray[np.float64]
"""Left, top, right and bottom, as fractions of a picture. They may lie outside it."""

WHOLE: Box = np.array([0.0, 0.0, 1.0, 1.0])

_SIDE = 32
_WAVES = 7
# Cut from either end in steps of a thirtieth: up to a third in all, which makes a square of 3:2.
_SPANS = np.array([(a, 30 - b) for a, b in product(range(11), repeat=2) if a + b < 11]) / 30
_LENGTHS = np.log(np.diff(_SPANS).astype(np.float32))
_STRETCH = _LENGTHS.T - _LENGTHS
_LEAST_LIKENESS = 0.7


def _cosines(start: float, end: float) -> NDArray[np.float32]:
    """The first rows of a cosine transform of that span of a row of pixels."""
    edges = np.clip((np.linspace(0, 1, _SIDE + 1) - start) / (end - start), 0, 1)
    waves = np.arange(_WAVES)[:, None]
    return np.diff(edges * np.sinc(waves * edges)).astype(np.float32)


_TRANSFORMS = np.stack([_cosines(*span) for span in _SPANS])
_DOWN, _ACROSS = _TRANSFORMS.reshape(-1, _SIDE), _TRANSFORMS.T.reshape(_SIDE, -1)
# Photos have most of their energy in the slowest waves, which tell the least about them.
_WEIGHTS = np.square(np.mgrid[:_WAVES, :_WAVES]).sum(axis=0, dtype=np.float32).ravel()


class Outline:
    """The coarse pattern of light and dark in a preview, and in each of its crops."""

    def __init__(self, jpeg: bytes) -> None:
        picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        self._shape = math.log(picture.width / picture.height)
        # Decoding at a reduced size pads the last row and column; the box leaves that out.
        _, box = picture.draft("L", (2 * _SIDE, 2 * _SIDE)) or (None, None)
        self.gray = picture.resize((2 * _SIDE, 2 * _SIDE), Image.Resampling.BILINEAR, box)
        self._rows = _DOWN @ np.asarray(self.gray.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
        waves = (self._rows @ _ACROSS).reshape(len(_SPANS), -1, len(_SPANS))
        whole = waves[0, :, 0] * _WEIGHTS
        # The constant keeps the rounding errors of a blank picture from passing as a pattern.
        self._lengths = np.sqrt(_WEIGHTS @ np.square(waves, out=waves) + 0.01)
        self._whole = whole.reshape(_WAVES, _WAVES) / self._lengths[0, 0]

    def best_crop(self, other: Outline) -> tuple[float, Box]:
        """The crop that looks most like the whole of the other, and their cosine."""
        patterns = (other._whole @ _TRANSFORMS).reshape(len(_SPANS), -1)
        fits = np.abs(_STRETCH + (self._shape - other._shape)) < 0.05
        # The whole picture may have been squeezed into another shape.
        fits[0, 0] = True
        likeness = self._rows.reshape(patterns.shape) @ patterns.T / self._lengths * fits
        down, across = divmod(int(likeness.argmax()), len(_SPANS))
        return float(likeness.max()), np.column_stack([_SPANS[across], _SPANS[down]]).ravel()


def locate_roughly(first: Outline, second: Outline) -> Box | None:
    """Where the second lies in the first, if one looks like a crop of the other."""
    inside, around = first.best_crop(second), second.best_crop(first)
    if max(inside[0], around[0]) < _LEAST_LIKENESS:
        return None
    return inside[1] if inside[0] >= around[0] else relative(WHOLE, around[1])


def relative(box: Box, frame: Box) -> Box:
    """The same box, as fractions of a frame."""
    return ((box.reshape(2, 2) - frame[:2]) / (frame[2:] - frame[:2])).ravel()
