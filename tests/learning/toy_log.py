"""A small collection and log, with its pairs written out so that tests can sum them naively."""

from itertools import combinations, product

import numpy as np

from lookalike.evaluation.users import simulate_sessions
from lookalike.learning.constraints import Marks

_rng = np.random.default_rng(0)
LABELS = np.arange(120) % 4
# Only the first three columns tell categories apart.
X = _rng.normal(size=(120, 6)).astype(np.float32)
X[:, :3] += 2 * _rng.normal(size=(4, 3))[LABELS]
SESSIONS = simulate_sessions(X, LABELS, 12, 0.05, _rng)
MARKS = Marks.from_sessions(SESSIONS, len(X))

CHUNKLETS = [[s.query, *s.relevant] for s in SESSIONS]
SIMILAR = np.array([pair for rows in CHUNKLETS for pair in combinations(rows, 2)])
DISSIMILAR = np.array(
    [p for rows, s in zip(CHUNKLETS, SESSIONS, strict=True) for p in product(rows, s.irrelevant)]
)


def gaps(pairs):
    return (X[pairs[:, 0]] - X[pairs[:, 1]]).astype(np.float64)


def mean_scatter(rows):
    return rows.T @ rows / len(rows)


def learned_matrix(learner):
    factor = learner.factor(X, MARKS)
    return factor @ factor.T


def assert_proportional(left, right, atol=1e-5):
    np.testing.assert_allclose(
        left / np.linalg.norm(left), right / np.linalg.norm(right), atol=atol
    )
