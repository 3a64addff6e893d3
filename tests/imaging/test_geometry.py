import io
import struct

import pytest
from PIL import ExifTags, Image

from lookalike.imaging.preview import make_crop, preview_pixels
from tests.imaging.pictures import difference, exif_of, photo, pixels_of, preview_of, saved

# What a camera does to the upright picture before it stores it with each orientation.
STORING = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def oriented(name, orientation):
    stored = photo().transpose(STORING[orientation]) if orientation in STORING else photo()
    return saved(stored, name, exif=exif_of({ExifTags.Base.Orientation: orientation}))


@pytest.mark.parametrize("name", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(9))
def test_a_picture_and_its_crops_are_turned_upright_once(name, orientation):
    content = oriented(name, orientation)
    preview = preview_of(content)
    assert (preview.width, preview.height) == (120, 80)
    assert difference(preview_pixels(preview.jpeg), photo()) < 4

    crop = make_crop(io.BytesIO(content), (0.1, 0.25, 0.6, 0.5))
    assert (crop.width, crop.height) == (60, 20)
    assert difference(preview_pixels(crop.jpeg), photo().crop((12, 20, 72, 40))) < 5


@pytest.mark.filterwarnings("ignore")
def test_the_orientation_is_read_from_malformed_exif():
    orientation = struct.pack("<HHII", ExifTags.Base.Orientation, 3, 1, 6)
    resolution_as_text = struct.pack("<HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    dangling = struct.pack("<HHII", ExifTags.IFD.Exif, 4, 1, 60_000)
    exif = b"Exif\0\0II*\0\x08\0\0\0\x03\0" + orientation + resolution_as_text + dangling + bytes(4)
    content = saved(photo().transpose(STORING[6]), "JPEG", exif=exif)
    assert difference(pixels_of(content), photo()) < 4


@pytest.mark.parametrize("name", ["JPEG", "PNG", "WEBP"])
def test_unreadable_exif_is_ignored(name):
    content = saved(photo(), name, exif=b"Exif\0\0this is not a TIFF header")
    assert difference(pixels_of(content), photo()) < 4


def test_a_large_scan_is_shrunk_in_strips_without_seams():
    scan = photo(3001, 2003)
    expected = scan.resize((384, 256), Image.Resampling.BICUBIC)
    assert difference(pixels_of(saved(scan, "BMP")), expected) < 2.5
