import errno
import io
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from lookalike.errors import TooLargeError, UnusablePictureError
from lookalike.imaging.decoder import SUFFIXES, NotAPictureError, media_type
from lookalike.imaging.preview import make_preview
from tests.imaging.pictures import difference, photo, pixels_of, preview_of, saved

MEDIA_TYPES = {
    "JPEG": "image/jpeg",
    "PNG": "image/png",
    "GIF": "image/gif",
    "WEBP": "image/webp",
    "TIFF": "image/tiff",
    "BMP": "image/bmp",
    "AVIF": "image/avif",
    "HEIF": "image/heic",
    "JPEG2000": "image/jp2",
    "PPM": "image/x-portable-anymap",
}
VIDEO = b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(range(256))


def png_claiming(width, height):
    """A PNG whose header gives a size that its data does not have."""
    png = saved(photo(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize("name", MEDIA_TYPES)
def test_each_format_is_known_by_its_content(name):
    file = io.BytesIO(saved(photo(), name))
    assert difference(pixels_of(file.getvalue()), photo()) < 4
    make_preview(file)
    assert media_type(file) == MEDIA_TYPES[name]
    assert file.tell() == 0


def test_the_name_of_a_file_plays_no_part(tmp_path):
    path = tmp_path / "really a png.JPG"
    path.write_bytes(saved(photo(), "PNG"))
    with path.open("rb") as file:
        assert make_preview(file) == preview_of(path.read_bytes())


@pytest.mark.parametrize("name", ["MPO", "TIFF", "GIF", "PNG", "WEBP", "AVIF"])
def test_of_several_frames_the_first_is_taken(name):
    content = saved(photo(), name, save_all=True, append_images=[ImageOps.invert(photo())])
    assert difference(pixels_of(content), photo()) < 4


def test_of_several_heif_pictures_the_primary_is_taken():
    negative = ImageOps.invert(photo())
    content = saved(negative, "HEIF", save_all=True, append_images=[photo()], primary_index=1)
    assert difference(pixels_of(content), photo()) < 4


def test_a_motion_photo_is_its_still():
    still = saved(photo(), "JPEG")
    assert preview_of(still + VIDEO) == preview_of(still)


def test_a_png_with_megabytes_of_editing_history_is_read():
    history = PngImagePlugin.PngInfo()
    history.add_itxt("XML:com.adobe.xmp", "<a>" + " " * 2_000_000 + "</a>", zip=True)
    assert difference(pixels_of(saved(photo(), "PNG", pnginfo=history)), photo()) < 2


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
class TestCutJpeg:
    @pytest.mark.parametrize("missing", [2, 40])
    def test_only_the_last_bytes_missing(self, mode, options, missing):
        content = saved(photo().convert(mode), "JPEG", **options)
        assert difference(pixels_of(content[:-missing]), photo().convert(mode)) < 5

    @pytest.mark.parametrize("kept", [0.1, 0.5])
    def test_much_missing(self, mode, options, kept):
        content = saved(photo(300, 200).convert(mode), "JPEG", **options)
        with pytest.raises(UnusablePictureError, match="JPEG file is incomplete"):
            preview_of(content[: int(len(content) * kept)])

    def test_a_header_alone(self, mode, options):
        content = saved(photo().convert(mode), "JPEG", **options)
        with pytest.raises(UnusablePictureError, match="JPEG file is incomplete"):
            preview_of(content[: content.index(b"\xff\xda") + 16])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<!doctype html><h1>Not Found</h1>", "not a picture"),
        (b"BMW service notes, from January to March", "not a picture"),
        (bytes(4096), "not a picture"),
        (VIDEO, "not a picture"),
    ],
    ids=["empty", "html", "text", "zeros", "video"],
)
def test_other_content_is_not_a_picture(content, reason):
    with pytest.raises(NotAPictureError, match=reason):
        preview_of(content)
    assert media_type(io.BytesIO(content)) == "application/octet-stream"


def test_a_large_file_that_is_no_picture_is_barely_read():
    file = io.BytesIO(VIDEO * 1000)
    with pytest.raises(NotAPictureError):
        make_preview(file)
    assert file.tell() < 100


@pytest.mark.parametrize(
    ("name", "suffix", "content"),
    [
        ("JPEG XL", ".jxl", lambda: b"\xff\x0a" + bytes(50)),
        ("Photoshop", ".psd", lambda: b"8BPS\0\1" + bytes(50)),
        ("SVG", ".svg", lambda: b'<svg width="1" height="1"/>'),
        ("EPS", ".eps", lambda: saved(photo(), "EPS")),
        ("Camera RAW", ".cr2", lambda: b"II*\0\x10\0\0\0CR\x02\0"),
        (
            "Camera RAW",
            ".dng",
            lambda: saved(photo(), "TIFF", tiffinfo={ExifTags.Base.DNGVersion: b"\1\4\0\0"}),
        ),
    ],
)
def test_a_picture_in_an_unsupported_format_is_reported_as_one(name, suffix, content):
    with pytest.raises(UnusablePictureError, match=f"{name} is an unsupported format") as caught:
        preview_of(content())
    assert not isinstance(caught.value, NotAPictureError)
    assert suffix in SUFFIXES


@pytest.mark.parametrize("size", [(16_001, 16_001), (100_000, 100_000), (1, 200_001)])
def test_too_large_a_picture_is_refused_from_its_header(size):
    with pytest.raises(TooLargeError, match="limit for PNG is 256 megapixels"):
        preview_of(png_claiming(*size)[:41])


def test_a_format_that_needs_more_memory_has_a_lower_limit():
    content = bytearray(saved(photo(), "JPEG2000"))
    struct.pack_into(">II", content, content.index(b"ihdr") + 4, 9000, 9000)
    with pytest.raises(TooLargeError, match="JPEG 2000 is 75 megapixels"):
        preview_of(content)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_200_megapixel_photo_is_read():
    preview = preview_of(saved(Image.new("L", (16_320, 12_240), 90), "JPEG", quality=50))
    assert (preview.width, preview.height) == (16_320, 12_240)
    assert Image.open(io.BytesIO(preview.jpeg)).size == (341, 256)


@pytest.mark.parametrize("readable", [0, 100])
def test_a_failing_drive_gives_its_reason(readable):
    class FailingDrive(io.BytesIO):
        def read(self, size=-1):
            if size < 0 or self.tell() + size > readable:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    with pytest.raises(UnusablePictureError, match="read: Input/output error") as caught:
        make_preview(FailingDrive(saved(photo(), "JPEG")))
    assert isinstance(caught.value.__cause__, OSError)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", MEDIA_TYPES)
def test_damage_gives_a_picture_or_a_reason_and_nothing_else(name):
    whole = saved(photo(48, 32), name)
    with pytest.raises(UnusablePictureError, match="incomplete, damaged") as caught:
        preview_of(whole[: len(whole) // 2])
    assert caught.value.__cause__ is None  # or scans would try the file again and again

    random = np.random.default_rng(0)
    for _ in range(25):
        damaged = bytearray(whole)
        damaged[random.integers(200)] ^= 1 << random.integers(8)
        with suppress(UnusablePictureError, TooLargeError):
            assert pixels_of(damaged).shape[2] == 3
