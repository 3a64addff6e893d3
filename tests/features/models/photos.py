"""Real photos that come with scikit-image."""

import io

from skimage import data

from lookalike.imaging.preview import make_preview, preview_pixels

PHOTOS = {
    "astronaut": data.astronaut,
    "cat": data.chelsea,
    "coffee": data.coffee,
    "rocket": data.rocket,
}


def previewed(image):
    image.save(file := io.BytesIO(), "BMP")
    return preview_pixels(make_preview(file).jpeg)
