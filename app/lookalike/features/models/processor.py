"""Chooses the cheapest arithmetic that this processor does both quickly and correctly."""

import platform
from dataclasses import dataclass

import numpy as np
import openvino
from openvino import opset13 as ops

from lookalike.features.models.int8 import Int8
from lookalike.features.models.weights import Affine


@dataclass(frozen=True)
class Arithmetic:
    floats: str
    """`bf16` or `f32`. Never `f16`, ARM's default, whose range a transformer can overflow."""
    int8: Int8 | None


def best_arithmetic(core: openvino.Core) -> Arithmetic:
    if platform.machine().lower() not in {"x86_64", "amd64"}:
        return Arithmetic("f32", int8=None)
    if "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        return Arithmetic("bf16", Int8(has_vnni=True))
    return Arithmetic("f32", Int8(has_vnni=_multiplies_bytes_exactly(core)))


def _multiplies_bytes_exactly(core: openvino.Core) -> bool:
    """Without VNNI, sums of large byte products saturate. OpenVINO does not say, so try one."""
    width = 64
    ones = np.ones((1, width, width), np.float32)
    tokens = ops.parameter(ones.shape, np.float32)
    layer = Affine(np.ones((width, width)), np.zeros(width))
    sums = Int8(has_vnni=True).of_gelu(tokens, layer)
    compiled = core.compile_model(openvino.Model([sums], [tokens]), "CPU")
    return bool(np.allclose(compiled([ones * 100])[0], width * 100, rtol=0.01))
