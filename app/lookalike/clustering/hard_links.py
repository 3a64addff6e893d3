"""Constrained k-means as Hoi, Liu and Chang (2010) give it, in their figure 1."""

import numpy as np
from scipy.sparse import csr_array

from lookalike.arrays import Indices, Vectors
from lookalike.clustering.kmeans import kmeans, nearest
from lookalike.learning.constraints import Marks


def hard_linked_kmeans(vectors: Vectors, centres: Vectors, marks: Marks) -> Indices:
    """After each assignment, the later picture of every similar pair joins the earlier one."""
    leaders = _leaders(marks.relevant.sorted_indices())
    return kmeans(vectors, centres, lambda distances: nearest(distances)[leaders])


def _leaders(relevant: csr_array) -> Indices:
    """Whose cluster each picture ends in, once every pair has been visited in order.

    The last pair to move a picture is that with its latest earlier partner, who has by then made
    its own last move. So the pairs need not be listed.
    """
    pictures = relevant.indices
    sessions = np.repeat(np.arange(relevant.shape[0]), np.diff(relevant.indptr))
    follows = sessions[1:] == sessions[:-1]
    partners = np.full(relevant.shape[1], -1)
    np.maximum.at(partners, pictures[1:][follows], pictures[:-1][follows])
    leaders = np.where(partners < 0, np.arange(len(partners)), partners)
    while not np.array_equal(leaders, further := leaders[leaders]):
        leaders = further
    return leaders
