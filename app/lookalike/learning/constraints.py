"""Sessions as sparse matrices, and the sums over their pairs.

Two relevant pictures of a session are a similar pair; a relevant and an irrelevant one are a
dissimilar pair. Pairs are never listed: their sums follow from each session's counts and totals.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lookalike.arrays import Indices, Vectors
from lookalike.errors import InvalidInputError
from lookalike.learning.sessions import Session

type Matrix = NDArray[np.float64]

MINIMUM_SESSIONS = 10
"""Fewer sessions than this say too little to learn from."""

_SESSIONS_AT_ONCE = 4096


@dataclass(frozen=True)
class Marks:
    """One row per session, one column per picture. The query is among the relevant."""

    relevant: csr_array
    irrelevant: csr_array
    queries: Indices
    """-1 for a search by words."""
    weights: NDArray[np.float64]

    @classmethod
    def from_sessions(cls, sessions: Iterable[Session], pictures: int) -> Self:
        sessions = list(sessions)
        if not all(isinstance(session, Session) for session in sessions):
            raise InvalidInputError(
                "Learners take a list of Session, not labels. "
                "lookalike.evaluation.users.simulate_sessions makes one from labels."
            )
        relevant = [{*s.relevant, s.query} - {None} for s in sessions]
        irrelevant = [set(s.irrelevant) - rows for s, rows in zip(sessions, relevant, strict=True)]
        return cls(
            _membership(relevant, pictures),
            _membership(irrelevant, pictures),
            np.array([-1 if s.query is None else s.query for s in sessions], dtype=np.int64),
            contributor_weights(sessions),
        )

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> Self:
        return type(self)(
            self.relevant[rows], self.irrelevant[rows], self.queries[rows], self.weights[rows]
        )

    def among(self, pictures: Indices) -> Self:
        """The marks on these pictures only, which are numbered afresh in the order given."""
        numbers = np.full(self.relevant.shape[1] + 1, -1)
        numbers[pictures] = np.arange(len(pictures))
        relevant, irrelevant = self.relevant[:, pictures], self.irrelevant[:, pictures]
        return type(self)(relevant, irrelevant, numbers[self.queries], self.weights)

    @property
    def evidence(self) -> tuple[float, float]:
        """How many different pictures stand behind the similar pairs, and behind the dissimilar.

        Repeating a session adds nothing, and dissimilar pairs never count for more than similar.
        """
        paired = self.weights * (self.relevant_counts > 1)
        together = float(np.minimum(paired @ self.relevant, 1).sum())
        return together, min(together, float(np.minimum(paired @ self.irrelevant, 1).sum()))

    @property
    def relevant_counts(self) -> Indices:
        return np.array(np.diff(self.relevant.indptr), dtype=np.int64)

    @property
    def irrelevant_counts(self) -> Indices:
        return np.array(np.diff(self.irrelevant.indptr), dtype=np.int64)

    @property
    def similar_pairs(self) -> float:
        counts = self.relevant_counts
        return float(self.weights @ (counts * (counts - 1) / 2))

    @property
    def dissimilar_pairs(self) -> float:
        return float(self.weights @ (self.relevant_counts * self.irrelevant_counts))


def contributor_weights(sessions: Sequence[Session]) -> NDArray[np.float64]:
    """Each session's weight: no contributor counts for more than all the others together.

    That holds once the others have enough sessions to learn from. Until then, a passer-by's few
    marks would silence a curator's thousands.
    """
    voice = {}
    for who, own in Counter(session.contributor for session in sessions).items():
        others = len(sessions) - own
        voice[who] = others / own if own > others >= MINIMUM_SESSIONS else 1
    return np.array([voice[session.contributor] for session in sessions], dtype=np.float64)


def similar_scatter(vectors: Vectors, marks: Marks) -> Matrix:
    """S: the weighted sum of (a - b)(a - b)' over similar pairs."""
    return _cross_scatter(vectors, marks.relevant, marks.relevant, marks.weights) / 2


def dissimilar_scatter(vectors: Vectors, marks: Marks) -> Matrix:
    """D: the weighted sum of (a - b)(a - b)' over dissimilar pairs."""
    return _cross_scatter(vectors, marks.relevant, marks.irrelevant, marks.weights)


def _cross_scatter(
    vectors: Vectors, left: csr_array, right: csr_array, weights: NDArray[np.float64]
) -> Matrix:
    degrees = (weights * right.sum(axis=1)) @ left + (weights * left.sum(axis=1)) @ right
    marked = np.flatnonzero(degrees)
    points, left, right = vectors[marked].astype(np.float64), left[:, marked], right[:, marked]
    scatter: Matrix = (points.T * degrees[marked]) @ points
    for start in range(0, len(weights), _SESSIONS_AT_ONCE):
        chunk = slice(start, start + _SESSIONS_AT_ONCE)
        cross = (left[chunk] @ points).T @ (weights[chunk, None] * (right[chunk] @ points))
        scatter -= cross + cross.T
    return scatter


def _membership(groups: Sequence[Collection[int | None]], pictures: int) -> csr_array:
    columns = np.fromiter(chain.from_iterable(groups), dtype=np.int64)
    if columns.size and not 0 <= columns.min() <= columns.max() < pictures:
        raise InvalidInputError(f"Sessions must name pictures by row, from 0 to {pictures - 1}.")
    starts = np.cumsum([0, *map(len, groups)])
    ones = np.ones(len(columns), dtype=np.float32)
    return csr_array((ones, columns, starts), shape=(len(groups), pictures)).sorted_indices()
