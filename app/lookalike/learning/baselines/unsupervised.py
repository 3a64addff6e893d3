"""Linear maps that ignore feedback."""

import numpy as np
from sklearn import decomposition

from lookalike.arrays import Vectors
from lookalike.learning.constraints import Marks, Matrix
from lookalike.learning.linear import LinearLearner, power, shrunk


class Mahalanobis(LinearLearner):
    """A is the inverse of the collection's covariance."""

    def __init__(self, ridge: float = 1e-3) -> None:
        self.ridge = ridge

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        centred: Matrix = vectors.astype(np.float64) - vectors.mean(axis=0, dtype=np.float64)
        return power(shrunk(centred.T @ centred, self.ridge), -0.5)


class PCA(LinearLearner):
    """Keeps the directions of most variance."""

    def __init__(self, dimensions: int = 15) -> None:
        self.dimensions = dimensions

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        if not np.ptp(vectors, axis=0).any():
            return np.eye(vectors.shape[1])
        pca = decomposition.PCA(min(self.dimensions, *vectors.shape), svd_solver="covariance_eigh")
        directions: Matrix = pca.fit(vectors.astype(np.float64)).components_.T
        return directions


class MDS(PCA):
    """Classical scaling of Euclidean distances, which is PCA without an n by n matrix to solve."""
