"""Names for the kinds of array that pass between packages."""

import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
"""An upright sRGB picture, shaped (height, width, 3)."""

type Vectors = NDArray[np.float32]
"""One row per picture, or a single such row."""

type Indices = NDArray[np.int64]
"""Row numbers or picture ids."""


def unit_length(vectors: Vectors) -> Vectors:
    """Scale each row to length 1. A zero row stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Vectors = np.divide(vectors, np.maximum(lengths, np.float32(1e-12)))
    return scaled


def distinct(*parts: Indices) -> Indices:
    """In order of first appearance."""
    joined = np.concat(parts)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]
