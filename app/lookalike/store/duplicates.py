"""Groups of copies, and the decisions that keep pictures apart.

A picture that is deleted or missing stays in its group unseen, so the group outlasts its original.
"""

from collections.abc import Collection, Sequence
from itertools import batched

from sqlalchemy import (
    BigInteger,
    Connection,
    Integer,
    case,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    update,
)

from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.pictures import IS_STILL_PRESENT
from lookalike.store.places import Status as PlaceStatus
from lookalike.store.tables import dismissals, dismissed, duplicates, folders, pictures, places

_PRESENT = select(duplicates.c.picture_id).join(pictures).where(IS_STILL_PRESENT)
_GROUPS = (
    _PRESENT.with_only_columns(duplicates.c.group_id, func.count().label("size"))
    .group_by(duplicates.c.group_id)
    .having(func.count() > 1)
)
_LARGEST_FIRST = (pictures.c.width.cast(BigInteger) * pictures.c.height).desc()


def group_ids(connection: Connection, picture_ids: Collection[int]) -> dict[int, int]:
    """By picture, for those that are in a group."""
    return {
        row.picture_id: row.group_id
        for ids in batched(picture_ids, MAX_PARAMETERS, strict=False)
        for row in connection.execute(select(duplicates).where(duplicates.c.picture_id.in_(ids)))
    }


def groups(connection: Connection, after: int, limit: int) -> Sequence[Record]:
    """The id and size of those that have more than one present picture."""
    query = _GROUPS.where(duplicates.c.group_id > after).order_by(duplicates.c.group_id)
    return connection.execute(query.limit(limit)).all()


def count_groups(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(_GROUPS.subquery())).scalar_one()


def members(connection: Connection, group_id: int, limit: int) -> list[int]:
    query = _PRESENT.where(duplicates.c.group_id == group_id)
    return list(connection.scalars(query.order_by(_LARGEST_FIRST, pictures.c.id).limit(limit)))


def in_several_places(connection: Connection, after: int, limit: int) -> list[int]:
    """Present pictures that more than one file holds, byte for byte."""
    same = places.alias()
    # One file has two places if a folder was added beside a folder above it.
    file = folders.c.raw_path.concat(b"/").concat(same.c.raw_path)
    files = func.count(file.distinct()) + func.count().filter(same.c.folder_id.is_(None))
    live = select(files).select_from(same.outerjoin(folders))
    live = live.where(same.c.picture_id == places.c.picture_id)
    is_present = exists().where(pictures.c.id == places.c.picture_id, IS_STILL_PRESENT)
    live = live.where(same.c.status != PlaceStatus.GONE, is_present.correlate(places))
    # The index alone rules out nearly every picture, before any row is read.
    several = case((func.count() > 1, live.scalar_subquery()), else_=0) > 1
    query = select(places.c.picture_id).where(places.c.picture_id > after)
    query = query.group_by(places.c.picture_id).having(several).order_by(places.c.picture_id)
    return list(connection.scalars(query.limit(limit)))


def join(connection: Connection, first: int, second: int) -> None:
    """Put two pictures and their groups together, unless a dismissal keeps them apart."""
    known = group_ids(connection, [first, second])
    for picture_id in {first, second} - known.keys():
        known[picture_id] = 1 + (connection.scalar(select(func.max(duplicates.c.group_id))) or 0)
        connection.execute(
            insert(duplicates).values(picture_id=picture_id, group_id=known[picture_id])
        )
    older, newer = sorted([known[first], known[second]])
    if older != newer and not _kept_apart(connection, older, newer):
        connection.execute(
            update(duplicates).where(duplicates.c.group_id == newer).values(group_id=older)
        )


def dismiss(connection: Connection, group_id: int, picture_ids: Collection[int]) -> int:
    """Set pictures apart from each other and from the rest of their group."""
    dismissal_id: int = connection.scalars(insert(dismissals).returning(dismissals.c.id)).one()
    chosen = duplicates.c.picture_id.in_(picture_ids)
    rows = select(literal(dismissal_id), duplicates.c.picture_id, chosen)
    connection.execute(
        insert(dismissed).from_select([*dismissed.c], rows.where(duplicates.c.group_id == group_id))
    )
    connection.execute(delete(duplicates).where(chosen))
    return dismissal_id


def newest_dismissals(connection: Connection, before: int | None, limit: int) -> Sequence[Record]:
    query = select(dismissals).order_by(dismissals.c.id.desc()).limit(limit)
    return connection.execute(query.where(dismissals.c.id < before) if before else query).all()


def named_in(connection: Connection, dismissal_id: int, *, apart: bool, limit: int) -> list[int]:
    """The present pictures that it set apart, or those that it set them apart from."""
    query = select(pictures.c.id).join(dismissed).where(IS_STILL_PRESENT)
    query = query.where(dismissed.c.dismissal_id == dismissal_id, dismissed.c.apart == apart)
    return list(connection.scalars(query.order_by(dismissed.c.picture_id).limit(limit)))


def take_back(connection: Connection, dismissal_id: int) -> bool:
    """Forget a dismissal and group its pictures again. Says if there was one."""
    one_of_each_group = (
        select(func.min(dismissed.c.picture_id))
        .outerjoin(duplicates, duplicates.c.picture_id == dismissed.c.picture_id)
        .where(dismissed.c.dismissal_id == dismissal_id)
        .group_by(func.coalesce(duplicates.c.group_id, -dismissed.c.picture_id))
        .order_by(func.max(dismissed.c.apart.cast(Integer)))
    )
    picture_ids = connection.scalars(one_of_each_group).all()
    connection.execute(delete(dismissals).where(dismissals.c.id == dismissal_id))
    for picture_id in picture_ids[1:]:
        join(connection, picture_ids[0], picture_id)
    return bool(picture_ids)


def _kept_apart(connection: Connection, older: int, newer: int) -> bool:
    # Starts from the newer group, which is most often one picture that no dismissal names.
    in_newer = select(duplicates.c.picture_id).where(duplicates.c.group_id == newer)
    mine = select(dismissed.c.dismissal_id, dismissed.c.apart).distinct()
    in_older = exists().where(
        duplicates.c.picture_id == dismissed.c.picture_id, duplicates.c.group_id == older
    )
    for row in connection.execute(mine.where(dismissed.c.picture_id.in_(in_newer))).all():
        theirs = select(dismissed).where(dismissed.c.dismissal_id == row.dismissal_id, in_older)
        opposed = theirs if row.apart else theirs.where(dismissed.c.apart)
        if connection.scalar(select(opposed.exists())):
            return True
    return False
