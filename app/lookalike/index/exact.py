"""Nearest neighbours by measuring every distance."""

from typing import Self

import numpy as np

from lookalike.arrays import Indices, Vectors

type Found = tuple[Indices, Vectors]
"""Ids and their distances."""

NO_IDS = np.empty(0, np.int64)
NOTHING: Found = NO_IDS, np.empty(0, np.float32)

# The quick pass loses digits to cancellation, so it keeps a few spare rows to measure properly.
_SPARE = 32


def rows_among(ascending: Indices, ids: Indices) -> Indices:
    """Where those of `ids` lie that are among `ascending`, in the order given."""
    if not len(ascending):
        return NO_IDS
    rows = ascending.searchsorted(ids)
    found: Indices = rows[ascending.take(rows, mode="clip") == ids]
    return found


def first(count: int, ids: Indices, distances: Vectors) -> Found:
    """Nearest first and then by id, so that pages never overlap."""
    order = np.lexsort((ids, distances))[:count]
    return ids[order], distances[order]


class ExactIndex:
    """Immutable, so any number of threads may search it."""

    def __init__(self, ids: Indices, vectors: Vectors) -> None:
        """`ids` are ascending, one for each row."""
        self.ids = ids
        self.vectors = vectors
        self._half_norms = np.einsum("ij,ij->i", vectors, vectors) / 2

    def __len__(self) -> int:
        return len(self.ids)

    def lookup(self, ids: Indices) -> tuple[Indices, Vectors]:
        """Those of the ids that are here, and their vectors."""
        rows = rows_among(self.ids, ids)
        return self.ids[rows], self.vectors[rows]

    def nearest(
        self, target: Vectors, count: int, hidden: Indices, allowed: Indices | None = None
    ) -> Found:
        if not len(self):
            return NOTHING
        scores = self._half_norms - self.vectors @ target
        scores[rows_among(self.ids, hidden)] = np.inf
        rows = np.arange(len(scores)) if allowed is None else rows_among(self.ids, allowed)
        if len(rows) > (keep := count + _SPARE):
            scores_of_rows = scores[rows]
            # Cutting by value keeps every tie.
            rows = rows[scores_of_rows <= np.partition(scores_of_rows, keep)[keep]]
        rows = rows[np.isfinite(scores[rows])]
        return first(count, self.ids[rows], np.linalg.norm(self.vectors[rows] - target, axis=1))

    def replaced(self, dropped: Indices, added: Self) -> Self:
        kept = ~np.isin(self.ids, dropped)
        if not kept.any():
            return added
        ids, vectors = self.ids, self.vectors
        if not kept.all():
            ids, vectors = ids[kept], vectors[kept]
        if len(added):
            places = ids.searchsorted(added.ids)
            ids = np.insert(ids, places, added.ids)
            vectors = np.insert(vectors, places, added.vectors, axis=0)
        return type(self)(ids, vectors)


EMPTY = ExactIndex(NO_IDS, np.empty((0, 0), np.float32))
