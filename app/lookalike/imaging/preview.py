"""The JPEGs made from an original: its working-size preview, a crop of it, and a large view."""

import io
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from PIL import Image

from lookalike.arrays import Pixels
from lookalike.errors import InvalidInputError
from lookalike.imaging.decoder import decode
from lookalike.imaging.geometry import WHOLE, Box, Size
from lookalike.imaging.metadata import Metadata

_SHORT_SIDE = 256  # What the models resize to.
_LONG_SIDE = 512
_VIEW_SIDE = 2048


@dataclass(frozen=True)
class Preview:
    jpeg: bytes
    """The source of every feature, and the thumbnail. It carries no metadata."""
    width: int
    height: int
    """The size of the upright original, or of the part cropped from it."""
    metadata: Metadata


def make_preview(file: BinaryIO) -> Preview:
    """Raises UnusablePictureError or TooLargeError, and nothing else."""
    return make_crop(file, WHOLE)


def make_crop(file: BinaryIO, box: Box) -> Preview:
    """The preview of a part: left, top, right and bottom, as fractions of the upright picture."""
    left, top, right, bottom = box
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise InvalidInputError("A crop needs 0 <= left < right <= 1 and 0 <= top < bottom <= 1.")
    decoded = decode(file, _preview_scale, box)
    # The models enlarge a small picture, and its JPEG artefacts with it.
    quality = 97 if min(decoded.image.size) < _SHORT_SIDE else 90
    return Preview(_encode(decoded.image, quality), *decoded.original_size, decoded.metadata)


def make_view(file: BinaryIO) -> bytes:
    """A JPEG for the screen, which any browser can show."""
    return _encode(decode(file, _view_scale).image, quality=88)


def preview_pixels(jpeg: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(jpeg), formats=["JPEG"]))


def checked_preview(jpeg: bytes) -> bytes:
    """One that another installation made, if `preview_pixels` can be trusted with it."""
    with suppress(OSError, Image.DecompressionBombError):
        image = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        if image.mode == "RGB" and max(image.size) <= _LONG_SIDE:
            image.load()
            return jpeg
    raise InvalidInputError(f"a preview is a whole RGB JPEG of at most {_LONG_SIDE} pixels a side")


def _preview_scale(size: Size) -> float:
    return min(_SHORT_SIDE / min(size), _LONG_SIDE / max(size))


def _view_scale(size: Size) -> float:
    # A 12 MP photo decodes straight to 2016 pixels, at a quarter of the work of 2048.
    half_will_do = 0.95 * _VIEW_SIDE <= max(size) / 2 <= _VIEW_SIDE
    return 0.5 if half_will_do else _VIEW_SIDE / max(size)


def _encode(image: Image.Image, quality: int) -> bytes:
    image.info.clear()
    image.save(buffer := io.BytesIO(), "JPEG", quality=quality, subsampling="4:4:4")
    return buffer.getvalue()
