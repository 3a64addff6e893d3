"""Turn a picture's many local descriptors into one histogram over a fixed vocabulary."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lookalike.arrays import Pixels, Vectors
from lookalike.features.descriptor import (
    Gray,
    Values,
    at_working_size,
    one_by_one,
    root_shares,
    to_gray,
)
from lookalike.features.feature import Feature

WORDS = 200
VOCABULARIES = Path(__file__).with_name("vocabularies.npz")
"""Built by scripts/build_vocabularies.py. New words need a new version of their feature."""


@dataclass(frozen=True)
class BagOfWords:
    name: str
    side: int
    describe_points: Callable[[Gray], Vectors]
    """One row for each point of interest, of which there may be none."""

    def feature(self, version: int, summary: str) -> Feature:
        return Feature(self.name, version, WORDS, summary, load=one_by_one(self.describe))

    def local_descriptors(self, pixels: Pixels) -> Vectors:
        return self.describe_points(to_gray(at_working_size(pixels, self.side)))

    def describe(self, pixels: Pixels) -> Values:
        words = self._vocabulary
        closeness = self.local_descriptors(pixels) @ words.T - (words * words).sum(axis=1) / 2
        return root_shares(np.bincount(closeness.argmax(axis=1), minlength=WORDS))

    @cached_property
    def _vocabulary(self) -> Vectors:
        with np.load(VOCABULARIES) as vocabularies:
            return np.asarray(vocabularies[self.name], dtype=np.float32)
