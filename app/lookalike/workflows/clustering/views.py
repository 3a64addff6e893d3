"""Asking for clusterings, looking at their clusters and maps, and naming clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import ConflictError, InvalidInputError, NotFoundError
from lookalike.store.clusterings import UNFINISHED, Status
from lookalike.store.database import Record
from lookalike.store.filters import Filter
from lookalike.workflows.browsing import Picture, summaries
from lookalike.workflows.installation import Installation

MAX_CLUSTERS = 1000
MAX_TILES = 4096
COVER = 6


@dataclass(frozen=True)
class Run:
    id: int
    status: Literal["queued", "running", "done", "failed"]
    reason: str | None
    """Why it failed."""
    k: int | None
    """How many clusters were asked for, or null for the default."""
    metric: int | None
    """The metric version that it used."""
    added_since: int
    """How many pictures have joined its clusters since it was made."""
    map_width: int
    map_height: int
    created_at: datetime
    finished_at: datetime | None

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED


@dataclass(frozen=True)
class Cluster:
    id: int
    clustering: int
    name: str | None
    size: int
    x: int
    y: int
    cover: list[Picture]


@dataclass(frozen=True)
class Clustering:
    run: Run
    clusters: list[Cluster]
    named_earlier: list[Cluster]


@dataclass(frozen=True)
class Tile:
    picture: Picture
    cluster: int
    x: int
    y: int


def request(installation: Installation, k: int | None) -> Run:
    if k is not None and k > MAX_CLUSTERS:
        raise InvalidInputError(f"A clustering has at most {MAX_CLUSTERS:,} clusters.")
    with installation.database.read() as connection:
        pictures = store.pictures.count(connection)
    if not pictures:
        raise ConflictError("There are no pictures to cluster yet.")
    if k is not None and k > pictures:
        raise InvalidInputError(f"There are too few pictures ({pictures:,}) for {k:,} clusters.")
    with installation.database.write() as connection:
        # A like run that has not started yet will see the same pictures, so it serves for both.
        for row in store.clusterings.unfinished(connection):
            if (row.status, row.k) == (Status.QUEUED, k):
                return _run(row)
        return _run(_row(connection, store.clusterings.queue(connection, k)))


def every(installation: Installation) -> list[Run]:
    with installation.database.read() as connection:
        return [_run(row) for row in store.clusterings.every(connection)]


def get(installation: Installation, clustering_id: int) -> Clustering:
    with installation.database.read() as connection:
        return _clustering(connection, _row(connection, clustering_id))


def latest(installation: Installation) -> Clustering:
    with installation.database.read() as connection:
        if (row := store.clusterings.latest(connection)) is None:
            raise NotFoundError("The collection has not been clustered yet.")
        return _clustering(connection, row)


def cluster(installation: Installation, cluster_id: int) -> Cluster:
    with installation.database.read() as connection:
        if (row := store.clusters.get(connection, cluster_id)) is None:
            raise NotFoundError(f"There is no cluster {cluster_id}.")
        return _clusters(connection, [row])[0]


def rename(installation: Installation, cluster_id: int, name: str | None) -> Cluster:
    with installation.database.write() as connection:
        if store.clusters.get(connection, cluster_id):
            store.clusters.set_values(connection, cluster_id, name=name, name_passed_on=False)
    return cluster(installation, cluster_id)


def tiles(installation: Installation, clustering_id: int, across: range, down: range) -> list[Tile]:
    """The pictures where these columns and rows of the map cross."""
    with installation.database.read() as connection:
        run = _run(_row(connection, clustering_id))
        if run.status != "done":
            raise ConflictError(f"Clustering {run.id} has no map: its status is {run.status}.")
        across = range(across.start, min(across.stop, run.map_width), across.step)
        down = range(down.start, min(down.stop, run.map_height), down.step)
        if len(across) * len(down) > MAX_TILES:
            raise InvalidInputError(
                f"That is more than {MAX_TILES:,} tiles. Ask for a smaller part or a larger step."
            )
        cells = {
            int(ids[x]): (x, y)
            for y, ids in store.clusterings.read_map(connection, run.id, down).items()
            for x in across
            if x < len(ids)
        }
        found = summaries(connection, cells)
        clusters = store.clusters.of_pictures(connection, run.id, found)
    return [Tile(found[key], clusters[key], *cells[key]) for key in cells if key in clusters]


def _row(connection: Connection, clustering_id: int) -> Record:
    if (row := store.clusterings.get(connection, clustering_id)) is None:
        raise NotFoundError(f"There is no clustering {clustering_id}.")
    return row


def _run(row: Record) -> Run:
    return Run(
        id=row.id,
        status=row.status,
        reason=row.reason,
        k=row.k,
        metric=row.metric,
        added_since=row.map_cells - row.pictures,
        map_width=row.map_width,
        map_height=-(-row.map_cells // max(row.map_width, 1)),
        created_at=row.created_at,
        finished_at=row.finished_at,
    )


def _clustering(connection: Connection, row: Record) -> Clustering:
    if row.status != Status.DONE:
        return Clustering(_run(row), [], [])
    own = _clusters(connection, store.clusters.of_clustering(connection, row.id))
    earlier = _clusters(connection, store.clusters.holding_names(connection, row.id))
    return Clustering(_run(row), sorted(own, key=lambda cluster: -cluster.size), earlier)


def _clusters(connection: Connection, rows: Sequence[Record]) -> list[Cluster]:
    runs = {row.clustering_id for row in rows}
    gone = {key: store.clusters.count_gone(connection, key) for key in runs}
    found = summaries(connection, [key for row in rows for key in row.cover[:COVER]])
    clusters = []
    for row in rows:
        size = row.members - gone[row.clustering_id][row.id]
        cover = [found[key] for key in row.cover[:COVER] if key in found]
        if len(cover) < min(size, COVER):
            cover = _mended_cover(connection, row)
        clusters.append(Cluster(row.id, row.clustering_id, row.name, size, row.x, row.y, cover))
    return clusters


def _mended_cover(connection: Connection, row: Record) -> list[Picture]:
    """With the next most typical pictures in place of those that left, and then with any."""
    ids = [*row.cover, *store.filters.page(connection, Filter(cluster=row.id), 0, COVER)]
    found = summaries(connection, ids)
    return [found[key] for key in dict.fromkeys(ids) if key in found][:COVER]
