"""Names pass from old clusters to the new ones that they are still true of."""

from collections import Counter

import numpy as np
from sqlalchemy import Connection

from lookalike import store
from lookalike.arrays import Indices
from lookalike.workflows.installation import Installation


def find_heirs(
    installation: Installation, clustering_id: int, ids: Indices, clusters: Indices
) -> dict[int, int]:
    """For each named cluster, the largest part of it that is the majority of a new cluster.

    `ids` are ascending, and `clusters` gives the new cluster of each. A majority is counted among
    the pictures that the earlier clustering knew, so that a growing collection keeps its names.
    """
    heirs = {}
    with installation.database.read() as connection:

        def parts(cluster_id: int) -> Counter[int]:
            members = store.clusters.member_ids(connection, cluster_id)
            rows = np.minimum(ids.searchsorted(members), len(ids) - 1)
            return Counter(clusters[rows[ids[rows] == members]].tolist())

        named = store.clusters.holding_names(connection, clustering_id)
        for earlier in {cluster.clustering_id for cluster in named}:
            split = {c.id: parts(c.id) for c in store.clusters.of_clustering(connection, earlier)}
            known: Counter[int] = Counter()
            for counts in split.values():
                known.update(counts)
            for old, counts in split.items():
                if fitting := [new for new, n in counts.most_common() if 2 * n > known[new]]:
                    heirs[old] = fitting[0]
    return heirs


def pass_names_on(connection: Connection, clustering_id: int, heirs: dict[int, int]) -> None:
    """Newer names go first. One that finds no heir stays where it is, and may find one later."""
    given: dict[int, str] = {}
    for old in store.clusters.holding_names(connection, clustering_id):
        if (heir := heirs.get(old.id)) and heir not in given:
            given[heir] = old.name
            store.clusters.set_values(connection, heir, name=old.name)
        if old.name in given.values():
            store.clusters.set_values(connection, old.id, name_passed_on=True)
