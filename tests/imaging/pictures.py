"""Pictures to test with, and ways to save and compare them."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageCms
from skimage import data

from lookalike.imaging.preview import make_preview, preview_pixels

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()

_SAVE_OPTIONS = {
    "JPEG": {"quality": 95},
    "MPO": {"quality": 95},
    "WEBP": {"quality": 95},
    "AVIF": {"quality": 85, "speed": 10},
    "HEIF": {"quality": 70, "enc_params": {"preset": "ultrafast"}},
}


@cache
def photo(width=120, height=80):
    return Image.fromarray(data.coffee()).resize((width, height))


def saved(image, format_name, **options):
    image.copy().save(
        file := io.BytesIO(), format_name, **_SAVE_OPTIONS.get(format_name, {}) | options
    )
    return file.getvalue()


def exif_of(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif.tobytes()


def preview_of(content):
    return make_preview(io.BytesIO(content))


def pixels_of(content):
    return preview_pixels(preview_of(content).jpeg)


def difference(pixels, expected):
    """The mean absolute difference from a Pillow image of the same size, out of 255."""
    expected = np.asarray(expected.convert("RGB"), dtype=float)
    assert pixels.shape == expected.shape
    return np.abs(pixels - expected).mean()
