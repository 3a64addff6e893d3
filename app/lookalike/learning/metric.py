"""The stored map from features to a space where near means alike."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from lookalike.arrays import Vectors, unit_length

type Features = Mapping[str, Vectors]
"""Each feature's vectors by name, with rows in step and the strongest feature first."""


@dataclass(frozen=True)
class Affine:
    """Shift each dimension, then scale it."""

    centre: Vectors
    scale: Vectors

    def __call__(self, vectors: Vectors) -> Vectors:
        return (vectors - self.centre) * self.scale


@dataclass(frozen=True)
class Linear:
    matrix: Vectors

    def __call__(self, vectors: Vectors) -> Vectors:
        return vectors @ self.matrix


@dataclass(frozen=True)
class UnitLength:
    def __call__(self, vectors: Vectors) -> Vectors:
        return unit_length(vectors)


type Step = Affine | Linear | UnitLength

# Stored metrics name their steps and fields, so these names are part of the data format.
_STEPS: dict[str, type[Step]] = {step.__name__: step for step in (Affine, Linear, UnitLength)}


@dataclass(frozen=True)
class Metric:
    """Joins the named features side by side and applies each step; distance is then Euclidean."""

    features: tuple[str, ...]
    steps: tuple[Step, ...]

    def transform(self, features: Features) -> Vectors:
        vectors = np.hstack([features[name] for name in self.features], dtype=np.float32)
        for step in self.steps:
            vectors = step(vectors)
        return np.ascontiguousarray(vectors, dtype=np.float32)

    def then(self, *steps: Step) -> Self:
        return type(self)(self.features, self.steps + steps)

    def to_bytes(self) -> bytes:
        """An .npz file that needs no pickle."""
        arrays = {
            f"{position}.{field.name}": getattr(step, field.name)
            for position, step in enumerate(self.steps)
            for field in fields(step)
        }
        kinds = [type(step).__name__ for step in self.steps]
        np.savez(buffer := io.BytesIO(), features=self.features, steps=kinds, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            kinds = [_STEPS[name] for name in arrays["steps"]]
            steps = tuple(
                kind(*(arrays[f"{position}.{field.name}"] for field in fields(kind)))
                for position, kind in enumerate(kinds)
            )
            return cls(tuple(arrays["features"].tolist()), steps)
