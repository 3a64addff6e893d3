"""Statistics of the gray-level co-occurrence matrix (Haralick and others, 1973)."""

import numpy as np
lazy from skimage.feature import graycomatrix, graycoprops

from lookalike.arrays import Pixels
from lookalike.features.descriptor import Values, at_working_size, one_by_one, to_gray
from lookalike.features.feature import Feature

_SIDE = 128
_LEVELS = 16
_ANGLES = np.radians([0, 45, 90, 135])
_STATISTICS = ("contrast", "correlation", "energy", "homogeneity")


def describe(pixels: Pixels) -> Values:
    gray = to_gray(at_working_size(pixels, _SIDE)) // (256 // _LEVELS)
    pairs = graycomatrix(gray, [1], _ANGLES, levels=_LEVELS, symmetric=True, normed=True)
    return np.ravel([graycoprops(pairs, statistic) for statistic in _STATISTICS])


FEATURE = Feature(
    name="glcm",
    version=1,
    dimensions=len(_STATISTICS) * len(_ANGLES),
    summary="Texture, from how gray levels occur side by side",
    load=one_by_one(describe),
)
