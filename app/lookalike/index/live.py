"""An index that takes additions and removals without being rebuilt."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lookalike.arrays import Indices, Vectors
from lookalike.index.exact import ExactIndex

NO_IDS = np.empty(0, np.int64)
_EMPTY = ExactIndex(NO_IDS, np.empty((0, 0), np.float32))
_MERGE_AFTER = 4096
_BATCH = 8192


@dataclass(frozen=True)
class LiveIndex:
    """A snapshot, the pictures that changed since, and the snapshot's ids that no longer hold."""

    snapshot: ExactIndex = _EMPTY
    recent: ExactIndex = _EMPTY
    outdated: tuple[int, ...] = ()

    def updated(self, changed: Indices, current: ExactIndex) -> Self:
        """Forget the `changed` ids, then take in those of them that are `current`."""
        recent = self.recent.replaced(changed, current)
        outdated = np.union1d(self._outdated, self.snapshot.ids[self.snapshot.rows_of(changed)])
        if len(recent.ids) + len(outdated) > min(_MERGE_AFTER, len(self.snapshot.ids)):
            return type(self)(self.snapshot.replaced(outdated, recent))
        return type(self)(self.snapshot, recent, tuple(outdated.tolist()))

    def merged(self) -> ExactIndex:
        if not self.outdated and not len(self.recent.ids):
            return self.snapshot
        return self.snapshot.replaced(self._outdated, self.recent)

    def vectors_of(self, ids: Indices) -> dict[int, Vectors]:
        """By id, for those that are indexed."""
        parts = (self.snapshot, np.setdiff1d(ids, self._outdated)), (self.recent, ids)
        return {
            int(part.ids[row]): part.vectors[row]
            for part, wanted in parts
            for row in part.rows_of(wanted)
        }

    def batches(self) -> Iterator[tuple[Indices, Vectors]]:
        """The ids and vectors of every indexed picture, in no order, a bounded number at a time."""
        for part, outdated in (self.snapshot, self._outdated), (self.recent, NO_IDS):
            for start in range(0, len(part.ids), _BATCH):
                ids = part.ids[start : start + _BATCH]
                if (kept := ~np.isin(ids, outdated)).any():
                    yield ids[kept], part.vectors[start : start + _BATCH][kept]

    def search(
        self, target: Vectors, count: int, hidden: Indices = NO_IDS, allowed: Indices | None = None
    ) -> tuple[Indices, Vectors]:
        """Ids and distances, nearest first and then by id."""
        old = self.snapshot.nearest(target, count, np.append(hidden, self._outdated), allowed)
        new = self.recent.nearest(target, count, hidden, allowed)
        ids, distances = np.append(old[0], new[0]), np.append(old[1], new[1])
        order = np.lexsort((ids, distances))[:count]
        return ids[order], distances[order]

    @cached_property
    def centre(self) -> Vectors:
        mean: Vectors = self.merged().vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        return mean

    def __len__(self) -> int:
        return len(self.snapshot.ids) - len(self.outdated) + len(self.recent.ids)

    @cached_property
    def _outdated(self) -> Indices:
        return np.array(self.outdated, dtype=np.int64)
