"""Pairs and triplets of marked pictures, for the methods that need them one by one."""

import numpy as np
from scipy.sparse import csr_array

from lookalike.arrays import Indices
from lookalike.learning.constraints import Marks

MOST_PAIRS = 10_000


def similar_pairs(marks: Marks, rng: np.random.Generator) -> Indices:
    pairs = _draw(marks, [marks.relevant, marks.relevant], 2 * MOST_PAIRS, rng)
    return pairs[pairs[:, 0] < pairs[:, 1]]


def dissimilar_pairs(marks: Marks, rng: np.random.Generator) -> Indices:
    return _draw(marks, [marks.relevant, marks.irrelevant], MOST_PAIRS, rng)


def triplets(marks: Marks, limit: int, rng: np.random.Generator) -> Indices:
    """A picture, one relevant with it, and one irrelevant to both."""
    rows = _draw(marks, [marks.relevant, marks.relevant, marks.irrelevant], limit, rng)
    return rows.compress(rows[:, 0] != rows[:, 1], axis=0)


def _draw(marks: Marks, groups: list[csr_array], limit: int, rng: np.random.Generator) -> Indices:
    """Up to `limit` of the ways to take one picture from each group of a session, shuffled.

    The ways are numbered and the numbers drawn, so a long log is never written out.
    """
    sizes = np.array([np.diff(group.indptr) for group in groups], dtype=np.int64)
    starts = np.concat([[0], sizes.prod(axis=0).cumsum()])
    numbers = rng.choice(starts[-1], min(limit, starts[-1]), replace=False)
    sessions = starts.searchsorted(numbers, side="right") - 1
    rest, columns = numbers - starts[sessions], []
    for group, size in zip(groups, sizes, strict=True):
        rest, member = np.divmod(rest, size[sessions])
        columns.append(group.indices[group.indptr[sessions] + member])
    heard = rng.random(len(sessions)) < marks.weights[sessions]
    return np.column_stack(columns).astype(np.int64)[heard]
