"""The date and caption embedded in a picture, from EXIF, IPTC, XMP and PNG's own text."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
lazy from xml.etree import ElementTree

from PIL import ExifTags, ImageFile, IptcImagePlugin

_LONGEST_CAPTION = 2000  # IPTC's own limit

_EXIF = ExifTags.Base
_WINDOWS_TAGS = (_EXIF.XPTitle, _EXIF.XPSubject, _EXIF.XPComment)
_IPTC_DATE, _IPTC_TIME = (2, 55), (2, 60)
_IPTC_TITLE, _IPTC_HEADLINE, _IPTC_CAPTION = (2, 5), (2, 105), (2, 120)
_XMP_CAPTION = "{http://purl.org/dc/elements/1.1/}description"
_XMP_TITLE = "{http://purl.org/dc/elements/1.1/}title"
_XMP_HEADLINE = "{http://ns.adobe.com/photoshop/1.0/}Headline"
_XMP_TAKEN = "{http://ns.adobe.com/exif/1.0/}DateTimeOriginal"
_XMP_CREATED = "{http://ns.adobe.com/photoshop/1.0/}DateCreated"
_XMP_DIGITISED = "{http://ns.adobe.com/xap/1.0/}CreateDate"

_DATE = re.compile(r"(\d{4})(?:[-:/]?(\d\d)(?:[-:/]?(\d\d)(?:[T ](\d\d):?(\d\d):?(\d\d)?)?)?)?")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_BOILERPLATE = re.compile(
    r"(olympus|sony|minolta|konica minolta|samsung|sanyo|kodak|casio|pentax|ge)"
    r"( digital)?( still)? (camera|dsc)( pictures)?|digital (still )?camera|<.* / .*>"
    r"|default|untitled|exif_jpeg_\w+|dcim[\\/].*|(img|dsc[fn]?)_?\d+(\.\w+)?|[-_.*? ]*"
    r"|created with( the)? gimp",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Metadata:
    taken_at: datetime | None = None
    """Naive: the clock time that the camera wrote."""
    caption: str | None = None


def read_metadata(image: ImageFile.ImageFile) -> Metadata:
    exif, iptc, xmp = (_tolerantly(read, image) for read in (_exif, _iptc, _xmp))
    dates = (
        exif.get(_EXIF.DateTimeOriginal),
        xmp.get(_XMP_TAKEN),
        xmp.get(_XMP_CREATED),
        f"{_text(iptc.get(_IPTC_DATE))}T{_text(iptc.get(_IPTC_TIME))}",
        exif.get(_EXIF.DateTimeDigitized),
        xmp.get(_XMP_DIGITISED),
        image.info.get("Creation Time"),
    )
    captions = (
        xmp.get(_XMP_CAPTION),
        iptc.get(_IPTC_CAPTION),
        exif.get(_EXIF.ImageDescription),
        image.info.get("Description"),
        xmp.get(_XMP_HEADLINE),
        iptc.get(_IPTC_HEADLINE),
        xmp.get(_XMP_TITLE),
        iptc.get(_IPTC_TITLE),
        image.info.get("Title"),
        *map(exif.get, _WINDOWS_TAGS),
    )
    return Metadata(
        taken_at=next(filter(None, map(_date, dates)), None),
        caption=next(filter(None, map(_caption, captions)), None),
    )


def read_orientation(image: ImageFile.ImageFile) -> object:
    """The EXIF orientation as it is stored, which need not be a valid one."""
    with suppress(Exception):
        return image.getexif().get(_EXIF.Orientation)
    return None


def _tolerantly(
    read: Callable[[ImageFile.ImageFile], Mapping[Any, object]], image: ImageFile.ImageFile
) -> Mapping[Any, object]:
    # The parsers raise errors of every kind, and one bad block must not cost the others.
    with suppress(Exception):
        return read(image)
    return {}


def _exif(image: ImageFile.ImageFile) -> dict[int, object]:
    exif = image.getexif()
    tags: dict[int, object] = {
        tag: exif.get(tag) for tag in (_EXIF.ImageDescription, _EXIF.DateTimeOriginal)
    }
    for tag in _WINDOWS_TAGS:
        if isinstance(typed := exif.get(tag), bytes):
            tags[tag] = typed.decode("utf-16-le", "ignore")
    with suppress(Exception):
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
    return tags


def _iptc(image: ImageFile.ImageFile) -> Mapping[tuple[int, int], object]:
    return IptcImagePlugin.getiptcinfo(image) or {}


def _xmp(image: ImageFile.ImageFile) -> dict[str, str]:
    """Each property's text; of several translations, the first, which is the default one."""
    packet = _text(image.info.get("xmp"))
    if not packet or "<!DOCTYPE" in packet:
        return {}
    properties: dict[str, str] = {}
    for element in ElementTree.fromstring(packet).iter():
        properties |= element.attrib
        if element.tag not in properties:
            properties[element.tag] = next(filter(str.strip, element.itertext()), "")
    return properties


def _text(value: object) -> str:
    if isinstance(value, list | tuple) and value:
        value = value[0]
    # Pillow reads EXIF text as Latin-1, though most programs write UTF-8.
    if isinstance(value, str):
        with suppress(UnicodeEncodeError):
            value = value.encode("latin-1")
    if isinstance(value, bytes):
        value = _decode(value)
    if not isinstance(value, str):
        return ""
    # What follows a terminating NUL is leftover memory.
    lines = value.partition("\0")[0].splitlines()
    return _UNPRINTABLE.sub("", "\n".join(lines)).strip()


def _decode(text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("cp1252", "ignore")


def _date(value: object) -> datetime | None:
    if match := _DATE.match(_text(value)):
        year, month, day, hour, minute, second = (int(part) for part in match.groups("0"))
        with suppress(ValueError):
            return datetime(year, month or 1, day or 1, hour, minute, second)
    return None


def _caption(value: object) -> str | None:
    text = _text(value)[:_LONGEST_CAPTION]
    return None if _BOILERPLATE.fullmatch(text) else text
