"""What the hand-made descriptors share."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
lazy import cv2

from lookalike.arrays import Indices, Pixels, Vectors
from lookalike.features.feature import Extractor, ModelSource

type Gray = NDArray[np.uint8]
"""Brightness, shaped (height, width)."""

type Values = NDArray[np.floating]

_MOST_ELONGATED = 4


def one_by_one(describe: Callable[[Pixels], Values]) -> Callable[[ModelSource], Extractor]:
    """The `load` of a feature that needs no weights and gains nothing from batches."""

    def extract(previews: Sequence[Pixels]) -> Vectors:
        return np.array([describe(pixels) for pixels in previews], dtype=np.float32)

    def load(_source: ModelSource) -> Extractor:
        # Callers spread pictures over the cores; OpenCV's own threads would only contend.
        cv2.setNumThreads(1)
        return extract

    return load


def at_working_size(pixels: Pixels, side: int) -> Pixels:
    """Resize to the area of a `side` x `side` square, so that resolution does not matter.

    The shape is kept, except that a sliver is widened until filters fit on it.
    """
    height, width = pixels.shape[:2]
    stretch = math.sqrt(min(max(width / height, 1 / _MOST_ELONGATED), _MOST_ELONGATED))
    return resized(pixels, round(side * stretch), round(side / stretch))


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    shrinking = width * height < pixels.shape[0] * pixels.shape[1]
    method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method))


def to_gray(pixels: Pixels) -> Gray:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def root_shares(amounts: Values | Indices) -> Values:
    """A histogram at unit length, such that distance is Hellinger's. An empty one is uniform."""
    total = amounts.sum()
    shares = amounts / total if total > 0 else np.full(amounts.shape, 1 / amounts.size)
    return np.sqrt(shares).ravel()
