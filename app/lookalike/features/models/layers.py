"""OpenVINO operations on tokens shaped (1, count, width)."""

import numpy as np
from numpy.typing import ArrayLike
from openvino import Node
from openvino import opset13 as ops

from lookalike.features.models.weights import Affine

HEAD_WIDTH = 64
_DEVIATIONS = 4  # Where clipping a normal distribution costs as much as rounding it to 8 bits.
_STEPS_BELOW_ZERO = 16  # Of 255, for GELU's short negative side.
_GELU_MINIMUM = -0.17


def floats(values: ArrayLike) -> Node:
    return ops.constant(np.ascontiguousarray(values, np.float32))


def integers(*values: int) -> Node:
    return ops.constant(np.array(values, np.int64))


def normalise(tokens: Node) -> Node:
    """Layer normalisation without its scale and shift, which go into the next layer."""
    return ops.mvn(tokens, integers(-1), True, 1e-6, "inside_sqrt")


def token_at(tokens: Node, position: int) -> Node:
    return ops.slice(tokens, integers(position), integers(position + 1), integers(1), integers(1))


def attend(queries: Node, keys: Node, values: Node) -> Node:
    """Multi-head attention, which OpenVINO fuses into one kernel. Queries come scaled."""
    width = queries.shape[-1]
    swap = integers(0, 2, 1, 3)
    queries, keys, values = (
        ops.transpose(
            ops.reshape(part, integers(1, -1, width // HEAD_WIDTH, HEAD_WIDTH), False), swap
        )
        for part in (queries, keys, values)
    )
    shares = ops.softmax(ops.matmul(queries, keys, False, True), 3)
    mixed = ops.matmul(shares, values, False, False)
    return ops.reshape(ops.transpose(mixed, swap), integers(1, -1, width), False)


def linear(tokens: Node, layer: Affine) -> Node:
    return _add_bias(ops.matmul(tokens, floats(layer.weight), False, True), layer)


def int8_linear_of_normalised(tokens: Node, layer: Affine) -> Node:
    """For tokens whose values are standard normal, so that one fixed scale suits them all."""
    rounded = _round(tokens, -_DEVIATIONS * 128 / 127, _DEVIATIONS)
    return _add_bias(_int8_product(rounded, layer), layer)


def int8_linear_of_signed(tokens: Node, layer: Affine) -> Node:
    largest = ops.maximum(ops.reduce_max(ops.abs(tokens), integers(-1), True), floats(1e-6))
    return _int8_linear_by_token(tokens, layer, largest, -128 / 127)


def int8_linear_of_gelu(tokens: Node, layer: Affine) -> Node:
    # Most values are close to zero, so zero must be one of the steps.
    lowest = -_STEPS_BELOW_ZERO / (255 - _STEPS_BELOW_ZERO)
    largest = ops.reduce_max(tokens, integers(-1), True)
    scales = ops.maximum(largest, floats(_GELU_MINIMUM / lowest))
    return _int8_linear_by_token(tokens, layer, scales, lowest)


def _int8_linear_by_token(tokens: Node, layer: Affine, scales: Node, lowest: float) -> Node:
    rounded = _round(ops.divide(tokens, scales), lowest, 1)
    return _add_bias(ops.multiply(_int8_product(rounded, layer), scales), layer)


def _round(tokens: Node, lowest: float, highest: float) -> Node:
    low, high = floats(lowest), floats(highest)
    return ops.fake_quantize(tokens, low, high, low, high, 256)


def _int8_product(rounded: Node, layer: Affine) -> Node:
    """OpenVINO recognises this pattern and multiplies in integers."""
    steps = np.abs(layer.weight).max(axis=1, keepdims=True).clip(1e-20) / 127
    counts = ops.constant(np.rint(layer.weight / steps).astype(np.int8, order="C"))
    weight = ops.multiply(ops.convert(counts, np.float32), floats(steps))
    return ops.matmul(rounded, weight, False, True)


def _add_bias(product: Node, layer: Affine) -> Node:
    return ops.add(product, floats(layer.bias.reshape(1, 1, -1)))
