"""Simulated users, who mark results by category and sometimes err."""

from collections.abc import Iterable

import numpy as np

from lookalike.arrays import Indices, Vectors
from lookalike.evaluation.measures import Labels, as_labelled
from lookalike.evaluation.ranking import nearest
from lookalike.learning.sessions import Session

# The error rates that the LRML paper measured in its two human logs.
NORMAL_NOISE = 0.078
NOISY_NOISE = 0.17
MARKS_PER_SESSION = 20


def simulate_sessions(
    space: Vectors, labels: Labels, count: int, noise: float, rng: np.random.Generator
) -> list[Session]:
    """Each user searches `space` with a random picture and marks the top 20.

    Each mark is flipped with probability `noise`. With equally seeded generators, a shorter log
    is the start of a longer one, and a noisier log has the same queries.
    """
    space, labels = as_labelled(space, labels)
    draws = rng.random((count, 1 + MARKS_PER_SESSION))
    queries = (draws[:, 0] * len(space)).astype(np.int64)
    shown = nearest(space, queries, MARKS_PER_SESSION)
    mistaken = draws[:, 1 : 1 + shown.shape[1]] < noise
    marks = (labels[shown] == labels[queries, None]) ^ mistaken
    return [
        Session(rows[liked].tolist(), rows[~liked].tolist(), int(query))
        for query, rows, liked in zip(queries, shown, marks, strict=True)
    ]


def unseen_rows(sessions: Iterable[Session], size: int) -> Indices:
    """The rows that occur in no session, neither as its query nor marked."""
    seen = {row for s in sessions for row in (s.query, *s.relevant, *s.irrelevant)}
    return np.array([row for row in range(size) if row not in seen], dtype=np.int64)
