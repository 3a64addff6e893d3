"""Seeded copies of a picture, and simulated pictures that are merely alike."""

import io
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

_FILTERS = [Image.Resampling[name] for name in ("BOX", "BILINEAR", "BICUBIC", "LANCZOS")]
_SHORTEST_SIDE = 64


def saved(picture: Image.Image, quality: int = 90, kind: str = "JPEG") -> bytes:
    picture.save(file := io.BytesIO(), kind, quality=quality)
    return file.getvalue()


def resized(picture: Image.Image, rng: Generator) -> bytes:
    """To between a quarter and nine tenths, but no less than 64 pixels."""
    return saved(_shrunk(picture, rng, least=0.25))


def recompressed(picture: Image.Image, rng: Generator) -> bytes:
    """As JPEG or WebP, at a quality from 20 to 75."""
    return saved(picture, int(rng.integers(20, 76)), str(rng.choice(["JPEG", "WEBP"])))


def cropped(picture: Image.Image, rng: Generator) -> bytes:
    """By up to a tenth at each edge."""
    return saved(_trimmed(picture, rng))


def combined(picture: Image.Image, rng: Generator) -> bytes:
    """Cropped, shrunk by up to half, and saved at a quality from 50 to 85."""
    return saved(_shrunk(_trimmed(picture, rng), rng, least=0.5), int(rng.integers(50, 86)))


def camera_moved(picture: Image.Image, rng: Generator) -> tuple[bytes, bytes]:
    """Two frames of a hand-held burst: turned by 0.5 to 2 degrees and moved by up to 2%."""
    shift = rng.uniform(-0.02, 0.02, 2) * picture.size
    angle = rng.choice([-1, 1]) * rng.uniform(0.5, 2)
    moved = picture.rotate(angle, Image.Resampling.BICUBIC, translate=tuple(shift))
    frame = tuple(np.array([0.06, 0.06, 0.94, 0.94]) * np.tile(picture.size, 2))
    return saved(picture.crop(frame)), saved(moved.crop(frame))


def subject_moved(picture: Image.Image, rng: Generator) -> tuple[bytes, bytes]:
    """Two frames from a tripod: a patch a fifth as wide as the picture moves by 2 to 4%."""
    corner = rng.uniform(0.3, 0.5, 2) * picture.size
    patch = picture.crop((*corner, *(corner + np.multiply(picture.size, 0.2))))
    step = rng.choice([-1, 1], 2) * rng.uniform(0.02, 0.04, 2) * picture.size
    moved = picture.copy()
    moved.paste(patch, tuple((corner + step).astype(int)))
    return saved(picture), saved(moved)


def form(rng: Generator, filled: int = 8) -> Image.Image:
    """A page of one printed form at 100 dpi, with other words in its first `filled` fields."""
    page = Image.new("RGB", (827, 1169), (246, 243, 235))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(17)
    draw.text((70, 70), "REGISTER OF ARRIVALS", "black", ImageFont.load_default(38))
    labels = "Name", "Born", "Trade", "Vessel", "From", "Bound for", "Lodging", "Remarks"
    for row, label in enumerate(labels):
        top = 180 + 110 * row
        draw.rectangle((70, top, 757, top + 90), outline="black", width=2)
        draw.text((82, top + 8), label, "black", font)
        if row < filled:
            letters = rng.choice(list("abcdefghiklmnoprstuvwy   "), rng.integers(12, 40))
            draw.text((190, top + 44), "".join(letters).title(), (30, 30, 70), font)
    return page


COPIES: list[Callable[[Image.Image, Generator], bytes]] = [resized, recompressed, cropped, combined]
BURSTS = [camera_moved, subject_moved]


def _shrunk(picture: Image.Image, rng: Generator, least: float) -> Image.Image:
    scale = rng.uniform(min(max(least, _SHORTEST_SIDE / min(picture.size)), 0.9), 0.9)
    size = round(picture.width * scale), round(picture.height * scale)
    return picture.resize(size, _FILTERS[rng.integers(len(_FILTERS))])


def _trimmed(picture: Image.Image, rng: Generator) -> Image.Image:
    left, top, right, bottom = rng.uniform(0, 0.1, 4) * np.tile(picture.size, 2)
    return picture.crop((left, top, picture.width - right, picture.height - bottom))
