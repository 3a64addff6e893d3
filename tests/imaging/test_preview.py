import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import ExifTags, Image

from lookalike.errors import InvalidInputError
from lookalike.imaging.preview import make_crop, make_view, preview_pixels
from tests.imaging.pictures import SRGB, difference, exif_of, photo, pixels_of, preview_of, saved


@pytest.mark.parametrize("name", ["JPEG", "BMP"])
@pytest.mark.parametrize(
    ("original", "working"),
    [
        ((1, 1), (1, 1)),
        ((3, 2000), (1, 512)),
        ((2000, 1), (512, 1)),
        ((192, 128), (192, 128)),
        ((257, 257), (256, 256)),
        ((900, 1200), (256, 341)),
        ((5000, 125), (512, 13)),
    ],
)
def test_the_working_size(name, original, working):
    preview = preview_of(saved(photo(*original), name))
    pixels = preview_pixels(preview.jpeg)
    assert (preview.width, preview.height) == original
    assert (pixels.shape, pixels.dtype) == ((working[1], working[0], 3), np.uint8)


def test_a_small_picture_loses_next_to_nothing():
    assert difference(pixels_of(saved(photo(192, 128), "PNG")), photo(192, 128)) < 2


def test_metadata_changes_nothing_in_the_jpeg():
    exif = exif_of({ExifTags.Base.ImageDescription: "Private"})
    tagged = preview_of(saved(photo(), "JPEG", exif=exif, comment="Private", xmp=b"<Private/>"))
    assert tagged.jpeg == preview_of(saved(photo(), "JPEG")).jpeg
    assert tagged.metadata.caption == "Private"


def test_threads_and_processes_get_the_same_preview():
    content = saved(photo(600, 400), "JPEG", icc_profile=SRGB)
    with ThreadPoolExecutor(4) as pool:
        previews = set(pool.map(preview_of, [content] * 12))
    assert previews == {pickle.loads(pickle.dumps(preview_of(content)))}


@pytest.mark.parametrize(
    ("original", "shown"),
    [((120, 80), (120, 80)), ((3000, 300), (2048, 205)), ((4032, 400), (2016, 200))],
)
def test_the_view_is_a_jpeg_that_fits_a_screen(original, shown):
    view = Image.open(io.BytesIO(make_view(io.BytesIO(saved(photo(*original), "TIFF")))))
    assert (view.format, view.size) == ("JPEG", shown)
    assert difference(np.asarray(view), photo(*original).resize(shown)) < 4


def test_a_small_crop_of_a_large_photo_has_its_full_detail():
    large = Image.new("RGB", (2400, 2400))
    large.paste(photo(), (1200, 600))
    crop = make_crop(io.BytesIO(saved(large, "JPEG")), (0.5, 0.25, 0.55, 680 / 2400))
    assert difference(preview_pixels(crop.jpeg), photo()) < 4


def test_a_crop_of_less_than_a_pixel_is_one_pixel():
    crop = make_crop(io.BytesIO(saved(photo(), "PNG")), (0.9999, 0.9999, 1, 1))
    assert difference(preview_pixels(crop.jpeg), photo().crop((119, 79, 120, 80))) < 2


@pytest.mark.parametrize(
    "box", [(0.5, 0, 0.5, 1), (0, 0.8, 1, 0.2), (-0.1, 0, 1, 1), (0, 0, 1, 2), (0, 0, np.nan, 1)]
)
def test_a_crop_must_lie_in_the_picture(box):
    with pytest.raises(InvalidInputError, match="A crop needs"):
        make_crop(io.BytesIO(saved(photo(), "PNG")), box)
