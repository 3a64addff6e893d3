"""A bag of SIFT descriptors (Lowe, 2004), taken at SIFT's own keypoints."""

import numpy as np
lazy import cv2

from lookalike.arrays import Vectors, unit_length
from lookalike.features.bag_of_words import BagOfWords
from lookalike.features.descriptor import Gray

# A quarter of OpenCV's default, which finds too few points on a picture this small.
_LEAST_CONTRAST = 0.01


def root_sift(descriptors: object) -> Vectors:
    """OpenCV's descriptors, or its None for none, made comparable by Hellinger's distance."""
    rows = np.empty((0, 128)) if descriptors is None else descriptors
    return unit_length(np.sqrt(np.asarray(rows, dtype=np.float32)))


def _describe_points(gray: Gray) -> Vectors:
    sift = cv2.SIFT.create(contrastThreshold=_LEAST_CONTRAST)
    return root_sift(sift.detectAndCompute(gray, None)[1])


BAG = BagOfWords("sift", side=192, describe_points=_describe_points)
FEATURE = BAG.feature(version=1, summary="Visual words, from SIFT at points of interest")
