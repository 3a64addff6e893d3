"""Tell a JPEG that lacks only its last bytes from one that lacks part of its picture."""

import io
import re

import numpy as np
from PIL import Image

_END_OF_IMAGE = b"\xff\xd9"
_START_OF_SCAN = b"\xff\xda"
_LAST_COEFFICIENT = 63
_MOST_MISSING = 0.05


def mend(data: bytes) -> bytes | None:
    """The JPEG with an end put on it, or None if too much of it is missing."""
    mended = data + _END_OF_IMAGE
    stream = io.BytesIO(mended)
    image = Image.open(stream, formats=["JPEG"])
    # Opening stops just after the first scan's header, past any embedded thumbnail.
    scans = data[data.rindex(_START_OF_SCAN, 0, stream.tell()) :]
    if len(_channels_in_last_scan(scans)) < len(image.getbands()):
        return None
    image.draft(None, (1, 1))
    # libjpeg paints the blocks that it never received mid-gray.
    rows = np.asarray(image).reshape(image.height, -1)
    missing = ((rows == 127) | (rows == 128)).all(axis=1)
    return None if missing[-1 - int(len(rows) * _MOST_MISSING) :].all() else mended


def _channels_in_last_scan(scans: bytes) -> set[int]:
    """The channels whose finest detail has begun. A progressive JPEG sends that last."""
    channels: set[int] = set()
    for scan in re.finditer(_START_OF_SCAN + rb"\0(.)", scans, re.DOTALL):
        length = scan[1][0] - 2
        header = scans[scan.end() : scan.end() + length]
        if len(header) == length and header[-2] == _LAST_COEFFICIENT and not header[-1] & 0x0F:
            channels.update(header[1:-3:2])
    return channels
