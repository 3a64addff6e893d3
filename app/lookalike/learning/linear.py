"""What learners of one Mahalanobis matrix share."""

from abc import abstractmethod

import numpy as np

from lookalike.arrays import Vectors
from lookalike.learning.base import Learner
from lookalike.learning.constraints import Marks, Matrix
from lookalike.learning.metric import Features, Linear, Metric, UnitLength
from lookalike.learning.untrained import joined_metric


class LinearLearner(Learner):
    """Starts and ends as LRML does, so that comparing two methods compares their matrices."""

    def learn(self, features: Features, marks: Marks) -> Metric:
        start = joined_metric(features)
        return linear_metric(start, self.factor(start.transform(features), marks))

    @abstractmethod
    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        """U such that U U' is the learned matrix A."""


def linear_metric(start: Metric, factor: Matrix) -> Metric:
    """A factor of zero would make all pictures alike, so it counts as nothing learned."""
    factor = factor if factor.any() else np.eye(len(factor))
    return start.then(Linear(factor.astype(np.float32)), UnitLength())


def power(symmetric: Matrix, exponent: float) -> Matrix:
    """The matrix power, with eigenvalues that are not positive taken as zero."""
    values, directions = np.linalg.eigh(symmetric)
    kept = values > 0
    raised: Matrix = (directions[:, kept] * values[kept] ** exponent) @ directions[:, kept].T
    return raised


def span_of(points: Matrix) -> Matrix:
    """Orthonormal columns that reach every point: no more of them than there are points."""
    basis: Matrix = (
        np.linalg.qr(points.T).Q if len(points) < points.shape[1] else np.eye(points.shape[1])
    )
    return basis


def mean_eigenvalue(scatter: Matrix) -> float:
    """Always positive, so that it can divide."""
    return max(float(np.trace(scatter)) / len(scatter), 1e-12)


def shrunk(scatter: Matrix, ridge: float) -> Matrix:
    """Scaled to a mean eigenvalue of 1, plus `ridge` times the identity."""
    return scatter / mean_eigenvalue(scatter) + ridge * np.eye(len(scatter))
