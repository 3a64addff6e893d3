"""Telling a copy from a picture that is merely alike. Gray levels run from 0 to 255."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from PIL import Image
lazy import cv2

from lookalike.duplicates.outline import WHOLE, Box, Outline, locate_roughly, relative
from lookalike.duplicates.overlay import Overlay

# The sizes at which an alignment is improved, a step at each.
_OUTLINE_SIDES, _PREVIEW_SIDES = (32, 48), (64, 128)
# An alignment that leaves more than this unexplained is not worth another step.
_HOPELESS = 1.5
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
    first = _Preview(jpeg)
    return (key for key, other in candidates.items() if _is_copy(first, _Preview(other)))


def is_whole_copy(first: bytes, second: bytes) -> bool:
    """Whether two previews agree from edge to edge. With nothing to align, stripes do too."""
    return _agree(_Preview(first), _Preview(second), WHOLE, most_turn=math.inf)


def locate(first: bytes, second: bytes) -> Box | None:
    """Where the second preview lies in the first, if they can be laid over each other."""
    return _locate(_Preview(first), _Preview(second))


class _Preview:
    """Decoded in full only once its outline has matched."""

    def __init__(self, jpeg: bytes) -> None:
        self._jpeg = jpeg
        self.outline = Outline(jpeg)

    @cached_property
    def channels(self) -> Sequence[Image.Image]:
        picture = Image.open(io.BytesIO(self._jpeg), formats=["JPEG"])
        picture.draft("YCbCr", None)
        return picture.split()


def _is_copy(one: _Preview, other: _Preview) -> bool:
    box = _locate(one, other)
    # A camera that pans gives each frame something that the other lacks.
    if box is None or min(_overhang(box), _overhang(relative(WHOLE, box))) > _MOST_OVERHANG:
        return False
    return _agree(one, other, box, _MOST_TURN)


def _agree(one: _Preview, other: _Preview, box: Box, most_turn: float) -> bool:
    first, second = one.channels, other.channels
    light = Overlay(first[0], second[0], box, _FULL_SIDE)
    colours = (Overlay(first[n], second[n], box, _COLOUR_SIDE) for n in (1, 2))
    return (
        light.turn < most_turn
        and light.cast < _MOST_CAST
        and _peak(light) < _MOST_PEAK
        and _is_explained(light, _MOST_UNEXPLAINED)
        and all(c.cast < _MOST_CAST and c.residual.max() < _MOST_COLOUR_PEAK for c in colours)
    )


def _locate(one: _Preview, other: _Preview) -> Box | None:
    if (box := locate_roughly(one.outline, other.outline)) is None:
        return None
    if (box := _aligned(one.outline.gray, other.outline.gray, box, _OUTLINE_SIDES)) is None:
        return None
    return _aligned(one.channels[0], other.channels[0], box, _PREVIEW_SIDES)


def _aligned(first: Image.Image, second: Image.Image, box: Box, sides: Sequence[int]) -> Box | None:
    for side in sides:
        overlay = Overlay(first, second, box, side)
        if not _is_explained(overlay, _HOPELESS):
            return None
        box = overlay.better_box()
        shared = np.prod(np.diff(box.clip(0, 1).reshape(2, 2), axis=0).clip(0))
        if shared < _LEAST_SHARED * max(1, np.prod(box[2:] - box[:2])):
            return None
    return box


def _is_explained(overlay: Overlay, most: float) -> bool:
    return bool(overlay.residual.mean() < most * overlay.slope.mean())


def _peak(overlay: Overlay) -> float:
    """The largest residual, against what is usual in this pair and near an edge so steep.

    Compression and resizing leave errors everywhere. A head that has turned, or another name on
    the same form, leaves them in one place.
    """
    usual = 1 + 4 * overlay.residual.mean() + np.asarray(cv2.blur(overlay.slope, (5, 5))) / 4
    return float((overlay.residual / usual).max())


def _overhang(box: Box) -> float:
    return float(np.abs(box - box.clip(0, 1)).max())
