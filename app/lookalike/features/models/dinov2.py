"""DINOv2-small (Oquab et al. 2023). A picture's vector is its class token."""

import math

import numpy as np
from openvino import Model
from openvino import opset13 as ops
from PIL import Image

from lookalike.features.feature import Extractor, ModelSource
from lookalike.features.models import layers, transformer
from lookalike.features.models.download import find_files
from lookalike.features.models.int8 import Int8
from lookalike.features.models.patches import SIDE, embed_patches, extractor
from lookalike.features.models.runtime import Network
from lookalike.features.models.weights import Array, Weights

_REPOSITORY = "facebook/dinov2-small"
_SHORT_SIDE = 256
_PATCHES_ACROSS = 16
_MEAN = (0.485, 0.456, 0.406)
_DEVIATION = (0.229, 0.224, 0.225)


def load(source: ModelSource) -> Extractor:
    [weights] = find_files(_REPOSITORY, ["model.safetensors"], source)
    return extractor(Network("dinov2", weights, _build), _fit)


def _fit(image: Image.Image) -> Image.Image:
    """Resize and crop the centre in one step: resized whole, a thin strip would be huge."""
    resized = np.array(image.size) * _SHORT_SIDE // min(image.size)
    corner = (resized - SIDE) // 2
    left, top, right, bottom = (np.stack([corner, corner + SIDE]) * image.size / resized).flat
    return image.resize((SIDE, SIDE), Image.Resampling.BICUBIC, (left, top, right, bottom))


def _build(weights: Weights, int8: Int8 | None) -> Model:
    embeddings = weights.under("embeddings")
    [positions] = embeddings.array("position_embeddings")
    pixels, patches = embed_patches(
        embeddings.affine("patch_embeddings.projection"), _shrink(positions[1:]), _MEAN, _DEVIATION
    )
    class_token = embeddings.array("cls_token") + positions[0]
    rotated = layers.floats(class_token @ transformer.rotation(positions.shape[1]).T)
    blocks = (_block(weights.under(f"encoder.layer.{n}")) for n in range(transformer.DEPTH))
    token = transformer.encode(ops.concat([rotated, patches], 1), blocks, int8, only=0)
    return Model([transformer.unrotate(token, weights.affine("layernorm"))], [pixels])


def _block(weights: Weights) -> transformer.Block:
    attention = weights.under("attention")
    return transformer.Block(
        attention_norm=weights.affine("norm1"),
        query=attention.affine("attention.query"),
        key=attention.affine("attention.key"),
        value=attention.affine("attention.value"),
        attention_output=attention.affine("output.dense").scaled(
            weights.array("layer_scale1.lambda1")
        ),
        mlp_norm=weights.affine("norm2"),
        expand=weights.affine("mlp.fc1"),
        contract=weights.affine("mlp.fc2").scaled(weights.array("layer_scale2.lambda1")),
        gelu="erf",
    )


def _shrink(positions: Array) -> Array:
    """Positions were learned on a finer grid. Sample it as PyTorch's bicubic does, unfiltered."""
    across = math.isqrt(len(positions))
    centres = (np.arange(_PATCHES_ACROSS) + 0.5) * across / _PATCHES_ACROSS - 0.5
    gaps = np.abs(centres[:, None] - np.arange(across))
    near, far = 1.25 * gaps**3 - 2.25 * gaps**2 + 1, -0.75 * (gaps - 1) * (gaps - 2) ** 2
    taps = np.select([gaps <= 1, gaps < 2], [near, far])
    # The outermost centres lie within two cells of the edge, whose cell stands in for the rest.
    taps[0, 0] += 1 - taps[0].sum()
    taps[-1, -1] += 1 - taps[-1].sum()
    return np.asarray(np.kron(taps, taps) @ positions)
