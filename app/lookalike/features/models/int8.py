"""Linear layers that multiply in 8-bit integers."""

from dataclasses import dataclass

import numpy as np
from openvino import Node
from openvino import opset13 as ops

from lookalike.features.models.layers import add_bias, floats, integers
from lookalike.features.models.weights import Affine, Array

_DEVIATIONS = 4  # Where clipping a normal distribution costs as much as rounding it to 8 bits.
_STEPS_BELOW_ZERO = 16  # Of 255, for GELU's short negative side.
_GELU_MINIMUM = -0.17


@dataclass(frozen=True)
class Int8:
    has_vnni: bool

    def of_normalised(self, tokens: Node, layer: Affine) -> Node:
        """For tokens whose values are standard normal, so that one fixed scale suits them all."""
        rounded = _round(tokens, -_DEVIATIONS * 128 / 127, _DEVIATIONS)
        return add_bias(self._product(rounded, layer.weight), layer)

    def of_signed(self, tokens: Node, layer: Affine) -> Node:
        largest = ops.maximum(ops.reduce_max(ops.abs(tokens), integers(-1), True), floats(1e-6))
        return self._by_token(tokens, layer, largest, -128 / 127)

    def of_gelu(self, tokens: Node, layer: Affine) -> Node:
        # Most values are close to zero, so zero must be one of the steps.
        lowest = -_STEPS_BELOW_ZERO / (255 - _STEPS_BELOW_ZERO)
        largest = ops.reduce_max(tokens, integers(-1), True)
        scales = ops.maximum(largest, floats(_GELU_MINIMUM / lowest))
        return self._by_token(tokens, layer, scales, lowest)

    def _by_token(self, tokens: Node, layer: Affine, scales: Node, lowest: float) -> Node:
        rounded = _round(ops.divide(tokens, scales), lowest, 1)
        return add_bias(ops.multiply(self._product(rounded, layer.weight), scales), layer)

    def _product(self, rounded: Node, weight: Array) -> Node:
        """OpenVINO recognises these patterns and multiplies in integers."""
        largest = np.abs(weight).max(axis=1)
        if self.has_vnni:
            return ops.matmul(rounded, _in_steps(weight, largest[:, None]), False, True)
        # Each two neighbouring products are then summed in 16 bits, and must not overflow them.
        pairs = np.abs(weight[:, ::2] + weight[:, 1::2]).max(axis=1)
        kernel = _in_steps(weight[..., None, None], np.maximum(largest, pairs).reshape(-1, 1, 1, 1))
        # A product of matrices would be no faster than in floats, but a convolution is.
        count = rounded.shape[1]
        row = ops.transpose(
            ops.reshape(rounded, integers(1, 1, count, -1), False), integers(0, 3, 1, 2)
        )
        convolved = ops.convolution(row, kernel, [1, 1], [0, 0], [0, 0], [1, 1])
        return ops.reshape(
            ops.transpose(convolved, integers(0, 2, 3, 1)), integers(1, count, -1), False
        )


def _round(tokens: Node, lowest: float, highest: float) -> Node:
    low, high = floats(lowest), floats(highest)
    return ops.fake_quantize(tokens, low, high, low, high, 256)


def _in_steps(weight: Array, spans: Array) -> Node:
    """Each row in whole steps, of which 127 make its span."""
    steps = spans.clip(1e-20) / 127
    counts = ops.constant(np.rint(weight / steps).astype(np.int8, order="C"))
    return ops.multiply(ops.convert(counts, np.float32), floats(steps))
