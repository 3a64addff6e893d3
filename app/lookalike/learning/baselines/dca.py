"""Discriminative component analysis (Hoi, Liu, Lyu and Ma, 2006)."""

from dataclasses import replace
from math import ceil

import numpy as np
from scipy.linalg import eigh

from lookalike.arrays import Vectors
from lookalike.learning.baselines.rca import per_relevant, within_scatter
from lookalike.learning.constraints import Marks, Matrix, dissimilar_scatter
from lookalike.learning.linear import LinearLearner, shrunk


class DCA(LinearLearner):
    """RCA, on the `share` of directions where chunklets differ most for their inner spread."""

    def __init__(self, share: float = 0.75, ridge: float = 0.1) -> None:
        self.share = share
        self.ridge = ridge

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        within = shrunk(within_scatter(vectors, marks), self.ridge)
        _, directions = eigh(between_scatter(vectors, marks), within)
        return np.asarray(directions[:, -ceil(self.share * len(within)) :])


def between_scatter(vectors: Vectors, marks: Marks) -> Matrix:
    """The scatter of irrelevant pictures about the mean of their session's relevant ones."""
    shared = per_relevant(marks)
    # A mean over dissimilar pairs also counts the chunklet's own spread, once per irrelevant mark.
    repeated = replace(marks, weights=shared.weights * marks.irrelevant_counts)
    return dissimilar_scatter(vectors, shared) - within_scatter(vectors, repeated)
