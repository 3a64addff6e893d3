"""Pictures that arrive after the latest clustering join the clusters of their neighbours."""

from collections import defaultdict

import numpy as np
from sqlalchemy import Connection

from lookalike import store
from lookalike.arrays import Indices, Vectors
from lookalike.store.database import Record
from lookalike.workflows.installation import Installation
from lookalike.workflows.spaces import Space

_STEP = 500
_NEIGHBOURS = 10


def place_some(installation: Installation) -> bool:
    """By the active metric, so that no earlier one need be kept at hand."""
    with installation.database.read() as connection:
        if (clustering := store.clusterings.latest(connection)) is None:
            return False
        through = store.clusters.next_changes(connection, clustering.placed_through, _STEP)
        if through is None:
            return False
        ids = store.clusters.newcomers(connection, clustering, through)
    places = _find_places(installation, clustering, np.array(ids, np.int64)) if ids else {}
    with installation.database.write() as connection:
        store.clusterings.set_values(connection, clustering.id, placed_through=through)
        if places:
            store.clusters.add_members(connection, clustering.id, places)
            in_order = sorted(places, key=places.__getitem__)
            store.clusterings.extend_map(connection, clustering.id, np.array(in_order))
            store.state.next_change(connection)
    return True


def _find_places(installation: Installation, clustering: Record, ids: Indices) -> dict[int, int]:
    """A picture that still lacks a vector is passed over: getting one changes it again."""
    space = installation.spaces.get()
    places = {}
    with installation.database.read() as connection:
        clusters = store.clusters.of_clustering(connection, clustering.id)
        covers = np.unique([key for cluster in clusters for key in cluster.cover])
        for key, point in space.index.vectors_of(ids).items():
            # Among nothing but other newcomers, it asks the clusters' most typical pictures.
            places[key] = (
                _vote(connection, clustering, space, point, None)
                or _vote(connection, clustering, space, point, covers)
                or clusters[0].id
            )
    return places


def _vote(
    connection: Connection, clustering: Record, space: Space, point: Vectors, among: Indices | None
) -> int | None:
    """Nearer neighbours count for more, so that a copy follows its original."""
    ids, distances = space.index.search(point, 1 + _NEIGHBOURS, allowed=among)
    clusters = store.clusters.of_pictures(connection, clustering.id, ids.tolist())
    votes: dict[int, float] = defaultdict(float)
    for key, distance in zip(ids.tolist(), distances.tolist(), strict=True):
        if key in clusters:
            votes[clusters[key]] += 1 / (distance**2 + 1e-9)
    return max(votes, key=votes.__getitem__, default=None)
