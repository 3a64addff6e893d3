import struct

import numpy as np
import pytest
from PIL import Image

from tests.imaging.pictures import SRGB, difference, photo, pixels_of, saved


def gray():
    return photo().convert("L")


def profile_with_red_and_blue_exchanged():
    return SRGB.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


@pytest.mark.parametrize(
    ("name", "dtype", "white"),
    [
        ("PNG", "<u2", 65535),
        ("TIFF", "<u2", 65535),
        ("TIFF", ">u2", 65535),
        ("TIFF", "<u2", 4095),
        ("TIFF", "<i4", 65535),
        ("HEIF", "<u2", 65535),
        ("TIFF", "<f4", 1),
        ("TIFF", "<f4", 255),
    ],
)
def test_deep_gray_keeps_its_tones(name, dtype, white):
    muted = gray().point(lambda level: 60 + level // 2)
    deep = Image.fromarray((np.asarray(muted) / 255 * white).astype(dtype))
    assert difference(pixels_of(saved(deep, name)), muted) < 2


@pytest.mark.parametrize(("dtype", "offset"), [("<u2", 30_000), ("<f4", -100), ("<i4", 10**6)])
def test_a_measurement_in_a_narrow_or_odd_range_is_stretched(dtype, offset):
    values = (np.asarray(gray(), dtype=float) + offset).astype(dtype)
    assert difference(pixels_of(saved(Image.fromarray(values), "TIFF")), gray()) < 6


def test_values_that_are_not_numbers_spoil_only_their_own_pixels():
    values = np.asarray(gray(), dtype=np.float32) / 255
    values[0, :2] = np.nan, np.inf
    assert difference(pixels_of(saved(Image.fromarray(values), "TIFF")), gray()) < 2


@pytest.mark.parametrize(
    ("mode", "value", "shown"), [("I;16", 32768, 128), ("I;16", 0, 0), ("F", float("nan"), 0)]
)
def test_flat_deep_gray_stays_flat(mode, value, shown):
    assert (pixels_of(saved(Image.new(mode, (9, 9), value), "TIFF")) == shown).all()


@pytest.mark.parametrize(("mode", "name"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("LAB", "TIFF")])
@pytest.mark.parametrize("size", [(120, 80), (1536, 1024)])
def test_other_colour_spaces_become_srgb(mode, name, size):
    pixels = pixels_of(saved(photo(*size).convert(mode), name))
    assert difference(pixels, photo(*size).resize(pixels.shape[1::-1])) < 4


@pytest.mark.parametrize("name", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF"])
def test_a_profile_is_applied(name):
    stored = Image.merge("RGB", photo().split()[::-1])
    content = saved(stored, name, icc_profile=profile_with_red_and_blue_exchanged())
    assert difference(pixels_of(content), photo()) < 5


@pytest.mark.parametrize("name", ["HEIF", "AVIF"])
@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (1, 13, (200, 100, 50), (200, 100, 50)),
        (12, 13, (234, 51, 35), (255, 0, 0)),  # sRGB's red in Display P3
        (9, 13, (155, 246, 84), (0, 255, 0)),  # and its green in BT.2020
        (9, 16, (97, 97, 97), (100, 100, 100)),  # ITU-R BT.2408's gray card of 26 nits, in PQ
        (9, 18, (97, 97, 97), (100, 100, 100)),  # and in HLG
        (9, 16, (192, 192, 192), (249, 249, 249)),  # 1,000 nits is bright, but not clipped
    ],
)
def test_a_colour_space_named_by_numbers_is_converted(name, primaries, transfer, stored, shown):
    content = saved(Image.new("RGB", (64, 64), stored), name, quality=100, save_nclx_profile=True)
    start = content.index(b"colrnclx") + 8
    content = content[:start] + struct.pack(">2H", primaries, transfer) + content[start + 4 :]
    # Compared as light, because near black one stored level is worth many shown ones.
    light = (pixels_of(content)[32, 32] / 255) ** 2.2
    assert light == pytest.approx((np.array(shown) / 255) ** 2.2, abs=0.02)


@pytest.mark.parametrize(
    ("mode", "profile"),
    [("RGB", SRGB[:100]), ("RGB", b"nonsense" * 50), ("CMYK", SRGB), ("L", SRGB)],
    ids=["cut", "nonsense", "RGB on CMYK", "RGB on gray"],
)
def test_a_broken_or_mismatched_profile_is_ignored(mode, profile):
    stored = photo().convert(mode)
    assert difference(pixels_of(saved(stored, "JPEG", icc_profile=profile)), stored) < 4


@pytest.mark.parametrize(
    ("mode", "name"),
    [*(("RGBA", name) for name in ("PNG", "WEBP", "TIFF", "HEIF", "AVIF", "GIF")), ("LA", "PNG")],
)
def test_a_black_drawing_on_nothing_is_shown_on_white(mode, name):
    drawing, expected = Image.new("RGBA", (64, 64)), Image.new("L", (64, 64), "white")
    for image in (drawing, expected):
        image.paste("black", (8, 8, 40, 24))
    assert difference(pixels_of(saved(drawing.convert(mode), name)), expected) < 2


@pytest.mark.parametrize(("mode", "colour"), [("RGB", (0, 0, 0)), ("L", 0), ("I;16", 0)])
def test_a_transparent_colour_is_shown_as_white(mode, colour):
    assert (pixels_of(saved(Image.new(mode, (8, 8)), "PNG", transparency=colour)) == 255).all()
