"""The one decoder: any file in, an upright, opaque sRGB picture or a plain reason out."""

import errno
import io
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

import pillow_heif
from PIL import ExifTags, Image, ImageFile, PngImagePlugin

from lookalike.errors import LookalikeError, TooLargeError, UnusablePictureError
from lookalike.imaging import cut_jpeg
from lookalike.imaging.code_points import CodePoints
from lookalike.imaging.colour import to_srgb
from lookalike.imaging.formats import FORMATS, MOST_MEGAPIXELS, OTHER_SUFFIXES, Format, recognise
from lookalike.imaging.geometry import WHOLE, Box, Orientation, Size, shrink
from lookalike.imaging.metadata import Metadata, read_metadata, read_orientation

type ScaleRule = Callable[[Size], float]
"""From the size of a picture to the factor by which to shrink it."""

_LONGEST_SIDE = 200_000

SUFFIXES = OTHER_SUFFIXES.union(*(each.suffixes.split() for each in FORMATS))
"""What people name pictures, lower-case and with the dot, whether or not they can be read."""

pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
# Pillow refuses at twice this setting, also where a frame outgrows what its header promised.
Image.MAX_IMAGE_PIXELS = MOST_MEGAPIXELS * 1_000_000 // 2
# Its warnings, about sizes below that and damaged metadata, name no file and ask for no action.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
# An editor's history can swell a PNG's XMP past the 1 MB at which Pillow refuses the whole file.
PngImagePlugin.MAX_TEXT_CHUNK = 16 * 2**20


class NotAPictureError(UnusablePictureError):
    """The content is in no picture format that is known."""


@dataclass(frozen=True)
class Decoded:
    image: Image.Image
    original_size: Size
    """Of the upright picture, or of the part that was asked for."""
    metadata: Metadata


def media_type(file: BinaryIO) -> str:
    """The MIME type by content. What cannot be decoded is `application/octet-stream`."""
    return (recognise(file) or Format).media_type


def decode(file: BinaryIO, scale_for: ScaleRule, box: Box = WHOLE) -> Decoded:
    """Decode the part `box` of a file's primary picture, never enlarging it.

    An error has an OSError as its cause only when the drive is at fault, and not the content.
    """
    try:
        found = _readable_format(file)
    except OSError as error:
        raise _unreadable(error) from error
    try:
        return _decode_as(found, file, scale_for, box)
    except LookalikeError:
        raise
    except Image.DecompressionBombError:
        raise _too_large(found) from None
    except MemoryError:
        raise TooLargeError("There is not enough memory to decode the picture.") from None
    except Exception as error:  # Pillow's plugins answer damaged files with errors of every kind.
        # Their own OSErrors have no number, but for a seek to a nonsensical place.
        if isinstance(error, OSError) and error.errno not in {None, errno.EINVAL}:
            raise _unreadable(error) from error
        raise UnusablePictureError(
            f"The {found.name} file is incomplete, damaged or of an unsupported kind."
        ) from None


def _unreadable(error: OSError) -> UnusablePictureError:
    return UnusablePictureError(f"The file cannot be read: {error.strerror}.")


def _readable_format(file: BinaryIO) -> Format:
    found = recognise(file)
    if found is None:
        empty = not file.read(1)
        raise NotAPictureError(
            "The file is empty." if empty else "The file is not a picture in a supported format."
        )
    if found.plugin is None:
        raise UnusablePictureError(f"{found.name} is an unsupported format.")
    return found


def _decode_as(found: Format, file: BinaryIO, scale_for: ScaleRule, box: Box) -> Decoded:
    try:
        return _render(file, found, scale_for, box)
    except OSError:
        file.seek(0)
        if found.plugin != "JPEG" or not (mended := cut_jpeg.mend(file.read())):
            raise
    return _render(io.BytesIO(mended), found, scale_for, box)


def _open(file: BinaryIO, found: Format) -> ImageFile.ImageFile:
    image = Image.open(file, formats=[str(found.plugin)])
    if math.prod(image.size) > found.megapixels * 1_000_000 or max(image.size) > _LONGEST_SIDE:
        raise _too_large(found)
    if image.format == "TIFF" and _is_raw_thumbnail(image.getexif()):
        raise UnusablePictureError("Camera RAW is an unsupported format.")
    return image


def _too_large(found: Format) -> TooLargeError:
    return TooLargeError(
        f"The picture is too large: the limit for {found.name} is {found.megapixels} megapixels,"
        f" and {_LONGEST_SIDE:,} pixels a side."
    )


def _is_raw_thumbnail(tags: Image.Exif) -> bool:
    """DNG, NEF and ARW files are TIFFs whose first page is only a small stand-in."""
    return ExifTags.Base.DNGVersion in tags or (
        tags.get(ExifTags.Base.NewSubfileType) == 1 and ExifTags.Base.SubIFDs in tags
    )


def _render(file: BinaryIO, found: Format, scale_for: ScaleRule, box: Box) -> Decoded:
    image = _open(file, found)
    if image.format == "PNG":
        image.load()  # Its metadata may follow the pixels.
    metadata = read_metadata(image)
    # Pillow turns a TIFF upright by itself.
    orientation = Orientation.of(None if image.format == "TIFF" else read_orientation(image))

    left, top, right, bottom = orientation.stored_box(box)
    part = _scaled(image.size, right - left, bottom - top)
    scale = min(1.0, scale_for(orientation.turn_size(part)))
    # JPEG decodes at down to an eighth of its size, and HEIF may hold a large enough thumbnail.
    draft = image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    image.load()
    width, height = draft[1][2:] if draft else image.size

    region = left * width, top * height, right * width, bottom * height
    small = shrink(image, region, _scaled(part, scale, scale))
    profile = image.info.get("icc_profile") or CodePoints.of(image, file)
    upright = orientation.turn(to_srgb(small, profile))
    return Decoded(upright, orientation.turn_size(part), metadata)


def _scaled(size: Size, across: float, down: float) -> Size:
    return max(1, round(size[0] * across)), max(1, round(size[1] * down))
