"""Pictures, and the file contents by which they are recognised."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from itertools import batched
from typing import Any

from sqlalchemy import Connection, bindparam, case, exists, func, insert, select, update

from lookalike.arrays import Indices
from lookalike.store import moves, state
from lookalike.store.database import MAX_PARAMETERS, Database, Record
from lookalike.store.ids import ascending, is_listed, listed
from lookalike.store.places import BEST_FIRST, IS_LIVE
from lookalike.store.tables import contents, folders, pictures, places


class Status(StrEnum):
    PRESENT = "present"
    # It has no place now, but keeps its id, vectors and marks in case it turns up.
    MISSING = "missing"
    # The row stays, so that a scan does not bring it back.
    DELETED = "deleted"


IS_PRESENT = pictures.c.status == Status.PRESENT
# The same test, worded so that SQLite picks a narrower index than the one on status.
IS_STILL_PRESENT = pictures.c.status.not_in([Status.MISSING, Status.DELETED])
# A file in a folder keeps its place when its picture is deleted.
HOLDS_NO_DELETED = places.c.picture_id.not_in(
    select(pictures.c.id).where(pictures.c.status == Status.DELETED)
)
_BY_ID = select(pictures).where(pictures.c.id.in_(bindparam("ids", expanding=True)))
_WITH_PATHS = (
    select(*pictures.c["id", "width", "height"], *places.c["path", "external_id"])
    .select_from(pictures.join(places).outerjoin(folders))
    .where(is_listed(pictures.c.id), IS_STILL_PRESENT, IS_LIVE)
    .order_by(*BEST_FIRST)
)


def by_id(connection: Connection, picture_ids: Collection[int]) -> dict[int, Record]:
    return {
        picture.id: picture
        for ids in batched(picture_ids, MAX_PARAMETERS, strict=False)
        for picture in connection.execute(_BY_ID, {"ids": ids})
    }


def with_paths(connection: Connection, picture_ids: Collection[int]) -> Sequence[Sequence[Any]]:
    """Id, width, height, path and external id for each place of those that are present.

    A picture's place to show comes before its others.
    """
    return connection.execute(_WITH_PATHS, {"ids": listed(picture_ids)}).all()


def look_up_paths(database: Database, picture_ids: Collection[int]) -> Sequence[Sequence[Any]]:
    """As `with_paths`, but quicker than opening a connection for it."""
    return database.look_up(_WITH_PATHS, ids=listed(picture_ids))


def by_content(connection: Connection, digests: Collection[str]) -> dict[str, Record]:
    query = select(pictures, contents.c.digest.label("content")).join(contents)
    rows = connection.execute(query.where(contents.c.digest.in_(digests)))
    return {picture.content: picture for picture in rows}


def by_preview(connection: Connection, digests: Collection[str]) -> dict[str, list[Record]]:
    found: dict[str, list[Record]] = {}
    for row in connection.execute(select(pictures).where(pictures.c.preview_digest.in_(digests))):
        found.setdefault(row.preview_digest, []).append(row)
    return found


def by_perceptual_hash(connection: Connection, hashes: Sequence[int], most: int) -> list[Record]:
    """Present ones, in the order of the hashes."""
    query = select(pictures).where(pictures.c.perceptual_hash.in_(hashes), IS_STILL_PRESENT)
    # Blank pages all share a hash, and there may be any number of them.
    rows = connection.execute(query.limit(20 * most)).all()
    return sorted(rows, key=lambda row: (hashes.index(row.perceptual_hash), row.id))[:most]


def add(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> dict[str, int]:
    """Ids by digest. The pictures are missing until they have a place and are settled."""
    if not rows:
        return {}
    new = insert(pictures).values(status=Status.MISSING, change=0)
    added = connection.execute(new.returning(pictures.c.digest, pictures.c.id), rows)
    ids = {picture.digest: picture.id for picture in added}
    add_contents(connection, ids)
    return ids


def add_contents(connection: Connection, ids: Mapping[str, int]) -> None:
    rows = [{"digest": digest, "picture_id": picture_id} for digest, picture_id in ids.items()]
    connection.execute(insert(contents), rows)


def set_values(connection: Connection, picture_ids: Collection[int], **values: Any) -> None:
    """Change pictures, and let serving processes know."""
    values["change"] = state.next_change(connection)
    for ids in batched(picture_ids, MAX_PARAMETERS, strict=False):
        connection.execute(update(pictures).where(pictures.c.id.in_(ids)).values(**values))


def settle(connection: Connection, picture_ids: Collection[int | None]) -> None:
    """Make pictures present or missing, as their places now say."""
    status = case(
        (pictures.c.status == Status.DELETED, Status.DELETED.value),
        (exists().where(places.c.picture_id == pictures.c.id, IS_LIVE), Status.PRESENT.value),
        else_=Status.MISSING.value,
    )
    for ids in batched(filter(None, picture_ids), MAX_PARAMETERS, strict=False):
        set_values(connection, ids, status=status)
        moves.follow(connection, ids)


def deleted_with_a_file(connection: Connection, after: int, limit: int) -> Sequence[int]:
    has_file = exists().where(places.c.picture_id == pictures.c.id, IS_LIVE)
    query = select(pictures.c.id).where(pictures.c.status == Status.DELETED, has_file)
    query = query.where(pictures.c.id > after).order_by(pictures.c.id)
    return connection.scalars(query.limit(limit)).all()


def changed_since(connection: Connection, change: int) -> Indices:
    return ascending(connection, select(pictures.c.id).where(pictures.c.change > change))


def count_changed(connection: Connection, change: int, most: int) -> int:
    """Stops counting at `most`."""
    changed = select(pictures.c.change).where(pictures.c.change > change).limit(most)
    return connection.execute(select(func.count()).select_from(changed.subquery())).scalar_one()


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(pictures.c.id))) or 0


def more_than(connection: Connection, count: int) -> bool:
    query = select(pictures.c.id).where(IS_PRESENT).offset(count).limit(1)
    return connection.scalar(query) is not None


def present_ids(connection: Connection) -> list[int]:
    ids: list[int] = ascending(connection, select(pictures.c.id).where(IS_PRESENT)).tolist()
    return ids


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(IS_PRESENT)).scalar_one()


def any_present(connection: Connection) -> bool:
    return connection.execute(select(exists().where(IS_PRESENT))).scalar_one()
