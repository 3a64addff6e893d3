import struct
from datetime import datetime

import pytest
from PIL import ExifTags, PngImagePlugin

from lookalike.imaging.metadata import Metadata
from tests.imaging.pictures import exif_of, photo, preview_of, saved

TAG = ExifTags.Base


def xmp_of(caption, date=""):
    return f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
             xmlns:dc="http://purl.org/dc/elements/1.1/"
             xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/">
      <rdf:Description photoshop:DateCreated="{date}">
        <dc:description><rdf:Alt>
          <rdf:li xml:lang="x-default">{caption}</rdf:li>
          <rdf:li xml:lang="de">Anders</rdf:li>
        </rdf:Alt></dc:description>
      </rdf:Description>
    </rdf:RDF><?xpacket end="w"?>""".encode()


def iptc_of(fields):
    """A JPEG segment that holds these fields of IPTC's second record."""
    record = b"".join(
        struct.pack(">3BH", 0x1C, 2, n, len(text)) + text for n, text in fields.items()
    )
    body = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(record)) + record
    return b"\xff\xed" + struct.pack(">H", len(body) + 2) + body


def metadata_of(name="JPEG", **options):
    return preview_of(saved(photo(), name, **options)).metadata


def caption_of(description):
    return metadata_of(exif=exif_of({TAG.ImageDescription: description})).caption


def test_a_bare_picture_has_none():
    assert metadata_of() == Metadata(None, None)


@pytest.mark.parametrize("name", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_exif(name):
    taken = {TAG.DateTimeOriginal: "2019:07:14 09:30:05"}
    exif = exif_of({TAG.ImageDescription: "Harbour", ExifTags.IFD.Exif: taken})
    assert metadata_of(name, exif=exif) == Metadata(datetime(2019, 7, 14, 9, 30, 5), "Harbour")


@pytest.mark.parametrize("name", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_xmp(name):
    xmp = xmp_of("Café &amp; 港", "1935-06-02T14:05+02:00")
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", xmp.decode())
    found = metadata_of(name, xmp=xmp, pnginfo=chunks, tiffinfo={TAG.XMLPacket: xmp})
    assert found == Metadata(datetime(1935, 6, 2, 14, 5), "Café & 港")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_iptc(encoding):
    fields = {55: b"19350602", 60: b"140507+0100", 120: "Café “Nord”".encode(encoding)}
    assert metadata_of(extra=iptc_of(fields)) == Metadata(
        datetime(1935, 6, 2, 14, 5, 7), "Café “Nord”"
    )


def test_the_date_of_the_picture_beats_that_of_its_scan_and_an_edited_caption_the_cameras():
    scanned = {TAG.DateTimeDigitized: "2020:01:01 10:00:00"}
    exif = exif_of({TAG.ImageDescription: "Old", ExifTags.IFD.Exif: scanned})
    assert metadata_of(exif=exif, xmp=xmp_of("New", "1935")) == Metadata(
        datetime(1935, 1, 1), "New"
    )


@pytest.mark.parametrize("date", ["0000:00:00 00:00:00", "    :  :     :  :  ", "2019:02:30", "?"])
def test_an_impossible_date_is_none(date):
    exif = exif_of({ExifTags.IFD.Exif: {TAG.DateTimeOriginal: date}})
    assert metadata_of(exif=exif).taken_at is None


@pytest.mark.parametrize("tag", [TAG.XPTitle, TAG.XPSubject, TAG.XPComment])
def test_text_typed_in_windows(tag):
    exif = exif_of({tag: "Kraan 港\0".encode("utf-16-le")})
    assert metadata_of(exif=exif).caption == "Kraan 港"


def test_a_headline_or_a_title_stands_in_for_a_missing_caption():
    fields = {120: b"Caption", 105: b"Headline", 5: b"Title"}
    for number, text in list(fields.items()):
        assert metadata_of(extra=iptc_of(fields)).caption == text.decode()
        del fields[number]
    headline = xmp_of("News").replace(b"dc:description", b"photoshop:Headline")
    assert metadata_of(xmp=headline).caption == "News"


@pytest.mark.parametrize("keyword", ["Description", "Title"])
def test_the_text_chunks_of_a_png(keyword):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text(keyword, "Zürich 港")
    chunks.add_text("Creation Time", "1935:06:02 14:05:07")
    found = metadata_of("PNG", pnginfo=chunks)
    assert found == Metadata(datetime(1935, 6, 2, 14, 5, 7), "Zürich 港")


@pytest.mark.parametrize(
    ("stored", "caption"),
    [
        ("Zürich".encode(), "Zürich"),
        ("Zürich".encode("latin-1"), "Zürich"),
        (b"  Crane \0\xff\xfe leftovers", "Crane"),
        (b"Two\r\nlines\x1b\x07", "Two\nlines"),
        (b"Sony camera on a table", "Sony camera on a table"),
        (b"x" * 5000, "x" * 2000),
        ("🌅".encode(), "🌅"),
        (b"OLYMPUS DIGITAL CAMERA         ", None),
        (b"SONY DSC", None),
        (b"DCIM\\100GOPRO\\GOPR0001.JPG", None),
        (b"<Digimax S500 / Kenox S500>", None),
        (b"default", None),
        (b"Created with GIMP", None),
        (b"               ", None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_captions_are_clean_text(stored, caption):
    assert caption_of(stored) == caption


@pytest.mark.parametrize(
    "broken",
    [
        {"xmp": xmp_of("Cut short")[:-60]},
        {"xmp": b'<!DOCTYPE a [<!ENTITY b "Entity">]>' + xmp_of("&b;")},
        {"extra": iptc_of({120: b"Garbled"}).replace(b"\x1c\x02", b"\x77\x77")},
    ],
    ids=["cut XMP", "XMP with entities", "IPTC"],
)
def test_a_malformed_block_costs_no_other(broken):
    assert metadata_of(exif=exif_of({TAG.ImageDescription: "Kept"}), **broken).caption == "Kept"
