"""Which pictures lie next to which, and how marks redraw that."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csgraph, csr_array, diags_array, eye_array

from lookalike.arrays import Indices, Vectors
from lookalike.learning.constraints import Marks, Matrix
from lookalike.learning.neighbours import as_graph, nearest_among

_MOST_PICTURES = 10_000
_NEIGHBOURS = 30
_MARK_WEIGHT = 4
_REPULSION = 0.7
_ROUNDS = 5
# So few fit the processor's cache, which halves the time.
_COLUMNS_AT_ONCE = 64


def neighbour_graph(vectors: Vectors, neighbours: int) -> csr_array:
    """W: 1 where either picture is among the other's nearest."""
    rows, _ = nearest_among(vectors, vectors, neighbours + 1)
    return _undirected(rows[:, 1:], np.ones(neighbours))


def laplacian_scatter(vectors: Vectors, graph: csr_array) -> Matrix:
    """X L X', where L is the graph's normalised Laplacian."""
    scatter: Vectors = vectors.T @ (csgraph.laplacian(graph, normed=True).tocsr() @ vectors)
    return scatter.astype(np.float64)


def thinned(vectors: Vectors) -> Vectors:
    """Evenly spaced rows, few enough for an exact neighbour graph."""
    return vectors[:: -(-len(vectors) // _MOST_PICTURES)]


def feedback_graph(vectors: Vectors, marks: Marks) -> csr_array:
    """Each picture's ties: positive to its neighbours and to pictures marked relevant with it,
    negative to those that marks set apart from it. A row's positive ties add up to 1."""
    share = diags_array(marks.weights / np.sqrt(np.maximum(marks.relevant_counts, 1)))
    relevant = (share @ marks.relevant).T.tocsr()
    together, apart = relevant @ marks.relevant, relevant @ marks.irrelevant
    votes = together - diags_array(together.diagonal()) - apart - apart.T
    ties = _hubless_neighbours(vectors) + _MARK_WEIGHT * votes
    # The loop keeps a picture in place when marks have cut all its other ties.
    draws, repels = ties.maximum(0) + 1e-3 * eye_array(len(vectors)), (-ties).maximum(0)
    drawn, repelled = draws.sum(axis=1), repels.sum(axis=1)
    graph = diags_array(1 / drawn) @ draws - diags_array(_REPULSION / (drawn + repelled)) @ repels
    return graph.astype(np.float32)


def pulls(vectors: Vectors, graph: csr_array, reaches: Sequence[float]) -> list[Vectors]:
    """For each reach, what the ties add to each picture: reach^k graph^k vectors, over all k > 0.

    With a reach near 1, a mark acts on far neighbours too. The last round stands for all later.
    """
    powers = np.empty((_ROUNDS, *vectors.shape), dtype=np.float32)
    for start in range(0, vectors.shape[1], _COLUMNS_AT_ONCE):
        columns = slice(start, start + _COLUMNS_AT_ONCE)
        moved = vectors[:, columns]
        for power in powers:
            power[:, columns] = moved = graph @ moved
    series = np.power.outer(reaches, np.arange(1, _ROUNDS + 1))
    series[:, -1] /= 1 - np.array(reaches)
    return list(np.tensordot(series.astype(np.float32), powers, axes=1))


def _hubless_neighbours(vectors: Vectors) -> csr_array:
    """Ties that weaken with rank. Pictures in crowded places, which are near to all, rank lower."""
    rows, squared = nearest_among(vectors, vectors, 2 * _NEIGHBOURS + 1)
    room = squared[:, : _NEIGHBOURS + 1].mean(axis=1)
    order = (squared - room[rows] / 2)[:, 1:].argsort(axis=1)[:, :_NEIGHBOURS]
    weights = 2.7 / np.arange(1, _NEIGHBOURS + 1)
    return _undirected(np.take_along_axis(rows[:, 1:], order, axis=1), weights)


def _undirected(neighbours: Indices, weight_by_rank: Matrix) -> csr_array:
    size, count = neighbours.shape
    directed = as_graph(neighbours, weight_by_rank[:count].astype(np.float32), size)
    return directed.maximum(directed.T)
