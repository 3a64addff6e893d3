"""Query pictures: uploads and crops that are searched with, but never join the collection."""

import io
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection

from lookalike import store
from lookalike.arrays import Vectors
from lookalike.duplicates.resized import likely_hashes, original_among
from lookalike.errors import InvalidInputError, NotFoundError, UnavailableError
from lookalike.features import FEATURES
from lookalike.imaging.geometry import Box
from lookalike.imaging.preview import make_crop
from lookalike.store.database import Record
from lookalike.store.pictures import Status
from lookalike.workflows import originals
from lookalike.workflows.collection import read_or_raise
from lookalike.workflows.installation import Installation
from lookalike.workflows.reading import digest_of, file_digest

_KEPT_FOR = timedelta(days=30)
_MOST_COMPARED = 50


def from_stream(installation: Installation, file: BinaryIO) -> str:
    with installation.files.receive(file) as path:
        return _from_copy(installation, path)


def from_file(installation: Installation, path: Path) -> str:
    """It may be a pipe, which only this process can read, and only once."""
    try:
        with path.open("rb") as file:
            return from_stream(installation, file)
    except OSError as error:
        raise InvalidInputError(f"Cannot search with {path}: {error.strerror}.") from None


def crop_picture(installation: Installation, picture_id: int, box: Box) -> str:
    picture = originals.present(installation, picture_id)
    try:
        crop = originals.decode_original(installation, picture_id, partial(make_crop, box=box))
    except UnavailableError:
        crop = make_crop(io.BytesIO(originals.preview(installation, picture)), box)
    return _add(installation, crop.jpeg)


def crop_upload(installation: Installation, upload_id: str, box: Box) -> str:
    jpeg = preview(installation, get(installation, upload_id))
    return _add(installation, make_crop(io.BytesIO(jpeg), box).jpeg)


def get(installation: Installation, upload_id: str) -> Record:
    with installation.database.read() as connection:
        return existing(connection, upload_id)


def existing(connection: Connection, upload_id: str) -> Record:
    if (upload := store.uploads.get(connection, upload_id)) is None:
        raise NotFoundError("There is no such query picture. Upload it again.")
    return upload


def twin(installation: Installation, upload: Record) -> Record | None:
    """The collection's picture with the same content."""
    with installation.database.read() as connection:
        return _picture_with(connection, upload.digest)


def original(installation: Installation, upload: Record) -> int | None:
    """The collection's picture that it is, as the same file or as a resized copy."""
    if picture := twin(installation, upload):
        return int(picture.id)
    jpeg = preview(installation, upload)
    with installation.database.read() as connection:
        found = store.pictures.by_perceptual_hash(connection, likely_hashes(jpeg), _MOST_COMPARED)
    previews = {}
    for candidate in found:
        with suppress(UnavailableError):
            previews[candidate.id] = originals.preview(installation, candidate)
    return original_among(jpeg, previews)


def preview(installation: Installation, upload: Record) -> bytes:
    if upload.preview is not None:
        return bytes(upload.preview)
    if (picture := twin(installation, upload)) is None:
        raise NotFoundError("This query picture has been deleted from the collection.")
    return originals.preview(installation, picture)


def vector(installation: Installation, upload: Record, name: str) -> Vectors:
    version = FEATURES[name].version
    with installation.database.read() as connection:
        if (stored := store.uploads.vector(connection, upload.id, name, version)) is not None:
            return stored
    computed: Vectors = installation.extractors.describe(name, [preview(installation, upload)])[0]
    with installation.database.write() as connection:
        store.uploads.save_vector(connection, upload.id, name, version, computed)
    return computed


def drop_expired(installation: Installation) -> None:
    """Those that a session refers to stay for good."""
    installation.files.drop_abandoned()
    with installation.database.write() as connection:
        store.uploads.drop_unused(connection, datetime.now(UTC) - _KEPT_FOR)


def _from_copy(installation: Installation, path: Path) -> str:
    """Content that the collection holds is not even decoded."""
    digest = file_digest(path)
    with installation.database.read() as connection:
        is_known = _picture_with(connection, digest) is not None
    jpeg = None if is_known else read_or_raise(installation, path).preview.jpeg
    with installation.database.write() as connection:
        return store.uploads.add(connection, digest, jpeg)


def _add(installation: Installation, jpeg: bytes) -> str:
    with installation.database.write() as connection:
        return store.uploads.add(connection, digest_of(jpeg), jpeg)


def _picture_with(connection: Connection, digest: str) -> Record | None:
    picture = store.pictures.by_content(connection, [digest]).get(digest)
    return picture if picture and picture.status != Status.DELETED else None
