"""A few bytes for each row of an index, which it keeps without knowing what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lookalike.arrays import Indices


@dataclass(frozen=True)
class Labels:
    joined: bytes
    bounds: Indices
    """Where each row's label starts, and then where the last one ends."""

    @classmethod
    def of(cls, each: Sequence[bytes]) -> Self:
        return cls(b"".join(each), np.cumsum([0, *map(len, each)], dtype=np.int64))

    def at(self, rows: Indices) -> list[bytes]:
        starts, ends = self.bounds[rows].tolist(), self.bounds[rows + 1].tolist()
        return [self.joined[start:end] for start, end in zip(starts, ends, strict=True)]
