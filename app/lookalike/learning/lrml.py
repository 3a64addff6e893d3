"""Laplacian regularised metric learning (Hoi, Liu and Chang, 2010), in closed form."""

import numpy as np

from lookalike.arrays import Vectors
from lookalike.learning.base import Learner
from lookalike.learning.constraints import Marks, Matrix, dissimilar_scatter, similar_scatter
from lookalike.learning.graph import laplacian_scatter
from lookalike.learning.metric import Features, Linear, Metric, UnitLength
from lookalike.learning.untrained import joined_metric


class LRML(Learner):
    """A = inverse(B), where B = X L X' + gamma_s S - gamma_d D + gamma_i I (equation 26)."""

    def __init__(
        self, gamma_s: float = 3, gamma_d: float = 2, gamma_i: float = 0.1, neighbours: int = 6
    ) -> None:
        self.gamma_s = gamma_s
        self.gamma_d = gamma_d
        self.gamma_i = gamma_i
        self.neighbours = neighbours

    def learn(self, features: Features, marks: Marks) -> Metric:
        start = joined_metric(features)
        factor = self.solve(self.cost_matrix(start.transform(features), marks))
        return start.then(Linear(factor.astype(np.float32)), UnitLength())

    def cost_matrix(self, vectors: Vectors, marks: Marks) -> Matrix:
        """B, positive definite: the objective is trace(A B)."""
        evidence = len(marks) / (len(marks) + 50)
        cost = _mean_one(laplacian_scatter(vectors, self.neighbours)) + evidence * (
            self.gamma_s * _mean_one(similar_scatter(vectors, marks))
            - self.gamma_d * _mean_one(dissimilar_scatter(vectors, marks))
        )
        shift = self.gamma_i + max(0, -2 * np.linalg.eigvalsh(cost)[0])
        return cost + shift * np.eye(len(cost))

    def solve(self, cost: Matrix) -> Matrix:
        """U such that U U' = A, the minimiser of trace(A B) - log det A."""
        values, directions = np.linalg.eigh(cost)
        return directions / np.sqrt(values)


def _mean_one(scatter: Matrix) -> Matrix:
    return scatter * (len(scatter) / max(float(np.trace(scatter)), 1e-9))
