"""Online multiple kernel similarity (Xia, Hoi, Jin and Zhao, 2014)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.metrics.pairwise import rbf_kernel

from lookalike.arrays import Indices, Vectors
from lookalike.learning.baselines.ranker import Ranker
from lookalike.learning.baselines.sampling import triplets
from lookalike.learning.constraints import Marks
from lookalike.learning.metric import Features
from lookalike.learning.modalities import split_modalities
from lookalike.learning.registry import Parts
from lookalike.learning.untrained import joined_metric


@dataclass(frozen=True)
class KernelSimilarity:
    """s(q, p) = k(q, p) + the sum over triplets of step * k(q, a) * (k(b, p) - k(c, p))."""

    points: Vectors
    anchors: Indices
    shifts: Vectors
    """For each anchor a, the sum of step * (k(b, p) - k(c, p)) over its triplets."""
    mistakes: int

    def __call__(self, queries: Indices) -> Vectors:
        kernel: Vectors = rbf_kernel(self.points[queries], self.points, gamma=1)
        return kernel + kernel[:, self.anchors] @ self.shifts


def learn_similarity(points: Vectors, drawn: Indices, aggressiveness: float) -> KernelSimilarity:
    """OASIS's passive-aggressive steps, in the space of the kernel exp(-squared distance)."""
    if not len(drawn):
        return KernelSimilarity(points, drawn[:, 0], np.zeros((0, len(points)), np.float32), 0)
    used, local = np.unique(drawn, return_inverse=True)
    kernel = rbf_kernel(points[used], points, gamma=1)
    gram = kernel[:, used]
    a, b, c = local.T
    steps, mistakes = np.zeros(len(drawn), dtype=np.float32), 0
    for i, (anchor, better, worse) in enumerate(local):
        gap = gram[better] - gram[worse]
        margin = gap[anchor] + (steps[:i] * gram[anchor, a[:i]]) @ (gap[b[:i]] - gap[c[:i]])
        mistakes += bool(margin <= 0)
        steps[i] = np.clip((1 - margin) / max(gap[better] - gap[worse], 1e-9), 0, aggressiveness)
    anchors, row = np.unique(a, return_inverse=True)
    places = (np.tile(row, 2), np.concat([b, c]))
    terms = csr_array((np.concat([steps, -steps]), places), shape=(len(anchors), len(used)))
    return KernelSimilarity(points, used[anchors], terms @ kernel, mistakes)


class OMKS(Ranker):
    """A Gaussian kernel per modality, whose weight each misordered triplet cuts by `discount`."""

    uses_feedback = True
    weights_: NDArray[np.float64]

    def __init__(
        self,
        gamma: float = 0.5,
        discount: float = 0.99,
        aggressiveness: float = 0.01,
        steps: int = 3000,
        parts: Parts | None = None,
        seed: int = 0,
    ) -> None:
        self.gamma = gamma
        self.discount = discount
        self.aggressiveness = aggressiveness
        self.steps = steps
        self.parts = parts
        self.seed = seed

    def learn(self, features: Features, marks: Marks) -> None:
        drawn = triplets(marks, self.steps, np.random.default_rng(self.seed))
        joined = joined_metric(features).transform(features)
        self.similarities_ = [
            learn_similarity(self._scaled(vectors), drawn, self.aggressiveness)
            for vectors in split_modalities(joined, features, self.parts)
        ]
        self.weights_ = softmax([s.mistakes * np.log(self.discount) for s in self.similarities_])

    def costs(self, queries: Indices) -> Vectors:
        scores = [similarity(queries) for similarity in self.similarities_]
        return np.asarray(-np.tensordot(self.weights_, scores, axes=1), dtype=np.float32)

    def _scaled(self, vectors: Vectors) -> Vectors:
        """With a total variance of `gamma`, which stands for the kernel's width."""
        return vectors * np.float32((self.gamma / (vectors.var(axis=0).sum() or 1)) ** 0.5)
