"""Pictures under the caller's own ids, with their fields.

An entry is a place that has an external id, so two entries can share one picture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import NotFoundError
from lookalike.store.catalogue import Changes
from lookalike.store.database import Record
from lookalike.workflows import collection
from lookalike.workflows.browsing import Picture, summaries
from lookalike.workflows.installation import Installation
from lookalike.workflows.reading import file_digest


@dataclass(frozen=True)
class Entry:
    external_id: str
    picture: Picture
    sha256: list[str]
    fields: dict[str, str]


def get(installation: Installation, external_id: str) -> Entry:
    with installation.database.read() as connection:
        if found := _described(connection, [_existing(connection, external_id)]):
            return found[0]
    raise _unknown(external_id)


def page(installation: Installation, after: str, limit: int) -> tuple[list[Entry], str | None]:
    """In the order of their ids, and where the next page starts."""
    with installation.database.read() as connection:
        places = store.catalogue.entries(connection, after, limit + 1)
        entries = _described(connection, places[:limit])
    return entries, places[limit - 1].external_id if len(places) > limit else None


def picture_id(installation: Installation, external_id: str) -> int:
    with installation.database.read() as connection:
        return int(_existing(connection, external_id).picture_id)


def put(
    installation: Installation, external_id: str, file: BinaryIO, name: str, fields: Changes | None
) -> bool:
    """Says whether the entry is new. Without `fields`, it keeps those that it has."""
    with installation.files.receive(file) as path:
        digest = file_digest(path)
        # Most of a sync is pictures that have not changed, and those are not even decoded.
        with installation.database.write() as connection:
            place = store.catalogue.entry(connection, external_id)
            if place and _holds(installation, connection, place, digest, name):
                if fields is not None:
                    store.catalogue.replace_fields(connection, place.id, fields)
                return False
        received = collection.prepare(installation, path)
        return _put_new_content(installation, external_id, received, name, fields)


def change_fields(installation: Installation, external_id: str, changes: Changes) -> None:
    with installation.database.write() as connection:
        store.catalogue.change_fields(connection, {_existing(connection, external_id).id: changes})


def delete(installation: Installation, external_id: str) -> None:
    """The picture leaves the collection too, unless it has another place."""
    with installation.database.write() as connection:
        place = _existing(connection, external_id)
        key = place.picture_id
        is_last = len(store.places.of_pictures(connection, [key])[key]) == 1
        _release(connection, place)
        if is_last:
            collection.withdraw(connection, key)
    collection.drop_unused_files(installation, key, [place])


def _holds(
    installation: Installation, connection: Connection, place: Record, digest: str, name: str
) -> bool:
    if place.folder_id is None:
        is_same = (place.raw_path, place.path) == (digest.encode(), collection.file_name(name))
        return is_same and (installation.files.uploads / digest).exists()
    return bool(place.picture_id == store.transfer.ids_of(connection, [digest]).get(digest))


def _put_new_content(
    installation: Installation,
    external_id: str,
    received: collection.Received,
    name: str,
    fields: Changes | None,
) -> bool:
    with installation.database.write() as connection:
        is_new = store.catalogue.entry(connection, external_id) is None
        before = next(iter(store.catalogue.holders(connection, [external_id])), None)
        if before:
            if fields is None:
                fields = store.fields.of_places(connection, [before.id])[before.id]
            # First, so that a file whose metadata alone was rewritten stays the same picture.
            _release(connection, before)
        key = collection.keep(installation, connection, received)
        place = collection.upload_place(received.reading, key, name)
        store.places.add(connection, [place | {"external_id": external_id}])
        store.pictures.settle(connection, [key])
        store.catalogue.replace_fields(
            connection, _existing(connection, external_id).id, fields or {}
        )
    if before and before.folder_id is None:
        collection.drop_unused_files(installation, before.picture_id, [before])
    return is_new


def _release(connection: Connection, place: Record) -> None:
    """An upload's place goes altogether. A file in a folder only loses its id and fields."""
    if place.folder_id is None:
        store.places.remove(connection, [place.id])
    else:
        store.places.set_values(connection, [{"place_id": place.id, "external_id": None}])
        store.catalogue.replace_fields(connection, place.id, {})
    store.pictures.settle(connection, [place.picture_id])


def _existing(connection: Connection, external_id: str) -> Record:
    if (place := store.catalogue.entry(connection, external_id)) is None:
        raise _unknown(external_id)
    return place


def _unknown(external_id: str) -> NotFoundError:
    return NotFoundError(f"No picture has the external id {external_id!r}.")


def _described(connection: Connection, places: Sequence[Record]) -> list[Entry]:
    pictures = summaries(connection, {place.picture_id for place in places})
    digests = store.transfer.digests_of(connection, pictures)
    fields = store.fields.of_places(connection, [place.id for place in places])
    return [
        Entry(place.external_id, picture, digests[picture.id], fields[place.id])
        for place in places
        if (picture := pictures.get(place.picture_id))
    ]
