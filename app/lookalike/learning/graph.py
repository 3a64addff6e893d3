"""Which pictures lie next to which."""

import numpy as np
from scipy.sparse import csgraph, csr_array
from sklearn.neighbors import kneighbors_graph

from lookalike.arrays import Vectors
from lookalike.learning.constraints import Matrix


def neighbour_graph(vectors: Vectors, neighbours: int) -> csr_array:
    """W: 1 where either picture is among the other's nearest."""
    if len(vectors) < 2:
        return csr_array((len(vectors), len(vectors)))
    nearest = csr_array(kneighbors_graph(vectors, min(neighbours, len(vectors) - 1)))
    return nearest.maximum(nearest.T)


def laplacian_scatter(vectors: Vectors, neighbours: int = 6) -> Matrix:
    """X L X', where L is the normalised Laplacian of the neighbour graph."""
    laplacian = csgraph.laplacian(neighbour_graph(vectors, neighbours), normed=True)
    points = vectors - vectors.mean(axis=0, dtype=np.float64)
    scatter: Matrix = points.T @ (laplacian @ points)
    return scatter
