"""A pyramid of histograms of oriented gradients (Bosch, Zisserman and Munoz, 2007)."""

import numpy as np

from lookalike.arrays import Pixels
from lookalike.features.descriptor import Values, at_working_size, one_by_one, root_shares, to_gray
from lookalike.features.edges import find_edges
from lookalike.features.feature import Feature

_SIDE = 160
_ORIENTATIONS = 8
_GRIDS = (1, 2, 4, 8)


def describe(pixels: Pixels) -> Values:
    gray = to_gray(at_working_size(pixels, _SIDE))
    height, width = gray.shape
    edges = find_edges(gray)
    orientations = edges.direction_bins(_ORIENTATIONS, signed=False)
    levels = []
    for grid in _GRIDS:
        cells = edges.rows * grid // height * grid + edges.columns * grid // width
        bins = cells * _ORIENTATIONS + orientations
        levels.append(np.bincount(bins, edges.strengths, minlength=grid**2 * _ORIENTATIONS))
    return root_shares(np.concatenate(levels))


FEATURE = Feature(
    name="phog",
    version=1,
    dimensions=_ORIENTATIONS * sum(grid**2 for grid in _GRIDS),
    summary="Shape, from edge orientations on finer and finer grids",
    load=one_by_one(describe),
)
