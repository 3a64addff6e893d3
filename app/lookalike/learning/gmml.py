"""Geometric mean metric learning (Zadeh, Hosseini and Sra, 2016)."""

from typing import Self

import numpy as np
from scipy.linalg import eigh

from lookalike.arrays import Vectors
from lookalike.errors import InvalidInputError
from lookalike.learning.constraints import Marks, Matrix, dissimilar_scatter, similar_scatter
from lookalike.learning.linear import LinearLearner, mean_eigenvalue


class Geodesic:
    """The path from inverse(S) at t = 0 to D at t = 1, among positive definite matrices."""

    def __init__(self, similar: Matrix, dissimilar: Matrix) -> None:
        self.dissimilar = dissimilar
        # With D S V = V diag(values) and V' S V = I, the point at t is V diag(values^t) V'.
        self.values, self.directions = eigh(dissimilar, similar, type=2)

    @classmethod
    def from_marks(cls, vectors: Vectors, marks: Marks, ridge: float) -> Self:
        """S and D are means over their pairs, in units that give D a mean eigenvalue of 1.

        So lambda (`ridge`) means the same for any log and any feature.
        """
        if ridge <= 0:
            raise InvalidInputError("ridge must be above 0.")
        similar = similar_scatter(vectors, marks) / (marks.similar_pairs or 1)
        dissimilar = dissimilar_scatter(vectors, marks) / (marks.dissimilar_pairs or 1)
        unit = mean_eigenvalue(dissimilar if dissimilar.any() else similar)
        prior = ridge * np.eye(len(similar))
        return cls(similar / unit + prior, dissimilar / unit + prior)

    def factor(self, t: float) -> Matrix:
        """U such that A = U U' is the weighted geometric mean. At t = 0.5, A S A = D."""
        if not 0 <= t <= 1:
            raise InvalidInputError("t must be from 0 to 1.")
        factor: Matrix = self.directions * self.values ** (t / 2)
        return factor

    def cost(self, t: float) -> float:
        """trace(A S) + trace(inverse(A) D)."""
        return float(np.sum(self.values**t + self.values ** (1 - t)))


class GMML(LinearLearner):
    """One matrix for all features. A small `t` trusts similar pairs, a large one dissimilar."""

    def __init__(self, t: float = 0.2, ridge: float = 0.1) -> None:
        self.t = t
        self.ridge = ridge

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        return Geodesic.from_marks(vectors, marks, self.ridge).factor(self.t)
