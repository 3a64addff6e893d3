"""A bag of geometric blur descriptors (Berg and Malik, 2001).

Oriented edges are sampled on rings around a point, with more blur the wider the ring, because a
change of viewpoint moves distant edges most.
"""

import numpy as np
lazy import cv2

from lookalike.arrays import Vectors, unit_length
from lookalike.features.bag_of_words import BagOfWords
from lookalike.features.descriptor import Gray
from lookalike.features.edges import find_edges

_ORIENTATIONS = 4
_MOST_POINTS = 500
_RINGS = ((0, 1), (3, 8), (6, 10), (12, 16), (24, 16))  # Radius and samples: 51 in all.
_MARGIN = _RINGS[-1][0]


def _describe_points(gray: Gray) -> Vectors:
    edges = find_edges(gray)
    rows, columns = edges.rows + _MARGIN, edges.columns + _MARGIN
    channels = np.zeros((*np.add(gray.shape, 2 * _MARGIN), _ORIENTATIONS), dtype=np.float32)
    channels[rows, columns, edges.direction_bins(_ORIENTATIONS, signed=False)] = edges.strengths

    points = np.linspace(0, len(rows) - 1, min(len(rows), _MOST_POINTS), dtype=np.intp)[:, None]
    samples = []
    for radius, count in _RINGS:
        blurred = cv2.GaussianBlur(channels, (0, 0), 1 + radius / 4)
        ring = np.round(radius * np.exp(2j * np.pi * np.arange(count) / count))
        down, across = ring.imag.astype(np.intp), ring.real.astype(np.intp)
        around = blurred[rows[points] + down, columns[points] + across]
        samples.append(around.reshape(len(points), count * _ORIENTATIONS))
    return unit_length(np.sqrt(np.hstack(samples, dtype=np.float32)))


BAG = BagOfWords("geometric-blur", side=160, describe_points=_describe_points)
FEATURE = BAG.feature(version=1, summary="Visual words, from the shape of edges around a point")
