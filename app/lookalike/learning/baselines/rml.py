"""Regularised metric learning (Si, Jin, Hoi and Lyu, 2006)."""

from lookalike.arrays import Vectors
from lookalike.learning.constraints import Marks, Matrix, dissimilar_scatter, similar_scatter
from lookalike.learning.linear import LinearLearner, power, shrunk


class RML(LinearLearner):
    """Minimise |A|^2 / 2 + gamma_s trace(A S) - trace(A D) over positive semidefinite A.

    With the Frobenius norm squared, the optimum is the positive part of D - gamma_s S.
    """

    def __init__(self, gamma_s: float = 0.75) -> None:
        self.gamma_s = gamma_s

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        similar = shrunk(similar_scatter(vectors, marks), 0)
        return power(shrunk(dissimilar_scatter(vectors, marks), 0) - self.gamma_s * similar, 0.5)
