"""Published weights, and the algebra that merges neighbouring linear steps into one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from lookalike.errors import UnavailableError

type Array = NDArray[np.float64]
"""Double precision, so that every build rounds to the same graph, however BLAS splits the sums."""


@dataclass(frozen=True)
class Affine:
    """x -> weight @ x + bias. A normalisation's weight is just the diagonal."""

    weight: Array
    bias: Array

    def after_norm(self, norm: Affine) -> Affine:
        return Affine(self.weight * norm.weight, self.weight @ norm.bias + self.bias)

    def scaled(self, factors: Array | float) -> Affine:
        return Affine((self.weight.T * factors).T, self.bias * factors)

    def reading_rotated(self, rotation: Array) -> Affine:
        return Affine(self.weight @ rotation.T, self.bias)

    def writing_rotated(self, rotation: Array) -> Affine:
        return Affine(rotation @ self.weight, rotation @ self.bias)


class Weights:
    """The tensors of a memory-mapped safetensors file whose names start with a prefix."""

    def __init__(self, file: Any, prefix: str = "") -> None:
        self._file = file
        self._prefix = prefix

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Self]:
        try:
            with safe_open(path, framework="numpy") as file:
                yield cls(file)
        except (SafetensorError, OSError, ValueError) as error:
            raise damaged(path, error) from error

    def under(self, name: str) -> Weights:
        return Weights(self._file, f"{self._prefix}{name}.")

    def array(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(self._prefix + name), np.float64)

    def affine(self, name: str) -> Affine:
        return Affine(self.array(f"{name}.weight"), self.array(f"{name}.bias"))

    def rows(self, name: str, numbers: list[int]) -> NDArray[np.float32]:
        """Reads only those rows."""
        table = self._file.get_slice(self._prefix + name)
        return np.concatenate([table[row : row + 1] for row in numbers], dtype=np.float32)


def damaged(path: Path, error: Exception) -> UnavailableError:
    return UnavailableError(
        f"{path} is damaged, or belongs to another model ({error}). "
        f"Delete {path.resolve()} and get it again."
    )
