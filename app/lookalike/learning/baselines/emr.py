"""Efficient manifold ranking (Xu, Bu, Chen, Cai, He and Luo, 2011)."""

import numpy as np
from sklearn.cluster import KMeans

from lookalike.arrays import Indices, Vectors
from lookalike.learning.baselines.ranker import Ranker
from lookalike.learning.constraints import Marks, Matrix
from lookalike.learning.metric import Features
from lookalike.learning.untrained import joined_metric


class EMR(Ranker):
    """Scores spread from the query, r = inverse(I - alpha S) y, on the anchor graph W = Z Z'."""

    memberships_: Matrix
    """Z: each picture's weights on its nearest anchors."""

    def __init__(
        self, anchors: int = 50, neighbours: int = 5, alpha: float = 0.99, seed: int = 0
    ) -> None:
        self.anchors = anchors
        self.neighbours = neighbours
        self.alpha = alpha
        self.seed = seed

    def learn(self, features: Features, marks: Marks) -> None:
        vectors = joined_metric(features).transform(features).astype(np.float64)
        anchors = min(self.anchors, len(np.unique(vectors, axis=0)))
        distances = KMeans(anchors, random_state=self.seed).fit_transform(vectors)
        reach = np.sort(distances, axis=1)[:, min(self.neighbours, anchors) - 1, None]
        # Epanechnikov's kernel, a little wider than the reach so that ties leave some weight.
        weights = np.maximum(1 - (distances / (reach + 1e-6)) ** 2, 0)
        self.memberships_ = weights / weights.sum(axis=1, keepdims=True)
        degrees = self.memberships_ @ self.memberships_.sum(axis=0)
        half = self._half = self.memberships_ / np.sqrt(degrees)[:, None]
        # S = H H', so Woodbury's identity leaves only an anchors by anchors system.
        self._spread = np.linalg.solve(np.eye(anchors) / self.alpha - half.T @ half, half.T)

    def costs(self, queries: Indices) -> Vectors:
        scores = self._half[queries] @ self._spread
        scores[np.arange(len(queries)), queries] += 1
        return np.asarray(-scores, dtype=np.float32)
