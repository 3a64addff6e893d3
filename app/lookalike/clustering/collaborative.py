"""The clustering that is served: k-means under the metric, guided by the feedback log."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.cluster import KMeans

from lookalike.arrays import Indices, Vectors, distinct, unit_length
from lookalike.clustering.kmeans import means
from lookalike.clustering.soft_links import soft_linked_kmeans
from lookalike.learning.constraints import Marks
from lookalike.learning.graph import feedback_graph
from lookalike.learning.neighbours import nearest_among

SAMPLE = 20_000
"""The most pictures that shape the clusters. The others only join them."""

_MOST_BY_DEFAULT = 200
_REACH = 0.5
_ROUNDS = 6
_STARTS = 3


@dataclass(frozen=True)
class Partition:
    """The clusters of a sample, numbered from 0 with none empty."""

    vectors: Vectors
    labels: Indices

    def place(self, vectors: Vectors) -> Indices:
        """The cluster of each picture from outside the sample: that of the nearest centre."""
        return nearest_among(self._directions(vectors), self._centres, 1)[0][:, 0]

    @cached_property
    def _centres(self) -> Vectors:
        return means(self._directions(self.vectors), self.labels, int(self.labels.max()) + 1)

    @cached_property
    def _middle(self) -> Vectors:
        middle: Vectors = self.vectors.mean(axis=0)
        return middle

    def _directions(self, vectors: Vectors) -> Vectors:
        return unit_length(vectors - self._middle)


def default_k(pictures: int) -> int:
    """The rule of thumb √(n/2), up to as many clusters as one can look through."""
    return min(max(round((pictures / 2) ** 0.5), 1), _MOST_BY_DEFAULT)


def choose_sample(marks: Marks, pictures: Indices, rng: np.random.Generator) -> Indices:
    """Ascending. Up to half are those marked relevant in the latest sessions, the rest random."""
    linked = marks.relevant.indices[::-1]
    linked = distinct(linked[np.isin(linked, pictures)])[: SAMPLE // 2]
    return np.sort(distinct(np.concat([linked, rng.permutation(pictures)]))[:SAMPLE])


def collaborative_kmeans(
    vectors: Vectors, marks: Marks, k: int, rng: np.random.Generator
) -> Partition:
    """`k` clusters, or fewer if there are not that many different pictures."""
    k = min(k, len(np.unique(vectors, axis=0)))
    # Distance from the middle says more about how odd a picture is than about what it shows.
    directions = unit_length(vectors - vectors.mean(axis=0))
    moved = _drawn_together(directions, marks)
    start = KMeans(k, n_init=_STARTS, random_state=rng.integers(2**31)).fit_predict(moved)
    labels = np.unique(start, return_inverse=True)[1]
    return Partition(vectors, soft_linked_kmeans(moved, labels, marks, rng))


def _drawn_together(directions: Vectors, marks: Marks) -> Vectors:
    """Each picture moves towards its neighbours and its partners, which thins out the borders."""
    graph, moved = feedback_graph(directions, marks), directions
    for _ in range(_ROUNDS):
        moved = (1 - _REACH) * directions + _REACH * (graph @ moved)
    return unit_length(moved)
