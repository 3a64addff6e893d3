"""OpenVINO operations on tokens shaped (1, count, width)."""

import numpy as np
from numpy.typing import ArrayLike
from openvino import Node
from openvino import opset13 as ops

from lookalike.features.models.weights import Affine

HEAD_WIDTH = 64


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
    return add_bias(ops.matmul(tokens, floats(layer.weight), False, True), layer)


def add_bias(product: Node, layer: Affine) -> Node:
    return ops.add(product, floats(layer.bias.reshape(1, 1, -1)))
