"""Geometric mean metric learning (Zadeh, Hosseini and Sra, 2016)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lookalike.arrays import Vectors
from lookalike.learning.constraints import Marks, Matrix, dissimilar_scatter, similar_scatter
from lookalike.learning.linear import LinearLearner, mean_eigenvalue, power


@dataclass(frozen=True)
class Geodesic:
    """The path from inverse(S + lambda I) to D + lambda I among positive definite matrices."""

    similar: Matrix
    dissimilar: Matrix

    @classmethod
    def from_marks(cls, vectors: Vectors, marks: Marks, ridge: float) -> Self:
        """S and D are means over their pairs, in units that give D a mean eigenvalue of 1.

        So lambda (`ridge`) means the same for any log, and costs compare across modalities.
        """
        similar = similar_scatter(vectors, marks) / (marks.similar_pairs or 1)
        dissimilar = dissimilar_scatter(vectors, marks) / (marks.dissimilar_pairs or 1)
        unit = mean_eigenvalue(dissimilar if dissimilar.any() else similar)
        prior = ridge * np.eye(len(similar))
        return cls(similar / unit + prior, dissimilar / unit + prior)

    def at(self, t: float) -> Matrix:
        """The weighted geometric mean. At t = 0.5 it solves A S A = D."""
        root, inverse_root = power(self.similar, 0.5), power(self.similar, -0.5)
        return inverse_root @ power(root @ self.dissimilar @ root, t) @ inverse_root

    def cost(self, metric: Matrix) -> float:
        """trace(A S) + trace(inverse(A) D), per dimension."""
        total = np.vdot(metric, self.similar) + np.vdot(np.linalg.inv(metric), self.dissimilar)
        return float(total) / len(metric)


class GMML(LinearLearner):
    """One matrix for all features. A small `t` trusts similar pairs, a large one dissimilar."""

    def __init__(self, t: float = 0.2, ridge: float = 0.1) -> None:
        self.t = t
        self.ridge = ridge

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        return power(Geodesic.from_marks(vectors, marks, self.ridge).at(self.t), 0.5)
