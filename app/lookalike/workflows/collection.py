"""Uploading pictures to the collection, and deleting them from it."""

import os
import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection
lazy import skimage.data

from lookalike import store
from lookalike.arrays import Vectors
from lookalike.errors import InvalidInputError
from lookalike.features import FEATURES
from lookalike.store.database import Record
from lookalike.store.pictures import Status
from lookalike.store.places import Status as PlaceStatus
from lookalike.workflows import originals
from lookalike.workflows.filling import vectors_ahead
from lookalike.workflows.ingest import admit
from lookalike.workflows.installation import Installation
from lookalike.workflows.reading import Reading, Request, Unusable, blame_crash, read

_SAMPLES = (
    "astronaut.png", "brick.png", "camera.png", "cell.png", "chelsea.png", "clock_motion.png",
    "coffee.png", "coins.png", "grass.png", "gravel.png", "horse.png", "hubble_deep_field.jpg",
    "ihc.png", "moon.png", "motorcycle_left.png", "motorcycle_right.png", "page.png",
    "retina.jpg", "rocket.jpg", "text.png",
)  # fmt: skip


@dataclass(frozen=True)
class Received:
    path: Path
    reading: Reading
    vectors: dict[str, Vectors]


def upload(installation: Installation, file: BinaryIO, name: str) -> tuple[int, bool]:
    """The picture's id, searchable on return, and whether it is new to the collection."""
    with installation.files.receive(file) as path:
        received = prepare(installation, path)
        digest = received.reading.digest
        with installation.database.write() as connection:
            known = store.pictures.by_content(connection, [digest]).get(digest)
            picture_id = keep(installation, connection, received)
            places = store.places.of_pictures(connection, [picture_id]).get(picture_id, [])
            if not any(place.folder_id is None for place in places):
                store.places.add(connection, [upload_place(received.reading, picture_id, name)])
            store.pictures.settle(connection, [picture_id])
    return picture_id, known is None or known.status != Status.PRESENT


def prepare(installation: Installation, path: Path) -> Received:
    """The slow part of an upload, which must not keep other writers waiting."""
    reading = read_or_raise(installation, path)
    return Received(path, reading, vectors_ahead(installation, reading))


def read_or_raise(installation: Installation, path: Path) -> Reading:
    result = blame_crash(installation.pool.run(read, Request(path)))
    if isinstance(result, Unusable):
        raise result.error
    assert isinstance(result, Reading)
    return result


def keep(installation: Installation, connection: Connection, received: Received) -> int:
    """Store a received file and admit its picture. Uploading a deleted one brings it back."""
    reading = received.reading
    known = store.pictures.by_content(connection, [reading.digest]).get(reading.digest)
    if known and known.status == Status.DELETED:
        store.pictures.set_values(connection, [known.id], status=Status.MISSING)
    installation.files.keep_upload(received.path, reading.digest)
    picture_id = admit(installation, connection, [(reading, None)])[reading.digest]
    for name, vector in received.vectors.items():
        store.vectors.save(connection, name, FEATURES[name].version, {picture_id: vector})
    return picture_id


def file_name(name: str) -> str:
    return store.places.as_text(re.split(r"[/\\]", name)[-1])[-255:] or "upload"


def upload_place(reading: Reading, picture_id: int, name: str) -> dict[str, object]:
    return {
        "raw_path": reading.digest.encode(),
        "path": file_name(name),
        "status": PlaceStatus.READY,
        "picture_id": picture_id,
    }


def add_samples(installation: Installation) -> int:
    for name in _SAMPLES:
        with Path(skimage.data.legacy_data_dir, name).open("rb") as file:
            upload(installation, file, name)
    return len(_SAMPLES)


def delete(installation: Installation, picture_id: int, heir: int | None = None) -> None:
    """Files in folders are left alone. An upload's copy is ours, and goes with the preview."""
    if heir == picture_id:
        raise InvalidInputError("A picture cannot be its own heir.")
    with installation.database.write() as connection:
        originals.present(installation, picture_id)
        if heir is not None:
            _bequeath(connection, picture_id, originals.present(installation, heir).id)
        uploads = withdraw(connection, picture_id)
    drop_unused_files(installation, picture_id, uploads)


def _bequeath(connection: Connection, picture_id: int, heir: int) -> None:
    """The heir gets the marks, the fields and the external id that it lacks."""
    store.sessions.hand_on(connection, picture_id, heir)
    places = store.places.of_pictures(connection, [picture_id, heir])
    home, *_ = sorted(places[heir], key=lambda place: place.external_id is None)
    fields = store.fields.of_places(connection, [home.id, *(p.id for p in places[picture_id])])
    merged = dict(ChainMap(*fields.values()))
    store.catalogue.change_fields(connection, {home.id: merged})
    holder = next((place for place in places[picture_id] if place.external_id), None)
    if holder and not home.external_id:
        moved = {holder.id: None, home.id: holder.external_id}
        updates = [{"place_id": key, "external_id": value} for key, value in moved.items()]
        store.places.set_values(connection, updates)
        store.pictures.set_values(connection, [heir])


def withdraw(connection: Connection, picture_id: int) -> list[Record]:
    """Mark a picture as deleted. Returns the places of its uploads, which are removed."""
    places = store.places.of_pictures(connection, [picture_id]).get(picture_id, [])
    uploads = [place for place in places if place.folder_id is None]
    store.places.remove(connection, [place.id for place in uploads])
    store.vectors.drop_pictures(connection, [picture_id])
    store.pictures.set_values(
        connection,
        [picture_id],
        status=Status.DELETED,
        caption=None,
        taken_at=None,
        perceptual_hash=None,
    )
    return uploads


def drop_unused_files(installation: Installation, picture_id: int, left: Sequence[Record]) -> None:
    """The preview of a deleted picture, and our copies for places that it has left."""
    # After the commit, so that a failure loses nothing; as a writer, so that no upload races it.
    with installation.database.write() as connection:
        picture = store.pictures.by_id(connection, [picture_id])[picture_id]
        if picture.status == Status.DELETED:
            installation.files.preview(picture.digest).unlink(missing_ok=True)
        places = store.places.of_pictures(connection, [picture_id]).get(picture_id, [])
        copies = {place.raw_path for place in left if place.folder_id is None}
        for name in copies - {place.raw_path for place in places}:
            (installation.files.uploads / os.fsdecode(name)).unlink(missing_ok=True)
