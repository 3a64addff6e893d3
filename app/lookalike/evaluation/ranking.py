"""Exact nearest neighbours, for many queries at once."""

import numpy as np

from lookalike.arrays import Indices, Vectors

_DISTANCES_AT_ONCE = 2_000_000


def nearest(space: Vectors, queries: Indices, depth: int, pool: Indices | None = None) -> Indices:
    """The rows nearest to each query row, nearest first.

    Without a `pool`, all rows but the query itself are candidates.
    Fewer than `depth` columns come back when there are fewer candidates.
    """
    # Centring keeps float32 exact enough for points that lie far from the origin.
    space = space - space.mean(axis=0)
    candidates = space if pool is None else space[pool]
    depth = min(depth, len(candidates) - (pool is None))
    half_norms = np.einsum("ij,ij->i", candidates, candidates) / 2
    found = np.empty((len(queries), depth), dtype=np.int64)
    step = max(1, _DISTANCES_AT_ONCE // len(candidates))
    for start in range(0, len(queries), step):
        chunk = queries[start : start + step]
        costs = half_norms - space[chunk] @ candidates.T
        if pool is None:
            costs[np.arange(len(chunk)), chunk] = np.inf
        found[start : start + step] = lowest(costs, depth)
    return found if pool is None else pool[found]


def lowest(costs: Vectors, depth: int) -> Indices:
    """The columns of each row's `depth` lowest costs, lowest first."""
    best = np.argpartition(costs, depth - 1, axis=1)[:, :depth]
    order = np.take_along_axis(costs, best, axis=1).argsort(axis=1)
    return np.take_along_axis(best, order, axis=1)
