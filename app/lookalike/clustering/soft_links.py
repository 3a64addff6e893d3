"""Must-links that pull instead of bind, so that wrong ones cannot chain clusters together."""

import numpy as np

from lookalike.arrays import Indices, Vectors
from lookalike.clustering.kmeans import kmeans, means, membership, nearest
from lookalike.learning.constraints import Marks

# All of a picture's links together outweigh at most this many times the mean squared distance
# from a picture to its centre.
_STRENGTH = 1.0
_ROUNDS = 20


def soft_linked_kmeans(
    vectors: Vectors, labels: Indices, marks: Marks, rng: np.random.Generator
) -> Indices:
    """Continue k-means from `labels`, with each picture drawn to where its partners are."""
    k = int(labels.max()) + 1
    linked = np.flatnonzero(marks.relevant.sum(axis=0))
    relevant = marks.relevant[:, linked]
    # A session's say over one picture grows only with the root of its size.
    weights = marks.weights / np.sqrt(np.maximum(marks.relevant_counts, 1))
    sessions_of = (relevant.T * weights).tocsr()
    own, links = sessions_of.sum(axis=1), sessions_of @ (marks.relevant_counts - 1)

    def assign(distances: Vectors) -> Indices:
        nonlocal labels
        places = membership(labels[linked], k).toarray()
        partners = sessions_of @ (relevant @ places) - own[:, None] * places
        # Links made at random favour large clusters, so only the excess over chance counts.
        chance = np.outer(links, np.bincount(labels) / len(labels))
        pull = (partners - chance) / (links[:, None] + 1)
        chosen = nearest(distances)
        drawn = nearest(distances[linked] - _STRENGTH * distances.min(axis=1).mean() * pull)
        # Partners who all moved at once would swap places for ever.
        waiting = linked[rng.permutation(np.flatnonzero(drawn != labels[linked]))[1::2]]
        chosen[linked] = drawn
        chosen[waiting] = labels[waiting]
        if len(np.unique(chosen)) == k:
            labels = chosen
        return labels

    return kmeans(vectors, means(vectors, labels, k), assign, _ROUNDS)
