"""The stack of blocks that every model here shares, arranged to survive 8-bit arithmetic.

A few channels of a trained transformer are far larger than the rest, and rounding to their scale
wipes out the others. So tokens travel through the stack in a randomly rotated basis, where every
channel is about normal (the idea of QuaRot, Ashkboos et al. 2024). The rotation is merged into
the weights: it costs nothing to run, and no calibration pictures are needed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from openvino import Node
from openvino import opset13 as ops

from lookalike.features.models import layers
from lookalike.features.models.int8 import Int8
from lookalike.features.models.weights import Affine, Array

DEPTH = 12


@dataclass(frozen=True)
class Block:
    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    attention_output: Affine
    mlp_norm: Affine
    expand: Affine
    contract: Affine
    gelu: str
    """The formula that the model was trained with: `erf` or `tanh`."""


@cache
def rotation(width: int) -> Array:
    """It maps the all-ones direction to itself, so normalising commutes with it."""
    bases = np.random.default_rng(0).standard_normal((2, width, width))
    bases[:, :, 0] = 1
    first, second = np.linalg.qr(bases).Q
    return np.asarray(first @ second.T)


def encode(
    tokens: Node, blocks: Iterable[Block], int8: Int8 | None, only: int | None = None
) -> Node:
    """Takes rotated tokens, and gives them rotated and normalised: all, or `only` that one."""
    for depth, block in enumerate(blocks):
        kept = only if depth == DEPTH - 1 else None
        # Rounding in the first block would cost ten times as much as in all the others together.
        rounded = int8 if depth > 0 else None
        tokens = _attention(tokens, block, rounded, kept)
        tokens = _mlp(tokens, block, rounded if kept is None else None)
    return layers.normalise(tokens)


def unrotate(tokens: Node, norm: Affine) -> Node:
    """Finishes the last normalisation, back in the model's own basis."""
    undone = Affine(np.diag(norm.weight), norm.bias).reading_rotated(rotation(len(norm.bias)))
    return layers.linear(tokens, undone)


def _attention(tokens: Node, block: Block, int8: Int8 | None, kept: int | None) -> Node:
    width = tokens.shape[-1]
    # Values have large channels too, and can be rotated within each head.
    heads = np.eye(width // layers.HEAD_WIDTH)
    in_heads = np.asarray(np.kron(heads, rotation(layers.HEAD_WIDTH)), np.float64)
    query, key, value = (
        layer.after_norm(block.attention_norm).reading_rotated(rotation(width))
        for layer in (
            block.query.scaled(layers.HEAD_WIDTH**-0.5),
            block.key,
            block.value.writing_rotated(in_heads),
        )
    )
    output = block.attention_output.reading_rotated(in_heads).writing_rotated(rotation(width))

    read = int8.of_normalised if int8 else layers.linear
    normalised = layers.normalise(tokens)
    keys, values = read(normalised, key), read(normalised, value)
    if kept is not None:
        tokens, normalised = layers.token_at(tokens, kept), layers.token_at(normalised, kept)
        read, int8 = layers.linear, None
    write = int8.of_signed if int8 else layers.linear
    return ops.add(tokens, write(layers.attend(read(normalised, query), keys, values), output))


def _mlp(tokens: Node, block: Block, int8: Int8 | None) -> Node:
    basis = rotation(tokens.shape[-1])
    read = int8.of_normalised if int8 else layers.linear
    write = int8.of_gelu if int8 else layers.linear
    expand = block.expand.after_norm(block.mlp_norm).reading_rotated(basis)
    hidden = ops.gelu(read(layers.normalise(tokens), expand), block.gelu)
    return ops.add(tokens, write(hidden, block.contract.writing_rotated(basis)))
