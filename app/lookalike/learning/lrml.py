"""Laplacian regularised metric learning (Hoi, Liu and Chang, 2010), in closed form."""

import numpy as np
from scipy.linalg import eigh

from lookalike.arrays import Vectors
from lookalike.errors import InvalidInputError
from lookalike.learning.constraints import Marks, Matrix, dissimilar_scatter, similar_scatter
from lookalike.learning.graph import laplacian_scatter, neighbour_graph, thinned
from lookalike.learning.linear import LinearLearner, mean_eigenvalue

# With this many pictures marked relevant, the log's terms have half their full weight.
_HALF_EVIDENCE = 300
# The share of any direction's cost that dissimilar pairs cannot take away.
_FLOOR = 0.25


class LRML(LinearLearner):
    """A is the inverse of B = X L X' + gamma_s S - gamma_d D + gamma_i I (equation 26).

    The paper gives no gammas. Here each term is first scaled to a mean eigenvalue of 1, and S and D
    are then damped while the log is small. `gamma_i` by default grows with the dimension.
    """

    def __init__(
        self,
        gamma_s: float = 3,
        gamma_d: float = 2.25,
        gamma_i: float | None = None,
        neighbours: int = 6,
    ) -> None:
        self.gamma_s = gamma_s
        self.gamma_d = gamma_d
        self.gamma_i = gamma_i
        self.neighbours = neighbours

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        if min(self.gamma_s, self.gamma_d) < 0 or self.neighbours < 1 or self._ridge(1) <= 0:
            raise InvalidInputError("gamma_i and neighbours must be positive, no gamma negative.")
        sample = thinned(vectors)
        smoothness = laplacian_scatter(sample, neighbour_graph(sample, self.neighbours))
        return self.solve(self.cost_matrix(vectors, marks, smoothness))

    def cost_matrix(self, vectors: Vectors, marks: Marks, smoothness: Matrix) -> Matrix:
        """B, given X L X' as `smoothness`. The objective is trace(A B)."""
        size = len(smoothness)
        together, apart = marks.evidence
        pull = (
            _scaled(smoothness, 1)
            + _scaled(similar_scatter(vectors, marks), self.gamma_s * _trust(together))
            + self._ridge(size) * np.eye(size)
        )
        push = _scaled(dissimilar_scatter(vectors, marks), self.gamma_d * _trust(apart))
        # B = pull - push need not be positive definite. Shifting all of it until it barely is would
        # let one direction swallow the metric, so only the directions at fault are raised.
        shares, directions = eigh(push, pull)
        basis = pull @ directions
        cost: Matrix = (basis * np.maximum(1 - shares, _FLOOR)) @ basis.T
        return cost

    def solve(self, cost: Matrix) -> Matrix:
        """U such that U U' = A, the minimiser of trace(A B) - log det A."""
        values, directions = np.linalg.eigh(cost)
        factor: Matrix = directions / np.sqrt(values)
        return factor

    def _ridge(self, dimensions: int) -> float:
        return min((dimensions / 200) ** 2, 4) if self.gamma_i is None else self.gamma_i


def _trust(pictures: float) -> float:
    return pictures / (pictures + _HALF_EVIDENCE)


def _scaled(scatter: Matrix, mean: float) -> Matrix:
    # A scatter this small is rounding error, as when all the pictures in it are the same.
    return scatter * (mean / max(mean_eigenvalue(scatter), 1e-6))
