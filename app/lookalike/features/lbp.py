"""Uniform local binary patterns (Ojala, Pietikainen and Maenpaa, 2002)."""

import numpy as np
lazy from skimage.feature import local_binary_pattern

from lookalike.arrays import Pixels
from lookalike.features.descriptor import Values, at_working_size, one_by_one, root_shares, to_gray
from lookalike.features.feature import Feature

_SIDE = 128
_PATTERNS = 59  # Eight neighbours make 58 uniform patterns; all others share a bin.


def describe(pixels: Pixels) -> Values:
    gray = to_gray(at_working_size(pixels, _SIDE))
    patterns = local_binary_pattern(gray, 8, 1, method="nri_uniform")[1:-1, 1:-1]
    return root_shares(np.bincount(patterns.astype(np.intp).ravel(), minlength=_PATTERNS))


FEATURE = Feature(
    name="lbp",
    version=1,
    dimensions=_PATTERNS,
    summary="Texture, from local binary patterns",
    load=one_by_one(describe),
)
