"""Feedback as learners see it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Session:
    """One search and its marks, as row numbers into the feature arrays."""

    relevant: Sequence[int]
    irrelevant: Sequence[int] = ()
    query: int | None = None
    """Counts as relevant. None for a search by words."""
    contributor: Hashable = None
    """Who marked. Sessions with equal contributors share one voice."""
