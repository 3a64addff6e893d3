"""From a preview to a vision transformer's first tokens."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from openvino import Node
from openvino import opset13 as ops
from PIL import Image

from lookalike.arrays import Pixels, Vectors
from lookalike.features.feature import Extractor
from lookalike.features.models import layers
from lookalike.features.models.runtime import Network
from lookalike.features.models.transformer import rotation
from lookalike.features.models.weights import Affine, Array

SIDE = 224
_MID_GRAY = 128  # Centred pixels keep the rounding of the weights from adding up.


def extractor(network: Network, fit: Callable[[Image.Image], Image.Image]) -> Extractor:
    """`fit` makes a picture SIDE pixels square."""

    def extract(previews: Sequence[Pixels]) -> Vectors:
        return network.run(np.asarray(fit(Image.fromarray(pixels))) for pixels in previews)

    return extract


def embed_patches(
    projection: Affine, positions: Array, mean: ArrayLike, deviation: ArrayLike
) -> tuple[Node, Node]:
    """The graph's input, a fitted picture, and its rotated tokens."""
    width, _, patch, _ = projection.weight.shape
    across = SIDE // patch
    pixels = ops.parameter([SIDE, SIDE, 3], np.uint8)
    grid = ops.reshape(pixels, layers.integers(across, patch, across, patch * 3), False)
    by_patch = ops.transpose(grid, layers.integers(0, 2, 1, 3))
    patches = ops.reshape(by_patch, layers.integers(1, across**2, -1), False)
    centred = ops.subtract(ops.convert(patches, np.float32), layers.floats(_MID_GRAY))

    standardise = Affine(
        np.tile(1 / 255 / np.asarray(deviation), patch**2),
        np.tile((_MID_GRAY / 255 - np.asarray(mean)) / deviation, patch**2),
    )
    flat = Affine(projection.weight.transpose(0, 2, 3, 1).reshape(width, -1), projection.bias)
    tokens = layers.linear(centred, flat.after_norm(standardise).writing_rotated(rotation(width)))
    return pixels, ops.add(tokens, layers.floats(positions[None] @ rotation(width).T))
