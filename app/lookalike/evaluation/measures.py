"""Retrieval quality. The two papers both say "MAP" and mean different things."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lookalike.arrays import Indices, Vectors
from lookalike.errors import InvalidInputError
from lookalike.evaluation.ranking import nearest

type Labels = NDArray[Any]
"""The category of each row."""

type Hits = NDArray[np.bool]
"""For each query and rank, whether the result shares the query's category."""

type Scores = NDArray[np.float64]

CUTOFFS = tuple(range(10, 101, 10))


def as_labelled(space: ArrayLike, labels: ArrayLike) -> tuple[Vectors, Labels]:
    points, categories = np.asarray(space), np.asarray(labels)
    if points.ndim != 2 or categories.shape != (len(points),):
        raise InvalidInputError("Give one row and one label for each picture.")
    return points, categories


def precision_at_cutoffs(hits: Hits) -> Scores:
    """Relevant results among the first k, divided by k, for each query and each k in CUTOFFS.

    A list shorter than k is judged by its own length.
    """
    depths = np.minimum(CUTOFFS, hits.shape[1])
    precisions: Scores = hits.cumsum(axis=1)[:, depths - 1] / depths
    return precisions


def lrml_precisions(space: Vectors, labels: Labels, queries: Indices | None = None) -> Scores:
    """Precision at 10, 20, ..., 100 for each query (all rows by default), itself left out."""
    space, labels = as_labelled(space, labels)
    queries = np.arange(len(space)) if queries is None else np.asarray(queries)
    results = nearest(space, queries, CUTOFFS[-1])
    return precision_at_cutoffs(labels[results] == labels[queries, None])


def lrml_map(space: Vectors, labels: Labels, queries: Indices | None = None) -> float:
    """The LRML paper's MAP: the mean of precision at 10, 20, ..., 100 over the queries."""
    return float(lrml_precisions(space, labels, queries).mean())


def emgmml_average_precisions(hits: Hits, cuts: Indices | int) -> Scores:
    """Equation 21 of the EMGMML paper for each query, whose mean is that paper's MAP.

    AP = (1 / L) * sum of precision(r) over the relevant ranks r <= R, where R is the query's cut
    and L counts those ranks. It is 0 when nothing relevant is retrieved.
    """
    ranks = np.arange(1, hits.shape[1] + 1)
    hits = hits & (ranks <= np.reshape(cuts, (-1, 1)))
    precisions = hits.cumsum(axis=1) / ranks
    scores: Scores = (precisions * hits).sum(axis=1) / np.maximum(hits.sum(axis=1), 1)
    return scores
