"""Feedback as learners see it."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from numbers import Integral

from lookalike.errors import InvalidInputError


@dataclass(frozen=True)
class Session:
    """One search and its marks, as row numbers into the feature arrays."""

    relevant: Sequence[int]
    irrelevant: Sequence[int] = ()
    query: int | None = None
    """Counts as relevant. None for a search by words."""
    contributor: Hashable = None
    """Who marked. Sessions with equal contributors share one voice."""

    def __post_init__(self) -> None:
        for rows in (self.relevant, self.irrelevant, () if self.query is None else [self.query]):
            if not (isinstance(rows, Collection) and all(map(_is_row, set(map(type, rows))))):
                raise InvalidInputError(
                    "A session names pictures by lists of whole row numbers. "
                    "For a mask, use numpy.flatnonzero(mask)."
                )


def _is_row(kind: type) -> bool:
    return kind is not bool and issubclass(kind, Integral)
