"""The kinds of description that a picture's vectors hold, such as colour, edge and texture."""

import numpy as np

from lookalike.arrays import Vectors
from lookalike.errors import InvalidInputError
from lookalike.learning.metric import Features
from lookalike.learning.registry import Parts


def split_modalities(joined: Vectors, features: Features, parts: Parts | None) -> list[Vectors]:
    """Cut `joined`, the features side by side, into one block per feature or part of one."""
    widths: list[int] = []
    for name, vectors in features.items():
        own = (parts or {}).get(name) or (vectors.shape[1],)
        if sum(own) != vectors.shape[1] or min(own) < 1:
            raise InvalidInputError(f"{name} has {vectors.shape[1]} columns, not parts of {own}.")
        widths += own
    return np.hsplit(joined, np.cumsum(widths)[:-1])
