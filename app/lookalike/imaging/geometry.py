"""Turning, cropping and shrinking."""

import math
from dataclasses import dataclass
from typing import Self

from PIL import Image

from lookalike.imaging.colour import flattener

type Size = tuple[int, int]
type Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

WHOLE: Box = (0, 0, 1, 1)

_STRIP_PIXELS = 4_000_000


@dataclass(frozen=True)
class Orientation:
    """How to get from the stored picture to the upright one: mirror, then swap the axes."""

    mirror_across: bool
    mirror_down: bool
    swap_axes: bool

    @classmethod
    def of(cls, exif_value: object) -> Self:
        """Anything but the values 2 to 8 means upright."""
        return cls(
            mirror_across=exif_value in (2, 3, 7, 8),
            mirror_down=exif_value in (3, 4, 6, 7),
            swap_axes=exif_value in (5, 6, 7, 8),
        )

    def turn(self, image: Image.Image) -> Image.Image:
        if self.mirror_across:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        if self.mirror_down:
            image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        return image.transpose(Image.Transpose.TRANSPOSE) if self.swap_axes else image

    def turn_size(self, size: Size) -> Size:
        return (size[1], size[0]) if self.swap_axes else size

    def stored_box(self, upright: Box) -> Box:
        """Where a part of the upright picture lies in the stored one, both in fractions."""
        left, top, right, bottom = upright
        if self.swap_axes:
            left, top, right, bottom = top, left, bottom, right
        if self.mirror_across:
            left, right = 1 - right, 1 - left
        if self.mirror_down:
            top, bottom = 1 - bottom, 1 - top
        return left, top, right, bottom


def shrink(image: Image.Image, region: Box, size: Size) -> Image.Image:
    """Flatten `region`, given in pixels, and resize it to `size`."""
    left, top = min(round(region[0]), image.width - 1), min(round(region[1]), image.height - 1)
    width, height = max(region[2] - left, 1), max(region[3] - top, 1)
    if math.dist((width, height), size) < 1.5:
        width, height = size  # Resampling by a fraction of a pixel would only blur.
    right = min(left + math.ceil(width), image.width)
    bottom = min(top + math.ceil(height), image.height)

    # Averaging blocks is fast, and looks no worse while it leaves twice the size wanted.
    factor = max(1, int(min(width / size[0], height / size[1]) / 2))
    reduced = _reduce_in_strips(image, (left, top, right, bottom), factor)
    extent = 0, 0, min(width / factor, reduced.width), min(height / factor, reduced.height)
    return reduced.resize(size, Image.Resampling.BICUBIC, extent)


def _reduce_in_strips(
    image: Image.Image, region: tuple[int, int, int, int], factor: int
) -> Image.Image:
    """Flatten a strip at a time, so that a large scan is never in memory twice."""
    flatten = flattener(image)
    left, top, right, bottom = region
    step = factor * math.ceil(_STRIP_PIXELS / (right - left) / factor)
    strips = [
        flatten(image.crop((left, y, right, min(y + step, bottom)))).reduce(factor)
        for y in range(top, bottom, step)
    ]
    if len(strips) == 1:
        return strips[0]
    joined = Image.new(strips[0].mode, (strips[0].width, sum(each.height for each in strips)))
    for number, strip in enumerate(strips):
        joined.paste(strip, (0, number * step // factor))
    return joined
