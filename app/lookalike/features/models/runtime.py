"""Compiles a graph for this processor, and runs it."""

import hashlib
import io
import math
import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import openvino
from numpy.typing import NDArray

from lookalike.arrays import Vectors, unit_length
from lookalike.features.models.graph_cache import cached_graph
from lookalike.features.models.int8 import Int8
from lookalike.features.models.processor import Arithmetic, best_arithmetic
from lookalike.features.models.weights import Weights

type Builder = Callable[[Weights, Int8 | None], openvino.Model]
"""Given the weights, and how to multiply in 8 bits, if at all."""

_MOST_STREAMS = 8  # Each takes about 30 MB. Further cores share the work of a stream.
# Two threads that are the process's first to touch a tensor's data deadlock inside OpenVINO.
_STARTING = threading.Lock()


class Network:
    """One copy of the weights, shared by streams that fill the cores. Thread-safe."""

    def __init__(self, name: str, weights: Path, build: Builder, cores: int | None = None) -> None:
        core = openvino.Core()
        arithmetic = best_arithmetic(core)

        def compile_graph() -> bytes:
            with Weights.open(weights) as opened:
                model = build(opened, arithmetic.int8)
            compiled = core.compile_model(model, "CPU", _options(arithmetic, cores=1))
            compiled.export_model(exported := io.BytesIO())
            return exported.getvalue()

        graph = cached_graph(name, _recipe(core, arithmetic, weights), compile_graph)
        options = _options(arithmetic, cores or os.process_cpu_count() or 1)
        self._compiled = core.import_model(graph, "CPU", options)

    def run(self, inputs: Iterable[NDArray[Any]]) -> Vectors:
        """Each input runs alone, so that its vector cannot depend on its company."""
        request = self._compiled.create_infer_request()
        rows = []
        for item in inputs:
            # A direct call would tie this thread to one stream, free or not.
            with _STARTING:
                request.start_async([item])
            request.wait()
            rows.append(request.get_output_tensor().data.flatten())
        width = self._compiled.output().shape[-1]
        return unit_length(np.array(rows, np.float32).reshape(-1, width))


def _options(arithmetic: Arithmetic, cores: int) -> dict[str, object]:
    cores_per_stream = math.ceil(cores / _MOST_STREAMS)
    return {
        "INFERENCE_PRECISION_HINT": arithmetic.floats,
        "NUM_STREAMS": cores // cores_per_stream,
        "INFERENCE_NUM_THREADS": cores,
        "ENABLE_HYPER_THREADING": True,
        "ENABLE_CPU_PINNING": False,  # Other processes need the cores too.
    }


def _recipe(core: openvino.Core, arithmetic: Arithmetic, weights: Path) -> str:
    """A digest of all that a compiled graph depends on, this package's code included."""
    file = weights.stat()
    processor = core.get_property("CPU", "FULL_DEVICE_NAME")
    code = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    parts = (openvino.__version__, processor, arithmetic, file.st_size, file.st_mtime_ns, code)
    return hashlib.sha256(repr(parts).encode()).hexdigest()
