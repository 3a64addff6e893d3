"""From any pixel format to opaque 8-bit sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PIL import Image, ImageCms

from lookalike.imaging.code_points import CodePoints

type Flattener = Callable[[Image.Image], Image.Image]

_RESIZABLE_MODES = {"L", "RGB", "CMYK", "LAB"}
# Files rarely say how many of their bits are in use: 12-bit scans are stored as 16-bit ones.
_USUAL_WHITES = (1, 255, 1023, 4095, 16383, 65535)
_SAMPLE_SIDE = 512


def flattener(image: Image.Image) -> Flattener:
    """A function that makes any part of `image` opaque and 8-bit, in its own colour space."""
    if image.mode.startswith(("I", "F")):
        return partial(_scale_gray, levels=_black_and_white(image))
    return _flatten


def to_srgb(image: Image.Image, profile: object) -> Image.Image:
    """Convert a flattened picture by its code points or its ICC profile, if that is usable."""
    if isinstance(profile, CodePoints):
        return profile.to_srgb(image)
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def _flatten(image: Image.Image) -> Image.Image:
    mode = "L" if image.mode in {"1", "L", "LA"} else "RGB"
    if image.has_transparency_data:
        cutout = image.convert("RGBA")
        page = Image.new(mode, image.size, "white")
        page.paste(cutout, mask=cutout)
        return page
    return image if image.mode in _RESIZABLE_MODES else image.convert(mode)


def _black_and_white(image: Image.Image) -> tuple[float, float]:
    """The values to show as black and as white in a deep gray picture."""
    size = min(image.width, _SAMPLE_SIDE), min(image.height, _SAMPLE_SIDE)
    sample = np.asarray(image.resize(size, Image.Resampling.NEAREST), dtype=np.float64)
    sample = sample[np.isfinite(sample)]
    if not sample.size:
        return 0, 1
    darkest, lightest = np.percentile(sample, [0.1, 99.9])
    white = next((each for each in _USUAL_WHITES if lightest <= each), None)
    if darkest == lightest:
        return 0, white or lightest
    # A photograph keeps its tones; a measurement in a narrow range is stretched to be seen.
    if white and darkest >= 0 and lightest - darkest >= white / 4:
        return 0, white
    return darkest, lightest


def _scale_gray(image: Image.Image, levels: tuple[float, float]) -> Image.Image:
    values = np.asarray(image, dtype=np.float64)
    gray = np.nan_to_num(np.interp(values, levels, (0, 255)))
    if (transparent := image.info.get("transparency")) is not None:
        gray[values == transparent] = 255
    return Image.fromarray(gray.round().astype(np.uint8))


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            # Little CMS's one-pixel cache is all that threads would share.
            flags=ImageCms.Flags.NOCACHE,
        )
    except ImageCms.PyCMSError:
        return None
