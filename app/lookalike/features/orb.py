"""A bag of ORB descriptors (Rublee and others, 2011). It stands in for the patented SURF."""

import numpy as np
lazy import cv2

from lookalike.arrays import Vectors
from lookalike.features.bag_of_words import BagOfWords
from lookalike.features.descriptor import Gray

_BITS = 256


def _describe_points(gray: Gray) -> Vectors:
    """Each bit as a number, so that squared distance is Hamming's."""
    orb = cv2.ORB.create(nfeatures=1000, nlevels=4, edgeThreshold=16, fastThreshold=7)
    points, packed = orb.detectAndCompute(gray, None)
    if not points:
        return np.empty((0, _BITS), dtype=np.float32)
    return np.unpackbits(np.asarray(packed), axis=1).astype(np.float32)


BAG = BagOfWords("orb", side=192, describe_points=_describe_points)
FEATURE = BAG.feature(version=1, summary="Visual words, from ORB corners (in place of SURF)")
