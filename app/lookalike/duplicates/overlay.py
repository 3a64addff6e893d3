"""Two pictures laid over each other, and what is left when one is subtracted."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image
lazy import cv2

from lookalike.duplicates.outline import Box, relative

type Plane = NDArray[np.float32]

# Blurring and resampling see past the edge of what the pictures share.
_MARGIN = 3
# In pixels. It evens out the noise of compression and the steps of careless resizing.
_BLUR = 1.5
_INNER = np.s_[..., _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
_SMALLEST_SIDE = 4 * _MARGIN


class Overlay:
    """One channel of the part that two pictures share, at one size and slightly blurred.

    The second is fitted to the first by least squares, by a small shift, stretch and turn, and by
    brightness, contrast and sharpness.
    """

    def __init__(self, first: Image.Image, second: Image.Image, box: Box, side: int) -> None:
        """`box` is where the second lies in the first; `side` limits the longer side."""
        self._box, self._shared = box, box.clip(0, 1)
        parts = (first, self._shared), (second, relative(self._shared, box).clip(0, 1))
        size = np.min([(part[2:] - part[:2]) * picture.size for picture, part in parts], axis=0)
        size = np.maximum(size * min(1, side / size.max()), _SMALLEST_SIDE).round().astype(int)
        one, other = (_sample(picture, part, size) for picture, part in parts)

        mean = (one + other) / 2
        down, across = np.gradient(mean)
        x, y = (np.linspace(0.5 / n, 1 - 0.5 / n, n, dtype=np.float32) for n in size)
        height, width = mean.shape
        bend = np.asarray(cv2.Laplacian(mean, -1))
        terms = [
            *(across * (1 - x), down * (1 - y[:, None]), across * x, down * y[:, None]),
            down * (x - 0.5) * width - across * (y[:, None] - 0.5) * height,
            *(np.ones_like(mean), mean - mean.mean(), bend),
        ]
        design = np.stack(terms)[_INNER].reshape(len(terms), -1)
        difference = (other - one)[_INNER]
        normal = (design @ design.T).astype(np.float64) + np.eye(len(terms))
        fit = np.linalg.solve(normal, design @ difference.ravel())

        self._slip: Box = fit[:4] / np.tile(size, 2)
        self.turn = abs(math.degrees(fit[4]))
        """In degrees. A copy is not turned at all, and a hand-held camera always is."""
        self.slope: Plane = np.hypot(down, across)[_INNER]
        self.cast = float(np.abs(difference).mean())
        """How far apart they are before the fit, in gray levels."""
        explained = (fit.astype(np.float32) @ design).reshape(difference.shape)
        self.residual: Plane = np.abs(difference - explained)

    def better_box(self) -> Box:
        """A step of Lucas and Kanade's method."""
        extent: Box = np.tile(self._shared[2:] - self._shared[:2], 2)
        return self._box + self._slip * extent


def _sample(picture: Image.Image, part: Box, size: NDArray[np.int_]) -> Plane:
    left, top, right, bottom = part * np.tile(picture.size, 2)
    small = picture.resize(
        (int(size[0]), int(size[1])), Image.Resampling.BICUBIC, (left, top, right, bottom)
    )
    return np.asarray(cv2.GaussianBlur(np.asarray(small, np.float32), (0, 0), _BLUR), np.float32)
