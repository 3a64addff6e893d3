"""Reaching a picture's original file, and its preview."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from lookalike import store
from lookalike.errors import InvalidInputError, NotFoundError, UnavailableError
from lookalike.imaging.decoder import media_type
from lookalike.imaging.preview import make_view
from lookalike.store.database import Record
from lookalike.store.pictures import Status
from lookalike.store.places import Status as PlaceStatus
from lookalike.workflows.ingest import file_path
from lookalike.workflows.installation import Installation
from lookalike.workflows.pool import Crash
from lookalike.workflows.reading import Reading, Request, digest_of, file_digest, read, with_file
from lookalike.workflows.rescanning import is_inside

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Original:
    path: Path
    shown_path: str
    media_type: str


def present(installation: Installation, picture_id: int) -> Record:
    with installation.database.read() as connection:
        picture = store.pictures.by_id(connection, [picture_id]).get(picture_id)
    if picture is None or picture.status != Status.PRESENT:
        raise NotFoundError(f"There is no picture {picture_id}.")
    return picture


def locate(installation: Installation, picture_id: int) -> tuple[Path, str]:
    """The first original within reach, and its path as shown."""
    with installation.database.read() as connection:
        places = store.places.of_pictures(connection, [picture_id]).get(picture_id, [])
        roots = [store.folders.root(row).resolve() for row in store.folders.added(connection)]
    reason = "The original is out of reach. Its drive may be offline."
    for place in places:
        if place.folder_id is None:
            path = installation.files.uploads / os.fsdecode(place.raw_path)
        # The file may have been swapped for a link since it was scanned.
        elif not is_inside(path := file_path(place).resolve(), roots, installation.files.root):
            continue
        if not (path.is_file() and os.access(path, os.R_OK)):
            continue
        if _still_holds(installation, place, path):
            return path, place.path
        reason = "The file has changed since it was indexed. The next scan reads it again."
    raise UnavailableError(reason)


def _still_holds(installation: Installation, place: Record, path: Path) -> bool:
    """On a network share, another picture may lie here for minutes before a scan finds out."""
    stat = path.stat()
    is_as_read = (stat.st_size, stat.st_mtime_ns) == (place.size, place.mtime_ns)
    if place.folder_id is None or (is_as_read and place.status == PlaceStatus.READY):
        return True
    digest = file_digest(path)
    with installation.database.read() as connection:
        found = store.pictures.by_content(connection, [digest]).get(digest)
    return found is not None and found.id == place.picture_id


def original(installation: Installation, picture_id: int) -> Original:
    path, shown_path = locate(installation, present(installation, picture_id).id)
    return Original(path, shown_path, with_file(media_type, path))


def decode_original[R](
    installation: Installation, picture_id: int, decode: Callable[[BinaryIO], R]
) -> R:
    path, _ = locate(installation, picture_id)
    result = installation.pool.run(partial(with_file, decode), path)
    if isinstance(result, Crash):
        raise UnavailableError("The original crashed the decoder.")
    return result


def view(installation: Installation, picture: Record) -> bytes:
    """A large JPEG, or the preview while the original cannot give one."""
    with suppress(UnavailableError, InvalidInputError):
        return decode_original(installation, picture.id, make_view)
    return preview(installation, picture)


def preview(installation: Installation, picture: Record) -> bytes:
    """The stored preview, made again from the original if it is lost or damaged."""
    with suppress(FileNotFoundError):
        jpeg = installation.files.preview(picture.digest).read_bytes()
        if digest_of(jpeg) == picture.preview_digest:
            return jpeg
    log.warning("The preview of picture %d is lost or damaged.", picture.id)
    installation.files.preview(picture.digest).unlink(missing_ok=True)
    reading = installation.pool.run(read, Request(locate(installation, picture.id)[0]))
    with installation.database.write() as connection:
        if isinstance(reading, Reading):
            found = store.pictures.by_content(connection, [reading.digest]).get(reading.digest)
            if found and found.id == picture.id and found.status != Status.DELETED:
                jpeg = reading.preview.jpeg
                installation.files.write_preview(picture.digest, jpeg)
                store.pictures.set_values(connection, [picture.id], preview_digest=digest_of(jpeg))
                return jpeg
    raise UnavailableError("The preview is lost, and the original is no longer this picture.")
