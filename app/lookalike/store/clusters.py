"""Clusters, and which pictures are in them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import batched
from typing import Any

import numpy as np
from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from lookalike.arrays import Indices
from lookalike.store.clusterings import Status
from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.pictures import IS_STILL_PRESENT
from lookalike.store.pictures import Status as PictureStatus
from lookalike.store.tables import cluster_members as members
from lookalike.store.tables import clusterings, clusters, map_rows, pictures

_PUBLISHED = select(clusters).join(clusterings).where(clusterings.c.status == Status.DONE)


def add(connection: Connection, clustering_id: int, rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """The ids of the new clusters, in the order given."""
    new = insert(clusters).values(clustering_id=clustering_id).returning(clusters.c.id)
    return [connection.execute(new, row).scalar_one() for row in rows]


def get(connection: Connection, cluster_id: int) -> Record | None:
    return connection.execute(_PUBLISHED.where(clusters.c.id == cluster_id)).first()


def of_clustering(connection: Connection, clustering_id: int) -> Sequence[Record]:
    query = _PUBLISHED.where(clusters.c.clustering_id == clustering_id)
    return connection.execute(query.order_by(clusters.c.id)).all()


def holding_names(connection: Connection, before: int) -> Sequence[Record]:
    """The clusters of earlier clusterings whose names have not passed on, newest first."""
    query = _PUBLISHED.where(clusters.c.name.is_not(None), ~clusters.c.name_passed_on)
    query = query.where(clusters.c.clustering_id < before)
    return connection.execute(query.order_by(clusters.c.clustering_id.desc(), clusters.c.id)).all()


def set_values(connection: Connection, cluster_id: int, **values: Any) -> None:
    connection.execute(update(clusters).filter_by(id=cluster_id).values(**values))


def add_members(connection: Connection, clustering_id: int, places: Mapping[int, int]) -> None:
    """`places` gives the cluster of each picture."""
    connection.execute(
        insert(members).values(clustering_id=clustering_id),
        [{"picture_id": key, "cluster_id": cluster} for key, cluster in places.items()],
    )
    grow = update(clusters).where(clusters.c.id == bindparam("cluster"))
    connection.execute(
        grow.values(members=clusters.c.members + bindparam("more")),
        [{"cluster": key, "more": more} for key, more in Counter(places.values()).items()],
    )


def of_pictures(
    connection: Connection, clustering_id: int, picture_ids: Collection[int]
) -> dict[int, int]:
    """The cluster of each picture that has one."""
    query = select(members.c.picture_id, members.c.cluster_id)
    query = query.where(members.c.clustering_id == clustering_id)
    return {
        row.picture_id: row.cluster_id
        for ids in batched(picture_ids, MAX_PARAMETERS, strict=False)
        for row in connection.execute(query.where(members.c.picture_id.in_(ids)))
    }


def member_ids(connection: Connection, cluster_id: int) -> Indices:
    query = select(members.c.picture_id).where(members.c.cluster_id == cluster_id)
    return np.fromiter(connection.scalars(query), np.int64)


def count_gone(connection: Connection, clustering_id: int) -> Counter[int]:
    """By cluster, the members that are not in the collection now. Reads only those."""
    is_gone = pictures.c.status.in_([PictureStatus.MISSING, PictureStatus.DELETED])
    gone = members.c.picture_id.in_(select(pictures.c.id).where(is_gone))
    query = select(members.c.cluster_id).where(members.c.clustering_id == clustering_id, gone)
    # Grouped apart, or SQLite would walk every member in the order of its cluster.
    found = query.cte().prefix_with("MATERIALIZED")
    counts = select(found.c.cluster_id, func.count()).group_by(found.c.cluster_id)
    return Counter({row[0]: row[1] for row in connection.execute(counts)})


def next_changes(connection: Connection, after: int, count: int) -> int | None:
    """The change that brings about `count` more changed pictures, or the last of fewer."""
    changes = select(pictures.c.change).where(pictures.c.change > after)
    first = changes.order_by(pictures.c.change).limit(count).subquery()
    change: int | None = connection.scalar(select(func.max(first.c.change)))
    return change


def newcomers(connection: Connection, clustering: Record, through: int) -> Sequence[int]:
    """The pictures without a cluster that changed since the clustering last took some in."""
    has_cluster = exists().where(
        members.c.clustering_id == clustering.id, members.c.picture_id == pictures.c.id
    )
    is_new = pictures.c.change.between(clustering.placed_through + 1, through)
    query = select(pictures.c.id).where(is_new, IS_STILL_PRESENT, ~has_cluster)
    return sorted(connection.scalars(query))


def clear_some(connection: Connection, clustering_id: int, count: int) -> bool:
    """Delete up to `count` members, and with the last of them the rest. True if any may remain."""
    own = members.c.clustering_id == clustering_id
    some = select(members.c.picture_id).where(own).order_by(members.c.picture_id).limit(count)
    if connection.execute(delete(members).where(own, members.c.picture_id.in_(some))).rowcount:
        return True
    for table in (map_rows, clusters):
        connection.execute(delete(table).filter_by(clustering_id=clustering_id))
    return False
