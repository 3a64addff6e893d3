"""Exact nearest neighbours in bounded memory."""

import numpy as np
lazy from scipy.sparse import csr_array

from lookalike.arrays import Indices, Vectors

_DISTANCES_AT_ONCE = 800_000


def nearest_among(vectors: Vectors, pool: Vectors, count: int) -> tuple[Indices, Vectors]:
    """For each row, up to `count` rows of `pool`, nearest first, and their squared distances."""
    count = min(count, len(pool))
    rows = np.empty((len(vectors), count), dtype=np.int64)
    costs = np.empty((len(vectors), count), dtype=np.float32)
    half_norms = np.vecdot(pool, pool) / 2
    step = max(1, _DISTANCES_AT_ONCE // len(pool))
    for start in range(0, len(vectors), step):
        chunk = slice(start, start + step)
        every = vectors[chunk] @ pool.T
        np.subtract(half_norms, every, out=every)
        best = np.argpartition(every, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(every, best, axis=1).argsort(axis=1)
        rows[chunk] = np.take_along_axis(best, order, axis=1)
        costs[chunk] = np.take_along_axis(every, rows[chunk], axis=1)
    return rows, np.maximum(2 * costs + np.vecdot(vectors, vectors)[:, None], 0)


def as_graph(neighbours: Indices, weights: Vectors, pool_size: int) -> csr_array:
    """A row for each row of `neighbours`, which has `weights` in the columns that it names."""
    size, count = neighbours.shape
    values = np.broadcast_to(weights, neighbours.shape).flatten()
    starts = count * np.arange(size + 1)
    return csr_array((values, neighbours.flatten(), starts), shape=(size, pool_size))
