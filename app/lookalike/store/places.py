"""Where pictures were found: files in added folders, and uploads."""

import os
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from itertools import batched
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.folders import Status as FolderStatus
from lookalike.store.tables import folders, places


class Status(StrEnum):
    PENDING = "pending"
    READY = "ready"
    FAILED = "failed"
    # Not a picture, and not named like one.
    IGNORED = "ignored"
    # The file has vanished. The row stays, to hand its fields on if the picture turns up.
    GONE = "gone"


IS_LIVE = places.c.status != Status.GONE
# Worded so that SQLite picks the index on paths, and not the one on status.
IS_READY = places.c.status.not_in([status for status in Status if status != Status.READY])
_IS_OFFLINE = func.coalesce(folders.c.status, "") == FolderStatus.OFFLINE
BEST_FIRST = (_IS_OFFLINE, places.c.id)
_OF_PICTURES = (
    select(places, folders.c.raw_path.label("raw_root"), _IS_OFFLINE.label("offline"))
    .outerjoin(folders)
    .where(places.c.picture_id.in_(bindparam("ids", expanding=True)), IS_LIVE)
    .order_by(*BEST_FIRST)
)


def as_text(name: str | bytes) -> str:
    """A file name as it is shown and searched: valid, composed Unicode."""
    text = os.fsencode(name).decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
    return unicodedata.normalize("NFC", text)


def add(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        connection.execute(insert(places), rows)


def set_values(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """Each row gives a `place_id` and the same columns to set."""
    if rows:
        connection.execute(update(places).where(places.c.id == bindparam("place_id")), rows)


def remove(connection: Connection, place_ids: Collection[int]) -> None:
    connection.execute(delete(places).where(places.c.id.in_(place_ids)))


def in_folder(connection: Connection, folder_id: int) -> Sequence[Record]:
    columns = places.c["id", "raw_path", "size", "mtime_ns", "status", "reason", "picture_id"]
    return connection.execute(select(*columns).where(places.c.folder_id == folder_id)).all()


def of_pictures(connection: Connection, picture_ids: Collection[int]) -> dict[int, list[Record]]:
    """Each picture's places, oldest first, with those on offline drives last."""
    found: dict[int, list[Record]] = {}
    for ids in batched(picture_ids, MAX_PARAMETERS, strict=False):
        for place in connection.execute(_OF_PICTURES, {"ids": ids}):
            found.setdefault(place.picture_id, []).append(place)
    return found


def with_status(
    connection: Connection, status: Status, *, after: int = 0, limit: int | None = None
) -> Sequence[Record]:
    query = (
        select(places, folders.c.raw_path.label("raw_root"))
        .join(folders)
        .where(places.c.status == status, places.c.id > after)
        .order_by(places.c.id)
        .limit(limit)
    )
    return connection.execute(query).all()


def still_pending(connection: Connection, place_ids: Collection[int]) -> set[int]:
    query = select(places.c.id, places.c.status).where(places.c.id.in_(place_ids))
    return {row.id for row in connection.execute(query) if row.status == Status.PENDING}


def count(connection: Connection, status: Status, folder_id: int | None = None) -> int:
    query = select(func.count()).where(places.c.status == status)
    if folder_id is not None:
        query = query.where(places.c.folder_id == folder_id)
    return connection.execute(query).scalar_one()
