"""Relevant component analysis (Bar-Hillel, Hertz, Shental and Weinshall, 2005)."""

from dataclasses import replace

import numpy as np

from lookalike.arrays import Vectors
from lookalike.learning.constraints import Marks, Matrix, similar_scatter
from lookalike.learning.linear import LinearLearner, power, shrunk


class RCA(LinearLearner):
    """A is the inverse covariance within chunklets: each session's relevant pictures are one."""

    def __init__(self, ridge: float = 0.1) -> None:
        self.ridge = ridge

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        return power(shrunk(within_scatter(vectors, marks), self.ridge), -0.5)


def per_relevant(marks: Marks) -> Marks:
    """Each session's weight, shared among its relevant pictures."""
    return replace(marks, weights=marks.weights / np.maximum(marks.relevant_counts, 1))


def within_scatter(vectors: Vectors, marks: Marks) -> Matrix:
    """The scatter of relevant pictures about their session's mean."""
    return similar_scatter(vectors, per_relevant(marks))
