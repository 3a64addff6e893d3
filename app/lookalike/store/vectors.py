"""Raw feature vectors of pictures."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from sqlalchemy import ColumnElement, Connection, and_, delete, exists, func, insert, select

from lookalike.arrays import Indices, Vectors
from lookalike.store.database import Record
from lookalike.store.ids import ascending, is_listed, listed
from lookalike.store.pictures import IS_PRESENT, IS_STILL_PRESENT
from lookalike.store.tables import pictures, vectors

type Versions = Mapping[str, int]
"""Feature names with their versions, strongest first."""


def encode(vector: Vectors) -> bytes:
    return vector.astype("<f4").tobytes()


def decode(rows: Sequence[bytes]) -> Vectors:
    width = len(rows[0]) // 4 if rows else 0
    return np.frombuffer(b"".join(rows), dtype="<f4").reshape(len(rows), width)


def save(connection: Connection, feature: str, version: int, rows: Mapping[int, Vectors]) -> None:
    if not rows:
        return
    which = _of(feature, version)
    connection.execute(delete(vectors).where(which, vectors.c.picture_id.in_(rows)))
    connection.execute(
        insert(vectors).values(feature=feature, version=version),
        [{"picture_id": key, "data": encode(vector)} for key, vector in rows.items()],
    )


def load(
    connection: Connection, versions: Versions, picture_ids: Iterable[int]
) -> tuple[Indices, dict[str, Vectors]]:
    """The ids, ascending, of those present pictures that have every feature, and their vectors."""
    wanted = listed(picture_ids)
    present = select(pictures.c.id).where(is_listed(pictures.c.id), IS_STILL_PRESENT)
    ids = ascending(connection, present.params(ids=wanted))
    loaded = {name: _load(connection, name, v, wanted) for name, v in versions.items()}
    for have, _ in loaded.values():
        ids = ids[np.isin(ids, have)]
    return ids, {name: rows[np.searchsorted(have, ids)] for name, (have, rows) in loaded.items()}


def complete_ids(connection: Connection, versions: Versions) -> Indices:
    """Of the present pictures that have every feature."""
    ids = ascending(connection, select(pictures.c.id).where(IS_PRESENT))
    for name, version in versions.items():
        having = ascending(connection, select(vectors.c.picture_id).where(_of(name, version)))
        ids = ids[np.isin(ids, having)]
    return ids


def more_than(connection: Connection, versions: Versions, count: int) -> bool:
    """Whether more present pictures than that have every feature."""
    has_each = (_has(name, version) for name, version in versions.items())
    query = select(pictures.c.id).where(IS_PRESENT, *has_each).offset(count).limit(1)
    return connection.scalar(query) is not None


def width(connection: Connection, feature: str, version: int) -> int:
    data = connection.scalars(select(vectors.c.data).where(_of(feature, version)).limit(1)).all()
    return int(decode(data).shape[1])


def lacking(connection: Connection, feature: Record, limit: int) -> Sequence[Record]:
    query = select(pictures).where(_lacks(feature)).order_by(pictures.c.change).limit(limit)
    return connection.execute(query).all()


def count_lacking(connection: Connection, feature: Record) -> int:
    query = select(func.count()).select_from(pictures).where(_lacks(feature))
    return connection.execute(query).scalar_one()


def drop_other_versions(connection: Connection, feature: str, version: int) -> None:
    stale = (vectors.c.feature == feature) & (vectors.c.version != version)
    connection.execute(delete(vectors).where(stale))


def drop_pictures(connection: Connection, picture_ids: Collection[int]) -> None:
    connection.execute(delete(vectors).where(vectors.c.picture_id.in_(picture_ids)))


def _load(connection: Connection, feature: str, version: int, ids: str) -> tuple[Indices, Vectors]:
    query = select(vectors.c.picture_id, vectors.c.data).order_by(vectors.c.picture_id)
    query = query.where(_of(feature, version), is_listed(vectors.c.picture_id))
    rows = connection.execute(query, {"ids": ids}).all()
    return np.array([row[0] for row in rows], dtype=np.int64), decode([row[1] for row in rows])


def _of(feature: str, version: int) -> ColumnElement[bool]:
    return (vectors.c.feature == feature) & (vectors.c.version == version)


def _has(feature: str, version: int) -> ColumnElement[bool]:
    return exists().where(vectors.c.picture_id == pictures.c.id, _of(feature, version))


def _lacks(feature: Record) -> ColumnElement[bool]:
    has_vector = _has(feature.name, feature.filling_version)
    return and_(pictures.c.change > feature.filled_through, IS_STILL_PRESENT, ~has_vector)
