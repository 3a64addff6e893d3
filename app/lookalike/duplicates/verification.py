"""Telling a copy from a picture that is merely alike. Gray levels run from 0 to 255."""

import io
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from PIL import Image
lazy import cv2

from lookalike.duplicates.outline import WHOLE, Box, Outline, locate_roughly, relative
from lookalike.duplicates.overlay import Overlay

type Channels = Sequence[Image.Image]

_ALIGNING_SIDES = (32, 32, 64, 128)
_FULL_SIDE = 512
_COLOUR_SIDE = 32

_LEAST_SHARED = 0.5
# Of one that lies inside the other, as a fraction of its side.
_MOST_OVERHANG = 0.004
_MOST_TURN = 0.2
# The mean residual against the mean slope: what is unexplained against what there is to explain.
_MOST_UNEXPLAINED = 0.7
_MOST_PEAK = 2.8
_MOST_CAST = 8
_MOST_COLOUR_PEAK = 6


def copies_among(jpeg: bytes, candidates: Mapping[int, bytes]) -> Iterator[int]:
    """The keys of those previews that are copies of the first, or of which it is a copy."""
    outline = Outline(jpeg)
    for key, other in candidates.items():
        box = locate_roughly(outline, Outline(other))
        if box is not None and _is_copy(_channels(jpeg), _channels(other), box):
            yield key


def locate(first: bytes, second: bytes) -> Box | None:
    """Where the second preview lies in the first, if they can be laid over each other."""
    box = locate_roughly(Outline(first), Outline(second))
    return None if box is None else _aligned(_channels(first)[0], _channels(second)[0], box)


def _is_copy(first: Channels, second: Channels, rough: Box) -> bool:
    box = _aligned(first[0], second[0], rough)
    # A camera that pans gives each frame something that the other lacks.
    if box is None or min(_overhang(box), _overhang(relative(WHOLE, box))) > _MOST_OVERHANG:
        return False
    light = Overlay(first[0], second[0], box, _FULL_SIDE)
    colours = (Overlay(first[n], second[n], box, _COLOUR_SIDE) for n in (1, 2))
    return (
        light.turn < _MOST_TURN
        and light.cast < _MOST_CAST
        and _peak(light) < _MOST_PEAK
        and _is_explained(light)
        and all(c.cast < _MOST_CAST and c.residual.max() < _MOST_COLOUR_PEAK for c in colours)
    )


def _aligned(first: Image.Image, second: Image.Image, box: Box) -> Box | None:
    for side in _ALIGNING_SIDES:
        overlay = Overlay(first, second, box, side)
        box = overlay.better_box()
        shared = np.prod(np.diff(box.clip(0, 1).reshape(2, 2), axis=0).clip(0))
        if shared < _LEAST_SHARED * max(1, np.prod(box[2:] - box[:2])):
            return None
    return box


def _is_explained(overlay: Overlay) -> bool:
    return bool(overlay.residual.mean() < _MOST_UNEXPLAINED * overlay.slope.mean())


def _peak(overlay: Overlay) -> float:
    """The largest residual, against what is usual in this pair and near an edge so steep.

    Compression and resizing leave errors everywhere. A head that has turned, or another name on
    the same form, leaves them in one place.
    """
    usual = 1 + 4 * overlay.residual.mean() + np.asarray(cv2.blur(overlay.slope, (5, 5))) / 4
    return float((overlay.residual / usual).max())


def _overhang(box: Box) -> float:
    return float(np.abs(box - box.clip(0, 1)).max())


def _channels(jpeg: bytes) -> Channels:
    picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
    picture.draft("YCbCr", None)
    return picture.split()
