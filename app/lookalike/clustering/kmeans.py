"""Lloyd's algorithm, with the assignment step left open for constraints."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from lookalike.arrays import Indices, Vectors

type Assign = Callable[[Vectors], Indices]
"""From each picture's squared distance to each centre, to the cluster of each picture."""


def nearest(distances: Vectors) -> Indices:
    labels: Indices = distances.argmin(axis=1)
    return labels


def kmeans(
    vectors: Vectors, centres: Vectors, assign: Assign = nearest, rounds: int = 100
) -> Indices:
    """Each picture's cluster, starting from `centres`. A cluster left empty keeps its centre."""
    lengths = np.vecdot(vectors, vectors)[:, None]
    labels = np.full(len(vectors), -1)
    for _ in range(rounds):
        distances = vectors @ (-2 * centres.T)
        distances += np.vecdot(centres, centres)
        distances += lengths
        previous, labels = labels, assign(distances)
        if np.array_equal(previous, labels):
            break
        is_used = np.bincount(labels, minlength=len(centres)) > 0
        centres = np.where(is_used[:, None], means(vectors, labels, len(centres)), centres)
    return labels


def membership(labels: Indices, k: int) -> csr_array:
    """One row per picture, with a 1 in the column of its cluster."""
    ones = np.ones(len(labels), np.float32)
    return csr_array((ones, labels, np.arange(len(labels) + 1)), shape=(len(labels), k))


def means(vectors: Vectors, labels: Indices, k: int) -> Vectors:
    sizes = np.maximum(np.bincount(labels, minlength=k), 1).astype(np.float32)
    centres: Vectors = membership(labels, k).T @ vectors / sizes[:, None]
    return centres
