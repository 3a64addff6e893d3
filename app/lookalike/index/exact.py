"""Nearest neighbours by measuring every distance."""

from typing import Self

import numpy as np

from lookalike.arrays import Indices, Vectors

# The quick pass loses digits to cancellation, so it keeps a few spare rows to measure properly.
_SPARE = 32


class ExactIndex:
    """Immutable, so any number of threads may search it."""

    def __init__(self, ids: Indices, vectors: Vectors) -> None:
        """`ids` are ascending, one for each row."""
        self.ids = ids
        self.vectors = vectors
        self._half_norms = np.einsum("ij,ij->i", vectors, vectors) / 2

    def rows_of(self, ids: Indices) -> Indices:
        """The rows of those ids that are here, in the order given."""
        rows = np.searchsorted(self.ids, ids)
        inside = rows < len(self.ids)
        found: Indices = rows[inside][self.ids[rows[inside]] == ids[inside]]
        return found

    def nearest(
        self, target: Vectors, count: int, hidden: Indices, allowed: Indices | None
    ) -> tuple[Indices, Vectors]:
        """Ids and distances, in no order, among which are the nearest `count`."""
        if not len(self.ids):
            return self.ids, np.empty(0, np.float32)
        scores = self._half_norms - self.vectors @ target
        scores[self.rows_of(hidden)] = np.inf
        rows = np.arange(len(scores)) if allowed is None else self.rows_of(allowed)
        if len(rows) > (keep := count + _SPARE):
            scores_of_rows = scores[rows]
            # Cutting by value keeps every tie, so that pages never overlap.
            rows = rows[scores_of_rows <= np.partition(scores_of_rows, keep)[keep]]
        rows = rows[np.isfinite(scores[rows])]
        return self.ids[rows], np.linalg.norm(self.vectors[rows] - target, axis=1)

    def replaced(self, dropped: Indices, added: Self) -> Self:
        kept = np.flatnonzero(~np.isin(self.ids, dropped))
        if not len(kept):
            return added
        ids = np.concatenate([self.ids[kept], added.ids])
        vectors = self.vectors[kept]
        if len(added.ids):
            vectors = np.vstack([vectors, added.vectors])
        order = np.argsort(ids, kind="stable")
        return type(self)(ids[order], vectors[order])
