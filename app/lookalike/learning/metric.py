"""The stored map from features to a space where near means alike."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from lookalike.arrays import Indices, Vectors, unit_length
from lookalike.learning.neighbours import as_graph, nearest_among

type Features = Mapping[str, Vectors]
"""Each feature's vectors by name, with rows in step and the strongest feature first."""

_ROWS_AT_ONCE = 512
_ANCHORS_PER_PICTURE = 30
_PLACE_COLUMNS = 128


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


@dataclass(frozen=True)
class Kernel:
    """The Gaussian kernel exp(-distance² / 4) to each landmark, for rows of unit length."""

    landmarks: Vectors

    def __call__(self, vectors: Vectors) -> Vectors:
        return np.exp((vectors @ self.landmarks.T - 1) / 2)


@dataclass(frozen=True)
class SideBySide:
    """Cut the columns into blocks of these widths, and put each through its own steps."""

    widths: tuple[int, ...]
    branches: tuple[tuple[Step, ...], ...]

    def __call__(self, vectors: Vectors) -> Vectors:
        blocks = np.hsplit(vectors, np.cumsum(self.widths[:-1], dtype=int))
        return np.hstack(list(map(apply_steps, self.branches, blocks, strict=True)))


@dataclass(frozen=True)
class Anchors:
    """Add the pulls of the nearest anchors, by Shepard's interpolation.

    A weight grows without limit at its anchor and falls to zero where the anchor stops being among
    the nearest. So the map is continuous, and flat at each anchor: a copy lands on its original.
    The arrays are most of a stored metric, hence their half precision.
    """

    places: NDArray[np.float16]
    pulls: NDArray[np.float16]
    count: int

    @classmethod
    def of(cls, places: Vectors, pulls: Vectors) -> Self:
        """The leading columns of `places` must be the most telling: only they are searched."""
        leading = places[:, :_PLACE_COLUMNS].astype(np.float16)
        return cls(leading, pulls.astype(np.float16), _ANCHORS_PER_PICTURE)

    @cached_property
    def _places(self) -> Vectors:
        return self.places.astype(np.float32)

    @cached_property
    def _pulls(self) -> Vectors:
        return self.pulls.astype(np.float32)

    def __call__(self, vectors: Vectors) -> Vectors:
        leading = vectors[:, : self.places.shape[1]]
        rows, squared = nearest_among(leading, self._places, self.count + 1)
        closeness = 1 / (squared + 1e-4)
        weights = (closeness - closeness[:, -1:]) ** 2 + 1e-12
        weights /= weights.sum(axis=1, keepdims=True)
        moved: Vectors = vectors + as_graph(rows, weights, len(self.pulls)) @ self._pulls
        return moved


type Step = Affine | Linear | UnitLength | Kernel | SideBySide | Anchors


def apply_steps(steps: tuple[Step, ...], vectors: Vectors) -> Vectors:
    for step in steps:
        vectors = step(vectors)
    return vectors


@dataclass(frozen=True)
class Record:
    """The sessions that a metric learned from, so that a successor can be judged fairly."""

    fingerprints: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    scores: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    """How each scored while it was held out, or NaN."""


@dataclass(frozen=True)
class Metric:
    """Joins the named features side by side and applies each step; distance is then Euclidean."""

    features: tuple[str, ...]
    steps: tuple[Step, ...]
    record: Record = field(default_factory=Record, repr=False)

    def transform(self, features: Features) -> Vectors:
        joined = np.hstack([features[name] for name in self.features], dtype=np.float32)
        rows = np.atleast_2d(joined)
        chunks = np.vsplit(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        vectors = np.vstack([apply_steps(self.steps, chunk) for chunk in chunks], dtype=np.float32)
        return np.ascontiguousarray(vectors if joined.ndim == 2 else vectors[0])

    def then(self, *steps: Step) -> Self:
        return replace(self, steps=self.steps + steps)

    def to_bytes(self) -> bytes:
        """An .npz file that needs no pickle: the arrays, and their arrangement as JSON."""
        arrays: list[NDArray[Any]] = []

        def describe(part: Any) -> dict[str, Any]:
            if isinstance(part, np.ndarray):
                arrays.append(part)
                return {"array": f"arr_{len(arrays) - 1}"}
            values = {each.name: getattr(part, each.name) for each in fields(part)}
            return {"kind": type(part).__name__, **values}

        layout = json.dumps(self, default=describe)
        np.savez(buffer := io.BytesIO(), *arrays, layout=layout)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Metric:
        with np.load(io.BytesIO(data)) as arrays:

            def build(part: Any) -> Any:
                match part:
                    case {"array": name}:
                        return arrays[name]
                    case {"kind": kind, **values}:
                        return _KINDS[kind](**{str(k): build(v) for k, v in values.items()})
                    case list():
                        return tuple(map(build, part))
                return part

            metric: Metric = build(json.loads(arrays["layout"].item()))
        return metric


# Stored metrics name these classes and their fields, so the names are part of the data format.
_KINDS = {kind.__name__: kind for kind in (*get_args(Step.__value__), Record, Metric)}
