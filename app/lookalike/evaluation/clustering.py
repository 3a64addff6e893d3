"""The LRML paper's clustering experiment: as many clusters as there are categories."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from sklearn.metrics import normalized_mutual_info_score, pair_confusion_matrix

from lookalike.arrays import Indices, Vectors
from lookalike.clustering.collaborative import choose_sample, collaborative_kmeans
from lookalike.clustering.hard_links import hard_linked_kmeans
from lookalike.clustering.kmeans import kmeans
from lookalike.evaluation.measures import Labels
from lookalike.evaluation.results import ClusteringScores
from lookalike.learning.constraints import Marks
from lookalike.learning.sessions import Session

_STARTS = 5


def pairwise_f1(labels: Labels, clusters: Indices) -> float:
    """The harmonic mean of precision and recall over the pairs that are put together."""
    (_, wrong), (missed, right) = pair_confusion_matrix(labels, clusters)
    return float(2 * right / max(2 * right + wrong + missed, 1))


class ClusteringTrial:
    """Compares clusterings under one log. As in the paper, all start from the same pictures."""

    def __init__(
        self, untrained: Vectors, labels: Labels, sessions: Sequence[Session], seed: int
    ) -> None:
        rng = np.random.default_rng(seed)
        # Pictures come sorted by category, which would steer the paper's algorithm.
        self._order = rng.permutation(len(labels))
        self._labels = np.unique(labels, return_inverse=True)[1][self._order]
        self._marks = Marks.from_sessions(sessions, len(labels)).among(self._order)
        self._k, self._seed = int(self._labels.max()) + 1, seed
        self._starts = [rng.choice(len(labels), self._k, replace=False) for _ in range(_STARTS)]
        vectors = untrained[self._order]
        self._plain = self._score(kmeans(vectors, vectors[rows]) for rows in self._starts)

    def scores(self, space: Vectors) -> ClusteringScores:
        vectors = space[self._order]
        paper = (hard_linked_kmeans(vectors, vectors[rows], self._marks) for rows in self._starts)
        served = [self._as_served(vectors)]
        return {"kmeans": self._plain, "paper": self._score(paper), "served": self._score(served)}

    def _as_served(self, vectors: Vectors) -> Indices:
        rng = np.random.default_rng(self._seed)
        sample = choose_sample(self._marks, np.arange(len(vectors)), rng)
        partition = collaborative_kmeans(vectors[sample], self._marks.among(sample), self._k, rng)
        clusters = partition.place(vectors)
        clusters[sample] = partition.labels
        return clusters

    def _score(self, clusterings: Iterable[Indices]) -> dict[str, float]:
        found = list(clusterings)
        return {
            "nmi": fmean(normalized_mutual_info_score(self._labels, each) for each in found),
            "f1": fmean(pairwise_f1(self._labels, each) for each in found),
        }
