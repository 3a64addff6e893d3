"""Looking through the collection, and at what is known about a picture."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import NotFoundError
from lookalike.store.database import Record
from lookalike.store.filters import Filter
from lookalike.store.places import Status, as_text
from lookalike.workflows import originals
from lookalike.workflows.installation import Installation


@dataclass(frozen=True)
class Page[T]:
    items: list[T]
    next: int | None
    """Where the next page starts, if there is one."""


@dataclass(frozen=True)
class Picture:
    id: int
    path: str
    width: int
    height: int
    external_ids: list[str]


@dataclass(frozen=True)
class Place:
    folder: str | None
    path: str
    online: bool
    external_id: str | None
    fields: dict[str, str]


@dataclass(frozen=True)
class Details(Picture):
    taken_at: datetime | None
    caption: str | None
    places: list[Place]


@dataclass(frozen=True)
class Failure:
    folder: str
    path: str
    reason: str


def summaries(connection: Connection, picture_ids: Collection[int]) -> dict[int, Picture]:
    """By id, for those that are in the collection."""
    return summarised(store.pictures.with_paths(connection, picture_ids))


def summarised(places: Iterable[Sequence[Any]]) -> dict[int, Picture]:
    """By id, from rows as `store.pictures.with_paths` gives them."""
    found: dict[int, Picture] = {}
    for key, width, height, path, external_id in places:
        if key not in found:
            found[key] = Picture(key, path, width, height, [])
        if external_id:
            found[key].external_ids.append(external_id)
    return found


def page(installation: Installation, wanted: Filter, after: int, limit: int) -> Page[Picture]:
    with installation.database.read() as connection:
        ids = store.filters.page(connection, wanted, after, limit + 1)
        found = summaries(connection, ids[:limit])
    items = [found[key] for key in ids[:limit] if key in found]
    return Page(items, ids[limit - 1] if len(ids) > limit else None)


def within(installation: Installation, folder: str) -> Filter:
    """For a path as results show it, or else for one on this machine."""
    on_disk = Path(folder).expanduser().resolve()
    meanings = [] if Path(folder).is_absolute() else [Filter(folder)]
    with installation.database.read() as connection:
        meanings += [
            Filter(on_disk.relative_to(root).as_posix(), folder_id=added.id)
            for added in store.folders.added(connection)
            if on_disk.is_relative_to(root := store.folders.root(added))
        ]
        for wanted in meanings:
            if store.filters.page(connection, wanted, after=0, limit=1):
                return wanted
    raise NotFoundError(f"The collection has no pictures in {as_text(folder)}.")


def details(installation: Installation, picture_id: int) -> Details:
    picture = originals.present(installation, picture_id)
    with installation.database.read() as connection:
        rows = store.places.of_pictures(connection, [picture_id]).get(picture_id)
        if not rows:
            raise NotFoundError(f"There is no picture {picture_id}.")
        fields = store.fields.of_places(connection, [row.id for row in rows])
    places = [
        Place(_folder_name(row), row.path, not row.offline, row.external_id, fields[row.id])
        for row in rows
    ]
    size = picture.width, picture.height
    shown = summarised((picture_id, *size, row.path, row.external_id) for row in rows)
    summary = vars(shown[picture_id])
    return Details(**summary, taken_at=picture.taken_at, caption=picture.caption, places=places)


def subfolders(installation: Installation, parent: str) -> dict[str, int]:
    """The folders directly under a path, with how many files each holds."""
    prefix = store.filters.folder_prefix(parent)
    rows = installation.remembered(store.filters.subfolders, prefix)
    return {prefix + row.name: row.images for row in rows}


def field_values(installation: Installation, most: int) -> dict[str, list[str]]:
    return installation.remembered(store.catalogue.commonest_values, most)


def failures(installation: Installation, after: int = 0, limit: int | None = None) -> Page[Failure]:
    with installation.database.read() as connection:
        rows: Sequence[Record] = store.places.with_status(
            connection, Status.FAILED, after=after, limit=limit and limit + 1
        )
    items = [Failure(as_text(row.raw_root), row.path, row.reason) for row in rows[:limit]]
    return Page(items, rows[len(items) - 1].id if len(rows) > len(items) else None)


def _folder_name(place: Record) -> str | None:
    """Only the name: where it lies on the server is an admin's business."""
    return place.raw_root and as_text(Path(os.fsdecode(place.raw_root)).name)
