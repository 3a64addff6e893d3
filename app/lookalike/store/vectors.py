"""Raw feature vectors of pictures."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from itertools import batched

import numpy as np
from sqlalchemy import ColumnElement, Connection, and_, delete, exists, func, insert, select

from lookalike.arrays import Indices, Vectors
from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.pictures import IS_STILL_PRESENT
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
    picture_ids = sorted(picture_ids)
    loaded = {name: _load(connection, name, v, picture_ids) for name, v in versions.items()}
    ids = reduce(np.intersect1d, (have for have, _ in loaded.values()))
    return ids, {name: rows[np.searchsorted(have, ids)] for name, (have, rows) in loaded.items()}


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


def _load(
    connection: Connection, feature: str, version: int, picture_ids: Sequence[int]
) -> tuple[Indices, Vectors]:
    query = select(vectors.c.picture_id, vectors.c.data).join(pictures)
    query = query.where(_of(feature, version), IS_STILL_PRESENT).order_by(vectors.c.picture_id)
    rows = [
        *connection.execute(query.where(vectors.c.picture_id.in_(ids)))
        for ids in batched(picture_ids, MAX_PARAMETERS, strict=False)
    ]
    return np.array([row[0] for row in rows], dtype=np.int64), decode([row[1] for row in rows])


def _of(feature: str, version: int) -> ColumnElement[bool]:
    return (vectors.c.feature == feature) & (vectors.c.version == version)


def _lacks(feature: Record) -> ColumnElement[bool]:
    has_vector = exists().where(
        vectors.c.picture_id == pictures.c.id, _of(feature.name, feature.filling_version)
    )
    return and_(pictures.c.change > feature.filled_through, IS_STILL_PRESENT, ~has_vector)
