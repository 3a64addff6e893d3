"""Move a query by the marks made on its results."""

import numpy as np

from lookalike.arrays import Vectors, unit_length

# Relative to a picture's squared distance from the centre. Less would let one slip mislead.
_RIDGE = 2


def refine(query: Vectors, relevant: Vectors, irrelevant: Vectors, *, centre: Vectors) -> Vectors:
    """The point whose nearest neighbours best fit the query and its marks.

    Its direction from the collection's `centre` is a linear score. That starts at the centroid of
    the query and the relevant pictures. Ridge regression then corrects it, so that those score
    alike and the irrelevant ones score as an average picture does.
    """
    liked = np.vstack([query, relevant]) - centre
    marked = np.vstack([liked, irrelevant - centre])
    centroid = liked.mean(axis=0)
    wanted = np.repeat([centroid @ centroid, 0], [len(liked), len(irrelevant)])
    ridge = _RIDGE * np.vecdot(marked, marked).mean() + 1e-12
    left, spread, right = np.linalg.svd(marked, full_matrices=False)
    correction = ((wanted - marked @ centroid) @ left * spread / (spread**2 + ridge)) @ right
    direction = unit_length(centroid + correction.astype(np.float32))
    # A centroid lies nearer the centre than pictures do, where the bland ones would win.
    target: Vectors = centre + direction * np.linalg.norm(liked, axis=1).mean()
    return target
