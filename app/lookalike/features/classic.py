"""The 36 values of Hoi, Liu and Chang (2010), section 6.3: colour, edges and texture."""

import numpy as np
lazy import cv2
lazy import pywt

from lookalike.arrays import Pixels
from lookalike.features.descriptor import Gray, Values, at_working_size, one_by_one, to_gray
from lookalike.features.edges import find_edges
from lookalike.features.feature import Feature

_SIDE = 160
_DIRECTIONS = 18
_LEVELS = 3


def colour_moments(pixels: Pixels) -> Values:
    """Mean, deviation and cube root of the third moment, of hue, then saturation, then value."""
    hsv = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV_FULL), np.uint8).reshape(-1, 3)
    shares = np.array([np.bincount(channel, minlength=256) for channel in hsv.T]) / len(hsv)
    levels = np.linspace(0, 1, 256)
    mean = (shares * levels).sum(axis=1)
    offsets = levels - mean[:, None]
    squares = shares * offsets * offsets
    moments = mean, np.sqrt(squares.sum(axis=1)), np.cbrt((squares * offsets).sum(axis=1))
    return np.column_stack(moments).ravel()


def edge_directions(gray: Gray) -> Values:
    """The share of the edge pixels in each bin of 20 degrees."""
    bins = find_edges(gray).direction_bins(_DIRECTIONS)
    return np.bincount(bins, minlength=_DIRECTIONS) / max(len(bins), 1)


def wavelet_entropies(gray: Gray) -> Values:
    """The entropy of the horizontal, vertical and diagonal detail at each level, finest first."""
    approximation = gray.astype(np.float32)
    entropies: list[float] = []
    for _ in range(_LEVELS):
        # "Daubechies-4" is read as four taps.
        approximation, details = pywt.dwt2(approximation, "db2")
        entropies.extend(_entropy(band) for band in details)
    return np.array(entropies)


def _entropy(band: Values) -> float:
    """In bits, of the coefficients' magnitudes in bins one gray level wide."""
    counts = np.bincount(np.abs(band).astype(np.intp).ravel())
    shares = counts[counts > 0] / band.size
    return float(-(shares * np.log2(shares)).sum())


def describe(pixels: Pixels) -> Values:
    small = at_working_size(pixels, _SIDE)
    gray = to_gray(small)
    return np.concatenate([colour_moments(small), edge_directions(gray), wavelet_entropies(gray)])


FEATURE = Feature(
    name="classic",
    version=1,
    dimensions=36,
    summary="Colour moments, edge directions and wavelet texture",
    load=one_by_one(describe),
    strength=1,
    parts=(9, _DIRECTIONS, 3 * _LEVELS),
)
