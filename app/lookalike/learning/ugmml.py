"""GMML for each modality, uniformly combined."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag

from lookalike.learning.base import Learner
from lookalike.learning.constraints import Marks
from lookalike.learning.gmml import Geodesic
from lookalike.learning.linear import linear_metric
from lookalike.learning.metric import Features, Metric
from lookalike.learning.modalities import split_modalities
from lookalike.learning.registry import Parts
from lookalike.learning.untrained import joined_metric


class UGMML(Learner):
    """Each feature is a modality, unless `parts` gives the widths that it divides into."""

    weights_: NDArray[np.float64]
    """Each modality's share of the variance."""

    def __init__(self, t: float = 0.2, ridge: float = 0.1, parts: Parts | None = None) -> None:
        self.t = t
        self.ridge = ridge
        self.parts = parts

    def learn(self, features: Features, marks: Marks) -> Metric:
        start = joined_metric(features)
        factors, costs = [], []
        for vectors in split_modalities(start.transform(features), features, self.parts):
            geodesic = Geodesic.from_marks(vectors, marks, self.ridge)
            factor = geodesic.factor(self.t)
            spread = np.linalg.norm((vectors @ factor).std(axis=0))
            factors.append(factor / (spread if spread > 1e-6 else 1))
            costs.append(geodesic.cost(self.t))
        self.weights_ = self.weigh(np.array(costs))
        blocks = (f * np.sqrt(w) for f, w in zip(factors, self.weights_, strict=True))
        return linear_metric(start, block_diag(*blocks))

    def weigh(self, costs: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.full(len(costs), 1 / len(costs))
