"""GMML for each modality, uniformly combined."""

from collections.abc import Sequence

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
        factors, geodesics = [], []
        for vectors in split_modalities(start.transform(features), features, self.parts):
            geodesic = Geodesic.from_marks(vectors, marks, self.ridge)
            factor = geodesic.factor(self.t)
            spread = np.linalg.norm((vectors @ factor).std(axis=0))
            factors.append(factor / (spread if spread > 1e-6 else 1))
            geodesics.append(geodesic)
        self.weights_ = self.weigh(geodesics)
        blocks = (f * np.sqrt(w) for f, w in zip(factors, self.weights_, strict=True))
        return linear_metric(start, block_diag(*blocks))

    def weigh(self, geodesics: Sequence[Geodesic]) -> NDArray[np.float64]:
        return np.full(len(geodesics), 1 / len(geodesics))
