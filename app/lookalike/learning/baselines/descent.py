"""One solver for objectives that depend on A only through pair distances and trace(A)."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from lookalike.arrays import Indices, Vectors
from lookalike.learning.baselines.sampling import dissimilar_pairs
from lookalike.learning.constraints import Marks, Matrix, similar_scatter
from lookalike.learning.linear import LinearLearner, mean_eigenvalue, power, shrunk, span_of

type Values = NDArray[np.float64]

type Loss = Callable[[Values, float], tuple[float, Values, float]]
"""The pairs' squared distances and trace(A) in; the loss and its gradient by each out."""


def descend(points: Matrix, pairs: Indices, loss: Loss, iterations: int) -> Matrix:
    """U such that A = U U' minimises `loss`, by L-BFGS from the identity.

    Working on U keeps A positive semidefinite with no eigendecomposition at each step.
    """
    if not len(pairs):
        return np.eye(points.shape[1])
    used, ends = np.unique(pairs.ravel(), return_inverse=True)
    # Beyond the span of these points A only adds to the trace, so its optimum there is zero.
    span = span_of(points[used])
    # Single precision halves the time of the products, which are nearly all of it.
    within, identity = (points[used] @ span).astype(np.float32), np.eye(span.shape[1])
    signs = np.tile(np.array([1, -1], dtype=np.float32), len(pairs))
    subtract = csr_array((signs, ends, np.arange(0, len(ends) + 1, 2)))

    def objective(flat: Values) -> tuple[float, Values]:
        factor = flat.reshape(identity.shape)
        gaps = subtract @ (within @ factor.astype(np.float32))
        squares = np.vecdot(gaps, gaps).astype(np.float64)
        value, by_distance, by_trace = loss(squares, float(flat @ flat))
        # Rounding drops the slopes that would be denormal numbers, which are slow to multiply.
        pulls = (subtract.T * by_distance.round(20).astype(np.float32)) @ gaps
        gradient = within.T @ pulls + by_trace * factor
        return value, 2 * gradient.ravel()

    options = {"maxiter": iterations, "gtol": 1e-5 / identity.size}
    found = minimize(objective, identity.ravel(), jac=True, method="L-BFGS-B", options=options)
    factor: Matrix = span @ found.x.reshape(identity.shape)
    return factor


class Separator(LinearLearner):
    """Pushes dissimilar pairs apart, while the mean squared distance of similar pairs is held."""

    def __init__(self, ridge: float = 0.1, iterations: int = 100, seed: int = 0) -> None:
        self.ridge = ridge
        self.iterations = iterations
        self.seed = seed

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        similar = similar_scatter(vectors, marks) / (marks.similar_pairs or 1)
        unit = mean_eigenvalue(similar) if similar.any() else 1
        whiten = power(unit * shrunk(similar, self.ridge), -0.5)

        # Once S is whitened the constraint is trace(A) = 1, so dividing by the trace enforces it.
        def at_unit_trace(squares: Values, trace: float) -> tuple[float, Values, float]:
            value, slopes = self.loss(squares / trace)
            return value, slopes / trace, -float(slopes @ squares) / trace**2

        pairs = dissimilar_pairs(marks, np.random.default_rng(self.seed))
        return whiten @ descend(vectors @ whiten, pairs, at_unit_trace, self.iterations)

    @abstractmethod
    def loss(self, squares: Values) -> tuple[float, Values]:
        """The loss at these squared distances of dissimilar pairs, and its gradient."""
