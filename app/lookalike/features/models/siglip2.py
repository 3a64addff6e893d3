"""SigLIP 2 base (Tschannen et al. 2025): a tower for pictures and one for words, in one space."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from openvino import Model, Node
from openvino import opset13 as ops
from PIL import Image
lazy from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from lookalike.arrays import Vectors
from lookalike.features.feature import Extractor, ModelSource, TextEncoder
from lookalike.features.models import layers, transformer
from lookalike.features.models.download import find_files
from lookalike.features.models.int8 import Int8
from lookalike.features.models.patches import SIDE, embed_patches, extractor
from lookalike.features.models.runtime import Network
from lookalike.features.models.weights import Affine, Weights, damaged

_REPOSITORY = "google/siglip2-base-patch16-224"
# Both are fetched at once, so that words still work if the machine goes offline later.
_FILES = ["model.safetensors", "tokenizer.json"]
_TOKENS = 64
_MOST_CHARACTERS = 4096  # More than 64 tokens can hold.


def load(source: ModelSource) -> Extractor:
    weights, _ = find_files(_REPOSITORY, _FILES, source)
    return extractor(Network("siglip2", weights, _build_picture_tower), _fit)


def load_text(source: ModelSource) -> TextEncoder:
    weights_file, tokenizer_file = find_files(_REPOSITORY, _FILES, source)
    network = Network("siglip2-text", weights_file, _build_text_tower, cores=1)
    tokenizer = _read_tokenizer(tokenizer_file)

    def encode(text: str) -> Vectors:
        # The table is half of the model, so it stays on disk.
        with Weights.open(weights_file) as weights:
            tokens = weights.rows(
                "text_model.embeddings.token_embedding.weight", _token_ids(tokenizer, text)
            )
        vector: Vectors = network.run([tokens[None]])[0]
        return vector

    return encode


def _fit(image: Image.Image) -> Image.Image:
    return image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)


def _read_tokenizer(path: Path) -> CompiledTokenizer:
    try:
        return Tokenizer.from_file(path).compile()
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error


def _token_ids(tokenizer: CompiledTokenizer, text: str) -> list[int]:
    """Lower case, as in training. The tokenizer adds an end mark and pads to the full length."""
    words = " ".join(text.split())[:_MOST_CHARACTERS].lower()
    words = words.encode(errors="ignore").decode()  # Drops lone surrogates.
    return tokenizer.encode(words, encode_special_tokens=True, truncation=Truncation(_TOKENS)).ids


def _build_picture_tower(weights: Weights, int8: Int8 | None) -> Model:
    tower = weights.under("vision_model")
    pixels, patches = embed_patches(
        tower.affine("embeddings.patch_embedding"),
        tower.array("embeddings.position_embedding.weight"),
        mean=[0.5] * 3,
        deviation=[0.5] * 3,
    )
    tokens = transformer.encode(patches, _blocks(tower), int8)
    return Model([_pool(tokens, tower.affine("post_layernorm"), tower.under("head"))], [pixels])


def _pool(tokens: Node, norm: Affine, head: Weights) -> Node:
    """One learned query attends to all the patches."""
    query, key, value = map(
        Affine,
        np.split(head.array("attention.in_proj_weight"), 3),
        np.split(head.array("attention.in_proj_bias"), 3),
        strict=True,
    )
    probe = (head.array("probe") @ query.weight.T + query.bias) * layers.HEAD_WIDTH**-0.5
    basis = transformer.rotation(len(norm.bias))
    keys, values = (
        layers.linear(tokens, layer.after_norm(norm).reading_rotated(basis))
        for layer in (key, value)
    )
    attended = layers.attend(layers.floats(probe), keys, values)
    pooled = layers.linear(attended, head.affine("attention.out_proj"))
    expand = head.affine("mlp.fc1").after_norm(head.affine("layernorm"))
    hidden = ops.gelu(layers.linear(layers.normalise(pooled), expand), "tanh")
    return ops.add(pooled, layers.linear(hidden, head.affine("mlp.fc2")))


def _build_text_tower(weights: Weights, int8: Int8 | None) -> Model:
    tower = weights.under("text_model")
    positions = tower.array("embeddings.position_embedding.weight")
    width = positions.shape[1]
    embeddings = ops.parameter([1, _TOKENS, width], np.float32)
    rotate = Affine(transformer.rotation(width), np.zeros(width))
    tokens = layers.linear(ops.add(embeddings, layers.floats(positions[None])), rotate)
    last = transformer.encode(tokens, _blocks(tower), int8, only=_TOKENS - 1)
    pooled = transformer.unrotate(last, tower.affine("final_layer_norm"))
    return Model([layers.linear(pooled, tower.affine("head"))], [embeddings])


def _blocks(tower: Weights) -> Iterator[transformer.Block]:
    for depth in range(transformer.DEPTH):
        weights = tower.under(f"encoder.layers.{depth}")
        yield transformer.Block(
            attention_norm=weights.affine("layer_norm1"),
            query=weights.affine("self_attn.q_proj"),
            key=weights.affine("self_attn.k_proj"),
            value=weights.affine("self_attn.v_proj"),
            attention_output=weights.affine("self_attn.out_proj"),
            mlp_norm=weights.affine("layer_norm2"),
            expand=weights.affine("mlp.fc1"),
            contract=weights.affine("mlp.fc2"),
            gelu="tanh",
        )
