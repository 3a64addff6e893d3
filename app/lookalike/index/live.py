"""An index that takes additions and removals without being rebuilt."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lookalike.arrays import Indices, Vectors
from lookalike.index.compressed import CompressedIndex
from lookalike.index.exact import EMPTY, NO_IDS, ExactIndex, Found

_BATCH = 8192


@dataclass(frozen=True)
class LiveIndex:
    """A compressed snapshot if the collection is large, and an exact index of all the rest."""

    exact: ExactIndex = EMPTY
    snapshot: CompressedIndex | None = None

    def updated(self, changed: Indices, current: ExactIndex) -> Self:
        """Forget the `changed` ids, then take in those of them that are `current`."""
        snapshot = self.snapshot.without(changed) if self.snapshot else None
        return type(self)(self.exact.replaced(changed, current), snapshot)

    def vectors_of(self, ids: Indices) -> dict[int, Vectors]:
        """By id, for those that are indexed."""
        found: dict[int, Vectors] = {}
        for part in self._parts:
            held, vectors = part.lookup(ids)
            found.update(zip(held.tolist(), vectors, strict=True))
        return found

    def labels_of(self, ids: Indices) -> list[bytes]:
        """For those that the snapshot holds."""
        return self.snapshot.labels_of(ids) if self.snapshot else []

    def batches(self) -> Iterator[tuple[Indices, Vectors]]:
        """The ids and vectors of every indexed picture, in no order, a bounded number at a time."""
        for part in self._parts:
            for start in range(0, len(part.ids), _BATCH):
                ids, vectors = part.lookup(part.ids[start : start + _BATCH])
                if len(ids):
                    yield ids, vectors

    def search(
        self,
        target: Vectors,
        count: int,
        hidden: Indices = NO_IDS,
        allowed: Indices | None = None,
        *,
        thorough: bool = False,
    ) -> Found:
        """Ids and distances, nearest first. `allowed` is ascending.

        A target that is unlike any picture, as words are, needs a `thorough` search.
        """
        new = self.exact.nearest(target, count, hidden, allowed)
        if not self.snapshot:
            return new
        old = self.snapshot.nearest(target, count, hidden, allowed, thorough=thorough)
        if not len(self.exact):
            return old
        ids, distances = np.concat((old[0], new[0])), np.concat((old[1], new[1]))
        # Stable, so that the snapshot's order stands among ties.
        order = distances.argsort(stable=True)[:count]
        return ids[order], distances[order]

    @cached_property
    def centre(self) -> Vectors:
        if self.snapshot:
            return self.snapshot.centre
        mean: Vectors = self.exact.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        return mean

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    @cached_property
    def _parts(self) -> list[ExactIndex | CompressedIndex]:
        return [part for part in (self.snapshot, self.exact) if part]
