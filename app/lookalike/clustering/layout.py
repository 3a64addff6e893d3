"""The collection as a map: a grid with a cell for each picture, where alike pictures lie near.

t-SNE lays out a bounded number of landmarks, every picture settles by the nearest landmark of its
own cluster, and the cloud is then pressed into the grid.
"""

import numpy as np
from sklearn.manifold import TSNE

from lookalike.arrays import Indices, Vectors, unit_length
from lookalike.clustering.kmeans import means
from lookalike.learning.neighbours import nearest_among

_SKETCH_DIMENSIONS = 32
_LANDMARKS = 3000
_PERPLEXITY = 12
# How far landmarks move to their cluster's centre, so that each cluster stays in one piece.
_COHESION = 0.5
_ASPECT = 1.7


class Sketcher:
    """Cuts vectors down to their main directions, so that a whole collection fits in memory."""

    def __init__(self, sample: Vectors) -> None:
        self._middle = sample.mean(axis=0)
        directions = unit_length(sample - self._middle)
        axes = np.linalg.eigh(directions.T @ directions).eigenvectors
        self._axes = np.ascontiguousarray(axes[:, -_SKETCH_DIMENSIONS:])
        self.dimensions: int = self._axes.shape[1]

    def __call__(self, vectors: Vectors) -> Vectors:
        sketches: Vectors = unit_length(vectors - self._middle) @ self._axes
        return sketches


def grid_columns(pictures: int) -> int:
    return min(round((pictures * _ASPECT) ** 0.5), pictures)


def lay_out(sketches: Vectors, groups: list[Indices], rng: np.random.Generator) -> Indices:
    """Each row's cell, counted along the grid's rows. `groups` holds the rows of each cluster."""
    share = min(_LANDMARKS / len(sketches), 1)
    chosen = [rng.choice(rows, max(round(share * len(rows)), 1), replace=False) for rows in groups]
    counts = [len(rows) for rows in chosen]
    landmarks, labels = sketches[np.concat(chosen)], np.repeat(range(len(groups)), counts)
    landmarks += _COHESION * (means(landmarks, labels, len(groups))[labels] - landmarks)
    spots = np.split(_embed(landmarks, rng), np.cumsum(counts)[:-1])
    points = np.empty((len(sketches), 2), np.float32)
    for rows, own_landmarks, own_spots in zip(groups, chosen, spots, strict=True):
        points[rows] = _settle(sketches[rows], sketches[own_landmarks], own_spots)
    return press_into_grid(points)


def press_into_grid(points: Vectors) -> Indices:
    """A cell for each point. Points and cells are halved alike, again and again, and paired off."""
    down, across = np.divmod(np.arange(len(points)), grid_columns(len(points)))
    cells = np.empty(len(points), np.int64)
    cells[_halving_order(points)] = _halving_order(np.column_stack([across, down]))
    return cells


def _embed(landmarks: Vectors, rng: np.random.Generator) -> Vectors:
    # Two axes hold a handful of points well enough, and t-SNE cannot start from identical ones.
    if len(np.unique(landmarks.round(4), axis=0)) < 10:
        return landmarks[:, [-1, -2]]
    perplexity = min(_PERPLEXITY, len(landmarks) // 4)
    tsne = TSNE(perplexity=perplexity, max_iter=400, angle=0.7, random_state=rng.integers(2**31))
    spots: Vectors = tsne.fit_transform(landmarks)
    return spots


def _settle(sketches: Vectors, landmarks: Vectors, spots: Vectors) -> Vectors:
    """At the nearest landmark's spot, and a short way towards those of the next nearest."""
    rows, squared = nearest_among(sketches, landmarks, 4)
    weights = 1 / (squared + 1e-6)
    weights /= weights.sum(axis=1, keepdims=True)
    home = spots[rows[:, 0]]
    points: Vectors = home + 0.3 * np.vecmat(weights, unit_length(spots[rows] - home[:, None]))
    return points


def _halving_order(points: Vectors | Indices) -> Indices:
    """The leaves of a balanced k-d tree, whose cuts go across and down in turn."""
    size = len(points)
    ranks = [np.lexsort(keys).argsort() for keys in (points.T[::-1], points.T)]
    places = order = np.arange(size)
    for depth in range(size.bit_length()):
        part = (places << depth) // size
        order = order[np.argsort(part * size + ranks[depth % 2][order])]
    return order
