"""Online algorithm for scalable image similarity (Chechik, Sharma, Shalit and Bengio, 2010)."""

import numpy as np
from scipy.linalg.blas import dger

from lookalike.arrays import Indices, Vectors, unit_length
from lookalike.learning.baselines.sampling import triplets
from lookalike.learning.constraints import Marks, Matrix
from lookalike.learning.linear import LinearLearner, power, span_of


class OASIS(LinearLearner):
    """Learns a similarity a' W b from triplets. A is the positive semidefinite matrix nearest W."""

    def __init__(self, aggressiveness: float = 0.01, steps: int = 10_000, seed: int = 0) -> None:
        self.aggressiveness = aggressiveness
        self.steps = steps
        self.seed = seed

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        drawn = triplets(marks, self.steps, np.random.default_rng(self.seed))
        used, local = np.unique(drawn, return_inverse=True)
        points = unit_length(vectors[used]).astype(np.float64)
        # No step moves W from the identity beyond the span of these points.
        span = span_of(points)
        similarity = self.similarity(points @ span, local)
        change = power((similarity + similarity.T) / 2, 0.5) - np.eye(len(similarity))
        return np.eye(len(span)) + span @ change @ span.T

    def similarity(self, points: Matrix, drawn: Indices) -> Matrix:
        """W. Each step minimises |W - W before|^2 / 2 + aggressiveness * the triplet's hinge."""
        matrix = np.eye(points.shape[1], order="F")
        for anchor, better, worse in drawn:
            point, gap = points[anchor], points[better] - points[worse]
            loss, size = 1 - point @ matrix @ gap, (point @ point) * (gap @ gap)
            if loss > 0 and size > 0:
                step = min(self.aggressiveness, loss / size)
                matrix = dger(step, point, gap, a=matrix, overwrite_a=True)
        return matrix
