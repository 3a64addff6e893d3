"""Exact rankings, for many queries at once."""

from collections.abc import Callable

import numpy as np

from lookalike.arrays import Indices, Vectors

type Costs = Callable[[Indices], Vectors]
"""Query rows in; for each, a number for every row out. The lower, the more alike."""

_QUERIES_AT_ONCE = 256


def euclidean_costs(space: Vectors) -> Costs:
    # Centring keeps float32 exact enough for points that lie far from the origin.
    space = space - space.mean(axis=0)
    half_norms = np.einsum("ij,ij->i", space, space) / 2
    return lambda queries: half_norms - space[queries] @ space.T


def rank(costs: Costs, queries: Indices, pool: Indices, depth: int) -> Indices:
    """The best rows of `pool` for each query row, best first, with the query itself left out.

    Fewer than `depth` columns come back when the pool is too small.
    """
    depth = min(depth, len(pool) - int(np.isin(queries, pool).any()))
    found = np.empty((len(queries), depth), dtype=np.int64)
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        chunk = queries[start : start + _QUERIES_AT_ONCE]
        block = costs(chunk).take(pool, axis=1)
        block[chunk[:, None] == pool] = np.inf
        best = np.argpartition(block, depth - 1, axis=1)[:, :depth]
        order = np.take_along_axis(block, best, axis=1).argsort(axis=1)
        found[start : start + len(chunk)] = pool[np.take_along_axis(best, order, axis=1)]
    return found


def nearest(space: Vectors, queries: Indices, depth: int) -> Indices:
    """The other rows nearest to each query row, nearest first."""
    return rank(euclidean_costs(space), queries, np.arange(len(space)), depth)
