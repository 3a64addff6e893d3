"""Clusters and a map for the collection as it is now, under the active metric."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from lookalike import store
from lookalike.arrays import Indices, Vectors
from lookalike.clustering.collaborative import choose_sample, collaborative_kmeans, default_k
from lookalike.clustering.layout import Sketcher, grid_columns, lay_out
from lookalike.errors import ConflictError
from lookalike.learning.constraints import Marks
from lookalike.learning.sessions import Session
from lookalike.workflows.clustering.views import COVER
from lookalike.workflows.installation import Installation


@dataclass(frozen=True)
class District:
    """How a cluster shows: its most typical pictures, and the cell at its heart."""

    cover: list[int]
    x: int
    y: int


@dataclass(frozen=True)
class Arrangement:
    metric: int
    change: int
    """Every picture that was indexed by this change is here."""
    ids: Indices
    """Ascending."""
    labels: Indices
    districts: list[District]
    map: Indices
    """The picture in each cell, row by row."""
    map_width: int


def arrange(installation: Installation, k: int | None) -> Arrangement:
    with installation.database.read() as connection:
        change = store.state.last_change(connection)
    space = installation.spaces.get()
    if not len(space.index):
        raise ConflictError("No picture has been indexed yet.")
    ids = np.sort(np.concat([batch for batch, _ in space.index.batches()]))
    rng = np.random.default_rng(0)
    marks = _marks(installation, int(ids[-1]))
    sample = choose_sample(marks, ids, rng)
    points = space.index.vectors_of(sample)
    vectors = np.array([points.pop(key) for key in sample.tolist()], np.float32)

    # One core is enough, and leaves the others to searches and training.
    with threadpool_limits(1, "openmp"):
        partition = collaborative_kmeans(
            vectors, marks.among(sample), k or default_k(len(ids)), rng
        )
        sketcher = Sketcher(vectors)
        labels = np.empty_like(ids)
        sketches = np.empty((len(ids), sketcher.dimensions), np.float32)
        for batch, batch_vectors in space.index.batches():
            rows = ids.searchsorted(batch)
            labels[rows], sketches[rows] = partition.place(batch_vectors), sketcher(batch_vectors)
        labels[ids.searchsorted(sample)] = partition.labels
        groups = np.split(labels.argsort(kind="stable"), np.bincount(labels).cumsum()[:-1])
        cells = lay_out(sketches, groups, rng)

    width = grid_columns(len(ids))
    districts = [_district(ids[rows], sketches[rows], cells[rows], width) for rows in groups]
    return Arrangement(space.version, change, ids, labels, districts, ids[cells.argsort()], width)


def _marks(installation: Installation, last_id: int) -> Marks:
    """The trusted sessions, with a column for each picture id up to `last_id`."""
    sides: dict[tuple[int, bool], list[int]] = defaultdict(list)
    with installation.database.read() as connection:
        logged = store.sessions.trusted(connection)
        for number, picture_id, relevant in store.sessions.every_mark(connection):
            if picture_id <= last_id:
                sides[number, relevant].append(picture_id)
    sessions = [
        Session(
            sides[row.number, True],
            sides[row.number, False],
            row.image_id if (row.image_id or 0) <= last_id else None,
            row.key_id,
        )
        for row in logged
    ]
    return Marks.from_sessions(sessions, last_id + 1)


def _district(ids: Indices, sketches: Vectors, cells: Indices, width: int) -> District:
    # Spares stand in for pictures that are deleted later.
    typical = _most_central(sketches)[: 3 * COVER]
    places = np.column_stack(np.divmod(cells, width))
    y, x = places[_most_central(places)[0]].tolist()
    return District(ids[typical].tolist(), x, y)


def _most_central(points: Vectors | Indices) -> Indices:
    order: Indices = np.linalg.norm(points - points.mean(axis=0), axis=1).argsort()
    return order
