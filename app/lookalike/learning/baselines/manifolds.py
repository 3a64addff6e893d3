"""Nonlinear embeddings that ignore feedback, from scikit-learn."""

import warnings
from abc import abstractmethod
from typing import Any

import numpy as np
from sklearn import manifold
from sklearn.metrics import euclidean_distances

from lookalike.arrays import Indices, Vectors
from lookalike.learning.baselines.ranker import Ranker
from lookalike.learning.constraints import Marks
from lookalike.learning.metric import Features
from lookalike.learning.untrained import joined_metric

# Time and memory grow with the square of this. Further pictures are placed by their neighbours.
MOST_FITTED = 5000


class Embedding(Ranker):
    embedding_: Vectors

    def __init__(self, dimensions: int = 15, neighbours: int = 20, seed: int = 0) -> None:
        self.dimensions = dimensions
        self.neighbours = neighbours
        self.seed = seed

    def learn(self, features: Features, marks: Marks) -> None:
        vectors = self.embedding_ = joined_metric(features).transform(features)
        # Copies are embedded once, or they would be each other's only neighbours.
        distinct, copies = np.unique(vectors.astype(np.float64), axis=0, return_inverse=True)
        if len(distinct) <= self.dimensions + 1:
            return
        order = np.random.default_rng(self.seed).permutation(len(distinct))
        fitted, further = order[:MOST_FITTED], order[MOST_FITTED:]
        embedder = self.embedder(
            n_components=min(self.dimensions, distinct.shape[1]),
            n_neighbors=min(self.neighbours, len(distinct) - 1),
        )
        # Isomap warns as it joins a graph that has several components, which is what we want.
        with warnings.catch_warnings(action="ignore"):
            placed = embedder.fit_transform(distinct[fitted])
        if len(further):
            placed = np.vstack([placed, embedder.transform(distinct[further])])
        self.embedding_ = placed[order.argsort()][copies].astype(np.float32)

    def costs(self, queries: Indices) -> Vectors:
        distances: Vectors = euclidean_distances(self.embedding_[queries], self.embedding_)
        return distances

    @abstractmethod
    def embedder(self, **sizes: int) -> Any:
        """The scikit-learn estimator."""


class LLE(Embedding):
    """Locally linear embedding (Roweis and Saul, 2000)."""

    def embedder(self, **sizes: int) -> Any:
        # The sparse solver fails on the singular matrix of a graph with several components.
        return manifold.LocallyLinearEmbedding(**sizes, eigen_solver="dense")


class Isomap(Embedding):
    """Classical scaling of shortest paths (Tenenbaum, de Silva and Langford, 2000)."""

    def embedder(self, **sizes: int) -> Any:
        return manifold.Isomap(**sizes, eigen_solver="dense")
