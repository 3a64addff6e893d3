"""The vectors of evaluated folders, kept per user so that a second run starts at once."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from lookalike.arrays import Vectors
from lookalike.features import FEATURES

type Described = tuple[Vectors, NDArray[np.str_]]
"""For each file, its vector, and why it is unusable ("" if it is not)."""


class VectorCache:
    """One file per folder and feature, valid while the pictures and the feature are unchanged."""

    def __init__(self, folder: Path, paths: Sequence[Path]) -> None:
        self.paths = paths
        name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        self._home = user_cache_path("lookalike", appauthor=False) / "evaluation" / name
        self._state = hashlib.sha256(ascii([_state(path) for path in paths]).encode()).hexdigest()

    def read(self, feature: str) -> Described | None:
        # A file that is absent or was cut short is simply computed again.
        with (
            suppress(OSError, EOFError, ValueError, BadZipFile),
            np.load(self._home / f"{feature}.npz") as kept,
        ):
            if kept["key"] == self._key(feature):
                return kept["vectors"], kept["problems"]
        return None

    def write(self, feature: str, described: Described) -> None:
        vectors, problems = described
        # A full or read-only disk costs the next run time, and this run nothing.
        with suppress(OSError):
            self._home.mkdir(parents=True, exist_ok=True)
            target = self._home / f"{feature}.npz"
            np.savez(target, key=self._key(feature), vectors=vectors, problems=problems)

    def _key(self, feature: str) -> str:
        return f"{self._state}.{FEATURES[feature].version}"


def _state(path: Path) -> tuple[object, ...]:
    try:
        stat = path.stat()
    except OSError:
        return (str(path),)
    return str(path), stat.st_size, stat.st_mtime_ns, stat.st_mode
