"""embed_folder.py (onnx | transformers) MODEL FOLDER SECONDS: embeds pictures, and keeps nothing.

Stops after SECONDS of work, and prints the pictures done and the time they took, as JSON.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import numpy as np
from names import onnx_file
from PIL import Image

BATCH = 8
type Embedder = Callable[[list[Path]], Iterator[Sized]]


def with_onnx_runtime(name: str) -> Embedder:
    """As rclip drives it: loader threads, draft decoding, batches of 8, all cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.process_cpu_count()
    session = onnxruntime.InferenceSession(onnx_file(name), options, ["CPUExecutionProvider"])
    cropped = name == "dinov2"
    mean = np.float32([0.485, 0.456, 0.406] if cropped else 0.5)
    deviation = np.float32([0.229, 0.224, 0.225] if cropped else 0.5)

    def load(path: Path) -> np.ndarray:
        image = Image.open(path)
        image.draft("RGB", (256, 256))
        image = image.convert("RGB")
        if cropped:
            width, height = image.size
            half = min(width, height) * 224 / 256 / 2
            box = (width / 2 - half, height / 2 - half, width / 2 + half, height / 2 + half)
            image = image.resize((224, 224), Image.Resampling.BICUBIC, box)
        else:
            image = image.resize((224, 224), Image.Resampling.BILINEAR)
        return ((np.asarray(image, np.float32) / 255 - mean) / deviation).transpose(2, 0, 1)

    def embed(paths: list[Path]) -> Iterator[Sized]:
        with ThreadPoolExecutor(os.process_cpu_count()) as loaders:
            loaded = loaders.map(load, paths, buffersize=BATCH)
            for batch in batched(loaded, BATCH, strict=False):
                yield session.run(None, {"pixels": np.stack(batch)})[0]

    return embed


def with_transformers(name: str) -> Embedder:
    from published import PictureModel

    model = PictureModel(name)

    def embed(paths: list[Path]) -> Iterator[Sized]:
        for batch in batched(paths, BATCH, strict=False):
            yield model.embed([Image.open(path).convert("RGB") for path in batch])

    return embed


def main() -> None:
    runtime, name, folder, seconds = sys.argv[1:]
    embed = {"onnx": with_onnx_runtime, "transformers": with_transformers}[runtime](name)
    paths = sorted(Path(folder).iterdir())
    list(embed(paths[:BATCH]))  # The first batch is slow, and counts as start-up.
    done, elapsed, start = 0, 0.0, time.perf_counter()
    for vectors in embed(paths):
        done, elapsed = done + len(vectors), time.perf_counter() - start
        if elapsed > float(seconds):
            break
    print(json.dumps({"pictures": done, "seconds": elapsed}))


if __name__ == "__main__":
    main()
