"""GIST (Oliva and Torralba, 2001): a scene's layout, as Gabor energy on a coarse grid."""

from functools import cache

import numpy as np
lazy import cv2
lazy from scipy import fft

from lookalike.arrays import Pixels
from lookalike.features.descriptor import Values, one_by_one, resized, root_shares, to_gray
from lookalike.features.feature import Feature

_SIDE = 112
_MARGIN = 8  # Mirrored, so that the transform does not join opposite sides.
_GRID = 4
_CYCLES_PER_PIXEL = (0.3, 0.15, 0.075, 0.0375)
_ORIENTATIONS = 8
_LIGHTING_SCALE = 6.0


def describe(pixels: Pixels) -> Values:
    gray = to_gray(resized(pixels, _SIDE, _SIDE)).astype(np.float32)
    spectrum = fft.fft2(np.pad(_evenly_lit(gray), _MARGIN, mode="symmetric"))
    energy = np.abs(fft.ifft2(spectrum * _gabor_bank()))[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    cell = _SIDE // _GRID
    cells = energy.reshape(-1, _GRID, cell, _SIDE).sum(axis=2).reshape(-1, cell).sum(axis=1)
    # Rounding drops what float error leaves on a flat picture.
    return root_shares(cells.round(1))


def _evenly_lit(gray: Values) -> Values:
    detail = gray - cv2.GaussianBlur(gray, (0, 0), _LIGHTING_SCALE)
    contrast = np.sqrt(cv2.GaussianBlur(detail * detail, (0, 0), _LIGHTING_SCALE))
    return np.asarray(detail / (contrast + 10))


@cache
def _gabor_bank() -> Values:
    """Each filter's gain at each frequency: a Gaussian in radius times one in angle."""
    frequencies = np.fft.fftfreq(_SIDE + 2 * _MARGIN)
    plane = frequencies + 1j * frequencies[:, None]
    bank = []
    for peak in _CYCLES_PER_PIXEL:
        for step in range(_ORIENTATIONS):
            off_radius = np.abs(plane) / peak - 1
            off_angle = np.angle(plane * np.exp(-1j * np.pi * step / _ORIENTATIONS))
            bank.append(np.exp(-3.5 * off_radius**2 - 2 * np.pi * off_angle**2))
    # Far tails become denormal numbers, which are slow to multiply.
    return np.round(bank, 6).astype(np.float32)


FEATURE = Feature(
    name="gist",
    version=1,
    dimensions=len(_CYCLES_PER_PIXEL) * _ORIENTATIONS * _GRID**2,
    summary="The layout of a scene, from Gabor filters",
    load=one_by_one(describe),
)
