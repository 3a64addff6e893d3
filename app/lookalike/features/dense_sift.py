"""A bag of upright SIFT descriptors, taken on a regular grid."""

lazy import cv2

from lookalike.arrays import Vectors
from lookalike.features.bag_of_words import BagOfWords
from lookalike.features.descriptor import Gray
from lookalike.features.sift import root_sift

_STEP = 8
_KEYPOINT_SIZE = 2 * _STEP / 6  # OpenCV describes a patch six times as wide: 16 pixels.


def _describe_points(gray: Gray) -> Vectors:
    height, width = gray.shape
    grid = [
        cv2.KeyPoint(x, y, _KEYPOINT_SIZE, angle=0)
        for y in range(_STEP, height - _STEP + 1, _STEP)
        for x in range(_STEP, width - _STEP + 1, _STEP)
    ]
    return root_sift(cv2.SIFT.create().compute(gray, grid)[1])


BAG = BagOfWords("dense-sift", side=192, describe_points=_describe_points)
FEATURE = BAG.feature(version=1, summary="Visual words, from SIFT on a regular grid")
