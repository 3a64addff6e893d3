"""Move a query by the marks made on its results."""

import numpy as np

from lookalike.arrays import Vectors

# Relative to a picture's squared distance from the centre. Less would let one slip mislead.
_RIDGE = 2


def refine(query: Vectors, relevant: Vectors, irrelevant: Vectors, *, centre: Vectors) -> Vectors:
    """The point whose nearest neighbours best fit the query and its marks.

    Its direction from the collection's `centre` is a linear score. That starts at the centroid of
    the query and the relevant pictures. Ridge regression then corrects it, so that those score
    alike and the irrelevant ones score as an average picture does.
    """
    marked = np.concat([query[None], relevant, irrelevant]) - centre
    squares, liked = np.vecdot(marked, marked), 1 + len(relevant)
    centroid = marked[:liked].sum(axis=0) / liked
    errors = -(marked @ centroid)
    errors[:liked] += centroid @ centroid
    ridge = _RIDGE * squares.sum() / len(marked) + 1e-12
    direction = centroid + _ridge_regression(marked, errors, ridge)
    # A centroid lies nearer the centre than pictures do, where the bland ones would win.
    length = np.sqrt(squares[:liked]).sum() / liked
    target: Vectors = centre + direction * (length / max(np.sqrt(direction @ direction), 1e-12))
    return target


def _ridge_regression(rows: Vectors, wanted: Vectors, ridge: float) -> Vectors:
    """By whichever of the two equivalent systems is smaller."""
    is_wide = len(rows) <= rows.shape[1]
    gram = rows @ rows.T if is_wide else rows.T @ rows
    gram.flat[:: len(gram) + 1] += ridge
    weights: Vectors = (
        np.linalg.solve(gram, wanted) @ rows if is_wide else np.linalg.solve(gram, wanted @ rows)
    )
    return weights
