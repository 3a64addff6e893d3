"""Which few pictures are worth a close look, by their raw feature vectors."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from lookalike.arrays import Indices, Vectors

_CANDIDATES = 4
_CLASSIC_CANDIDATES = 8
_SHORTLIST = 256
# How far saving a copy moves each value of `classic`, in the collection's standard deviations:
# the mean, deviation and skew of three colour channels, edge directions, and three wavelet levels.
_CLASSIC_DRIFT = np.array([0.1, 0.35, 0.4] * 3 + [0.5] * 18 + [0.55] * 3 + [0.3] * 6, np.float32)


class Index(Protocol):
    def vectors_of(self, ids: Indices) -> Mapping[int, Vectors]: ...

    def search(self, target: Vectors, count: int, hidden: Indices) -> tuple[Indices, Vectors]: ...


def candidates(index: Index, feature: str, ids: Indices) -> dict[int, list[int]]:
    """Likeliest first, for each of the pictures that is in the feature's untrained index."""
    nearest = _nearest_by_steady_values if feature == "classic" else _nearest
    return {
        key: nearest(index, vector, np.array([key])).tolist()
        for key, vector in index.vectors_of(ids).items()
    }


def _nearest(index: Index, target: Vectors, itself: Indices) -> Indices:
    return index.search(target, _CANDIDATES, itself)[0]


def _nearest_by_steady_values(index: Index, target: Vectors, itself: Indices) -> Indices:
    shortlist = index.vectors_of(index.search(target, _SHORTLIST, itself)[0])
    offsets = np.reshape(list(shortlist.values()), (-1, len(target))) - target
    order = np.linalg.norm(offsets / _CLASSIC_DRIFT, axis=1).argsort(kind="stable")
    nearest: Indices = np.array(list(shortlist), np.int64)[order[:_CLASSIC_CANDIDATES]]
    return nearest
