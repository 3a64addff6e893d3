"""Clustering runs, and their maps."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, exists, insert, select, update

from lookalike.arrays import Indices
from lookalike.store.database import Record
from lookalike.store.tables import clusterings, clusters, map_rows


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    # Out of sight, while its rows are cleared away.
    EXPIRED = "expired"


UNFINISHED = (Status.QUEUED, Status.RUNNING)
_KEPT = select(clusterings).where(clusterings.c.status != Status.EXPIRED)
_NEWEST_FIRST = _KEPT.order_by(clusterings.c.id.desc())
_DONE = _NEWEST_FIRST.where(clusterings.c.status == Status.DONE)
_HAS_CLUSTER = exists().where(clusters.c.clustering_id == clusterings.c.id)


def queue(connection: Connection, k: int | None) -> int:
    new = insert(clusterings).values(status=Status.QUEUED, k=k).returning(clusterings.c.id)
    clustering_id: int = connection.execute(new).scalar_one()
    return clustering_id


def get(connection: Connection, clustering_id: int) -> Record | None:
    return connection.execute(_KEPT.where(clusterings.c.id == clustering_id)).first()


def every(connection: Connection) -> Sequence[Record]:
    return connection.execute(_NEWEST_FIRST).all()


def latest(connection: Connection) -> Record | None:
    return connection.execute(_DONE.limit(1)).first()


def unfinished(connection: Connection) -> Sequence[Record]:
    query = select(clusterings).where(clusterings.c.status.in_(UNFINISHED))
    return connection.execute(query.order_by(clusterings.c.id)).all()


def set_values(connection: Connection, clustering_id: int, **values: Any) -> None:
    connection.execute(update(clusterings).filter_by(id=clustering_id).values(**values))


def expire_older(connection: Connection, keep: int) -> None:
    """All before the last `keep` that are done, unless a name lives on there and nowhere else."""
    if oldest := connection.execute(_DONE.offset(keep - 1).limit(1)).first():
        holds_name = _HAS_CLUSTER.where(clusters.c.name.is_not(None), ~clusters.c.name_passed_on)
        old = update(clusterings).where(clusterings.c.id < oldest.id, ~holds_name)
        connection.execute(old.values(status=Status.EXPIRED))


def with_leftovers(connection: Connection) -> int | None:
    is_over = clusterings.c.status.in_([Status.FAILED, Status.EXPIRED])
    query = select(clusterings.c.id).where(is_over, _HAS_CLUSTER).limit(1)
    clustering_id: int | None = connection.scalar(query)
    return clustering_id


def read_map(
    connection: Connection, clustering_id: int, rows: Collection[int]
) -> dict[int, Indices]:
    """The picture ids along each of these rows of the map."""
    query = select(map_rows.c.y, map_rows.c.picture_ids).filter_by(clustering_id=clustering_id)
    found = connection.execute(query.where(map_rows.c.y.in_(rows)).order_by(map_rows.c.y))
    return {y: np.frombuffer(data, "<i4").astype(np.int64) for y, data in found}


def extend_map(connection: Connection, clustering_id: int, picture_ids: Indices) -> None:
    """Fill the map's next free cells."""
    size = select(clusterings.c.map_width, clusterings.c.map_cells).filter_by(id=clustering_id)
    width, cells = connection.execute(size).one()
    last = cells // width
    ids = np.concat([*read_map(connection, clustering_id, [last]).values(), picture_ids])
    connection.execute(delete(map_rows).filter_by(clustering_id=clustering_id, y=last))
    rows = np.split(ids.astype("<i4"), range(width, len(ids), width))
    connection.execute(
        insert(map_rows).values(clustering_id=clustering_id),
        [{"y": y, "picture_ids": row.tobytes()} for y, row in enumerate(rows, last)],
    )
    set_values(connection, clustering_id, map_cells=cells + len(picture_ids))
