"""Tell a JPEG that lacks only its last bytes from one that lacks part of its picture."""

import io
import re

import numpy as np
from PIL import JpegImagePlugin

_END_OF_IMAGE = b"\xff\xd9"
_START_OF_SCAN = b"\xff\xda"
_LAST_COEFFICIENT = 63
_MOST_MISSING = 0.05


def mend(data: bytes) -> bytes | None:
    """The JPEG with an end put on it, or None if too much of it is missing."""
    mended = data + _END_OF_IMAGE
    stream = io.BytesIO(mended)
    image = JpegImagePlugin.JpegImageFile(stream)
    # Opening stops just after the first scan's header, past any embedded thumbnail.
    owed = _bits_owed(data[data.rindex(_START_OF_SCAN, 0, stream.tell()) :])
    brightness = image.layer[0][0]
    if len(owed) < image.layers or owed[brightness]:
        return None
    image.draft(None, (1, 1))
    # libjpeg paints the blocks that it never received mid-gray.
    rows = np.asarray(image).reshape(image.height, -1)
    missing = ((rows == 127) | (rows == 128)).all(axis=1)
    return None if missing[-1 - int(len(rows) * _MOST_MISSING) :].all() else mended


def _bits_owed(scans: bytes) -> dict[int, int]:
    """For each channel whose finest detail has begun, how many low bits of that are yet to begin.

    A progressive JPEG covers the whole picture early, so only this shows how much is missing.
    """
    owed: dict[int, int] = {}
    for scan in re.finditer(_START_OF_SCAN + rb"\0([\x08-\x0e])", scans):
        length = scan[1][0] - 2
        header = scans[scan.end() : scan.end() + length]
        if len(header) == length and header[-2] == _LAST_COEFFICIENT:
            owed |= dict.fromkeys(header[1:-3:2], header[-1] & 0x0F)
    return owed
