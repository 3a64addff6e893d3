"""The picture formats that are recognised, and which of them can be read."""

import re
from dataclasses import dataclass
from typing import BinaryIO

MOST_MEGAPIXELS = 256

_HEADER_BYTES = 64


@dataclass(frozen=True)
class Format:
    name: str
    signature: bytes
    """A regular expression for the start of the file."""
    suffixes: str
    media_type: str = "application/octet-stream"
    plugin: str | None = None
    """The only Pillow plugin that sees such a file. Without one it is reported as unsupported."""
    megapixels: int = MOST_MEGAPIXELS
    """The limit: about what its decoder can hold in 1.5 GB."""


# The first match wins: RAW files can start as TIFF does, and AVIF files as HEIF does.
FORMATS = (
    Format("JPEG", rb"\xff\xd8\xff", ".jpg .jpeg .jpe .jfif .mpo", "image/jpeg", "JPEG"),
    Format("PNG", rb"\x89PNG\r\n\x1a\n", ".png .apng", "image/png", "PNG"),
    Format("GIF", rb"GIF8[79]a", ".gif", "image/gif", "GIF"),
    Format("WebP", rb"RIFF....WEBP", ".webp", "image/webp", "WEBP", megapixels=110),
    Format(
        "Camera RAW",
        rb"II\*\0....CR\x02|....ftypcrx |II....HEAPCCDR|FUJIFILMCCD|IIR[OS]\x08\0|IIU\0|FOVb|\0MRM",
        ".3fr .arw .cr2 .cr3 .crw .dng .erf .iiq .mrw .nef .nrw .orf .pef .raf .rw2 .sr2 .srw .x3f",
    ),
    Format("TIFF", rb"II[*+]\0|MM\0[*+]", ".tif .tiff", "image/tiff", "TIFF"),
    Format("BMP", rb"BM.{12}[\x0c-\x7c]\0\0\0", ".bmp", "image/bmp", "BMP"),
    Format("AVIF", rb"....ftyp(....){0,8}avi[fs]", ".avif", "image/avif", "AVIF", megapixels=160),
    Format(
        "HEIF",
        rb"....ftyp(he[iv][cxms]|m[is]f1)",
        ".heic .heif .hif",
        "image/heic",
        "HEIF",
        megapixels=210,
    ),
    Format(
        "JPEG 2000",
        rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
        ".jp2 .j2k .jpf .jpx",
        "image/jp2",
        "JPEG2000",
        megapixels=75,
    ),
    Format(
        "Netpbm",
        rb"P[1-6]\s+(#|\d+\s+\d)",
        ".pbm .pgm .ppm .pnm",
        "image/x-portable-anymap",
        "PPM",
    ),
    Format("JPEG XL", rb"\xff\x0a|\0\0\0\x0cJXL ", ".jxl"),
    Format("JPEG XR", rb"II\xbc\x01", ".jxr .wdp"),
    Format("Photoshop", rb"8BPS\0", ".psd .psb"),
    Format("GIMP", rb"gimp xcf ", ".xcf"),
    Format("OpenEXR", rb"\x76\x2f\x31\x01", ".exr"),
    Format("EPS", rb"%!PS-Adobe-\S+ EPSF|\xc5\xd0\xd3\xc6", ".eps"),
    Format("SVG", rb"\s*<svg\b", ".svg .svgz"),
)

OTHER_SUFFIXES = frozenset({".dds", ".hdr", ".ico", ".pcx", ".qoi", ".tga"})
"""Unsupported formats that are known by their suffix alone."""


def recognise(file: BinaryIO) -> Format | None:
    """Name a file's format from its first bytes, and leave it at its start."""
    file.seek(0)
    header = file.read(_HEADER_BYTES)
    file.seek(0)
    return next((each for each in FORMATS if re.match(each.signature, header, re.DOTALL)), None)
