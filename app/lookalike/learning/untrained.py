"""How pictures compare before any feedback."""

import numpy as np

from lookalike.arrays import Vectors
from lookalike.learning.metric import Affine, Features, Metric


def is_embedding(vectors: Vectors) -> bool:
    """Rows of unit length are meant to be compared by cosine, as they are."""
    return bool(np.allclose(np.einsum("ij,ij->i", vectors, vectors), 1, atol=1e-2))


def standardisation(vectors: Vectors) -> Affine:
    spread = vectors.std(axis=0, dtype=np.float64)
    scale = 1 / np.where(spread > 1e-6, spread, 1)
    centre = vectors.mean(axis=0, dtype=np.float64)
    return Affine(centre.astype(np.float32), scale.astype(np.float32))


def untrained_metric(features: Features) -> Metric:
    """The strongest feature alone: by cosine if it is an embedding, else standardised."""
    name, vectors = next(iter(features.items()))
    return Metric((name,), () if is_embedding(vectors) else (standardisation(vectors),))


def joined_metric(features: Features) -> Metric:
    """Every feature side by side and centred, where learners of one matrix start.

    Each has a total variance of 1, divided by the square of its place in the order of strength.
    """
    centres, scales = [], []
    for place, vectors in enumerate(features.values(), start=1):
        standard = standardisation(vectors)
        scale = np.ones_like(standard.scale) if is_embedding(vectors) else standard.scale
        spread = np.linalg.norm(vectors.std(axis=0) * scale)
        centres.append(standard.centre)
        scales.append(scale / np.float32(place**2 * (spread if spread > 1e-6 else 1)))
    return Metric(tuple(features), (Affine(np.concat(centres), np.concat(scales)),))
