"""Looking at the copies that were found, and setting apart those that are none."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from lookalike import store
from lookalike.duplicates.verification import locate
from lookalike.errors import ConflictError, NotFoundError
from lookalike.store.database import Record
from lookalike.workflows import originals
from lookalike.workflows.browsing import Page, Picture, summaries
from lookalike.workflows.ingest import file_path
from lookalike.workflows.installation import Installation

MOST_SHOWN = 50


@dataclass(frozen=True)
class File:
    folder: str | None
    """The folder that was added, or null for an upload. Removing an upload erases its file."""
    path: str
    external_id: str | None


@dataclass(frozen=True)
class Copy(Picture):
    file_size: int | None
    taken_at: datetime | None
    places: list[File]
    place_count: int
    only_uploaded: bool


@dataclass(frozen=True)
class Group:
    id: int
    size: int
    images: list[Copy]


@dataclass(frozen=True)
class Dismissal:
    id: int
    created_at: datetime
    images: list[Picture]
    others: list[Picture]


def groups(installation: Installation, after: int, limit: int) -> Page[Group]:
    """In the order in which they were found, each with its best copy first."""
    with installation.database.read() as connection:
        rows = store.duplicates.groups(connection, after, limit + 1)
        items = []
        for row in rows[:limit]:
            ids = store.duplicates.members(connection, row.group_id, MOST_SHOWN)
            copies = sorted(_copies(installation, connection, ids), key=_worth, reverse=True)
            items.append(Group(row.group_id, row.size, copies))
    return Page(items, items[-1].id if len(rows) > limit else None)


def identical(installation: Installation, after: int, limit: int) -> Page[Copy]:
    with installation.database.read() as connection:
        ids = store.duplicates.in_several_places(connection, after, limit + 1)
        items = _copies(installation, connection, ids[:limit])
    items = [item for item in items if item.place_count > 1]
    return Page(items, ids[limit - 1] if len(ids) > limit else None)


def alignment(installation: Installation, first: int, second: int) -> list[float] | None:
    """Where the second picture lies in the first."""
    pictures = (originals.present(installation, key) for key in (first, second))
    box = locate(*(originals.preview(installation, picture) for picture in pictures))
    return None if box is None else box.round(5).tolist()


def dismiss(installation: Installation, picture_ids: Collection[int]) -> int:
    with installation.database.write() as connection:
        found = store.duplicates.group_ids(connection, picture_ids)
        group_ids = set(found.values())
        if found.keys() != set(picture_ids) or len(group_ids) != 1:
            raise ConflictError("These pictures are not in one group of duplicates.")
        [group_id] = group_ids
        if len(store.duplicates.members(connection, group_id, 2)) < 2:
            raise ConflictError("This picture has no duplicate.")
        return store.duplicates.dismiss(connection, group_id, picture_ids)


def dismissals(installation: Installation, before: int | None, limit: int) -> Page[Dismissal]:
    with installation.database.read() as connection:
        rows = store.duplicates.newest_dismissals(connection, before, limit + 1)
        items = [_dismissal(connection, row) for row in rows[:limit]]
    return Page(items, items[-1].id if len(rows) > limit else None)


def take_back(installation: Installation, dismissal_id: int) -> None:
    with installation.database.write() as connection:
        if not store.duplicates.take_back(connection, dismissal_id):
            raise NotFoundError(f"There is no dismissal {dismissal_id}.")


def _worth(copy: Copy) -> tuple[int, bool, int]:
    """Saving a picture again tends to lose its date, even where it makes the file larger."""
    return copy.width * copy.height, copy.taken_at is not None, copy.file_size or 0


def _copies(installation: Installation, connection: Connection, ids: Sequence[int]) -> list[Copy]:
    rows, places = store.pictures.by_id(connection, ids), store.places.of_pictures(connection, ids)
    found = summaries(connection, places)
    return [_copy(installation, found[key], rows[key], places[key]) for key in ids if key in found]


def _copy(
    installation: Installation, picture: Picture, row: Record, places: Sequence[Record]
) -> Copy:
    places = _one_for_each_file(places)
    files = [
        File(place.raw_root and store.places.as_text(place.raw_root), place.path, place.external_id)
        for place in places[:MOST_SHOWN]
    ]
    return Copy(
        **vars(picture),
        file_size=_file_size(installation, places[0]),
        taken_at=row.taken_at,
        places=files,
        place_count=len(places),
        only_uploaded={place.folder_id for place in places if not place.offline} == {None},
    )


def _one_for_each_file(places: Sequence[Record]) -> list[Record]:
    """A link, or a folder within an added folder, leads to the same file and not to a copy."""
    files: dict[object, Record] = {}
    for place in places:
        is_in_reach = place.folder_id is not None and not place.offline
        files.setdefault(file_path(place).resolve() if is_in_reach else place.id, place)
    return list(files.values())


def _file_size(installation: Installation, place: Record) -> int | None:
    if place.folder_id is None:
        with suppress(OSError):
            return (installation.files.uploads / os.fsdecode(place.raw_path)).stat().st_size
    size: int | None = place.size
    return size


def _dismissal(connection: Connection, row: Record) -> Dismissal:
    def named(*, apart: bool) -> list[Picture]:
        ids = store.duplicates.named_in(connection, row.id, apart=apart, limit=MOST_SHOWN)
        return list(summaries(connection, ids).values())

    return Dismissal(row.id, row.created_at, named(apart=True), named(apart=False))
