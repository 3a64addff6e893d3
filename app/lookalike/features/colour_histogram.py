"""How often each level of red, of green and of blue occurs."""

import numpy as np

from lookalike.arrays import Pixels
from lookalike.features.descriptor import Values, at_working_size, one_by_one, root_shares
from lookalike.features.feature import Feature

_SIDE = 160
_LEVELS = 256


def describe(pixels: Pixels) -> Values:
    channels = at_working_size(pixels, _SIDE).reshape(-1, 3).T
    return root_shares(np.array([np.bincount(each, minlength=_LEVELS) for each in channels]))


FEATURE = Feature(
    name="colour-histogram",
    version=1,
    dimensions=3 * _LEVELS,
    summary="Histograms of red, green and blue",
    load=one_by_one(describe),
)
