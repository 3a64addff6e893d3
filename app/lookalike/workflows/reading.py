"""The one read of an original: its digest, its preview and its first vector.

This runs in pool processes, so it imports neither settings nor the database.
"""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from lookalike.arrays import Vectors
from lookalike.duplicates.resized import perceptual_hash
from lookalike.errors import InvalidInputError
from lookalike.features import classic
from lookalike.features.feature import ModelSource
from lookalike.imaging.decoder import SUFFIXES, NotAPictureError
from lookalike.imaging.formats import recognise
from lookalike.imaging.preview import Preview, make_preview, preview_pixels
from lookalike.store.files import preview_path
from lookalike.workflows.pool import Crash


@dataclass(frozen=True)
class Request:
    path: Path
    previews: Path | None = None
    """If given, content that already has a preview in this directory is not decoded."""


@dataclass(frozen=True)
class Reading:
    digest: str
    preview: Preview
    classic: Vectors
    perceptual_hash: int


@dataclass(frozen=True)
class Seen:
    digest: str


@dataclass(frozen=True)
class Unusable:
    error: InvalidInputError
    may_pass: bool = False
    """The fault is not in the file's content, so it is worth another try."""

    def is_worth_listing(self, path: Path) -> bool:
        """Sidecars, videos and documents live among pictures, and are nobody's mistake."""
        return not isinstance(self.error, NotAPictureError) or path.suffix.lower() in SUFFIXES


def read(request: Request) -> Reading | Seen | Unusable:
    try:
        with request.path.open("rb") as file:
            before = _size_and_time(file)
            result = _read(file, request.previews)
            if _size_and_time(file) != before:
                return Unusable(InvalidInputError("The file was still being written."), True)
            return result
    except InvalidInputError as error:
        return Unusable(error, may_pass=isinstance(error.__cause__, OSError))
    except OSError as error:
        return Unusable(InvalidInputError(f"The file cannot be read: {error.strerror}."), True)


def with_file[R](decode: Callable[[BinaryIO], R], path: Path) -> R:
    with path.open("rb") as file:
        return decode(file)


def blame_crash[R](result: R | Crash) -> R | Unusable:
    if isinstance(result, Crash):
        return Unusable(InvalidInputError("The file crashed or hung the decoder."))
    return result


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return _digest(file)


def _read(file: BufferedReader, previews: Path | None) -> Reading | Seen:
    # What is no picture is refused from its header below, so a video is never hashed.
    digest = _digest(file) if recognise(file) else ""
    if digest and previews and preview_path(previews, digest).exists():
        return Seen(digest)
    preview = make_preview(file)
    vectors = classic.FEATURE.load(ModelSource())([preview_pixels(preview.jpeg)])
    return Reading(digest, preview, vectors[0], perceptual_hash(preview.jpeg))


def _digest(file: BufferedReader) -> str:
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    file.seek(0)
    return digest


def _size_and_time(file: BinaryIO) -> tuple[int, int]:
    stat = os.fstat(file.fileno())
    return stat.st_size, stat.st_mtime_ns
