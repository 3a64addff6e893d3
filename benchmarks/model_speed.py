"""Times whole runs of `lookalike ingest` beside the same models in ONNX Runtime and transformers.

Lookalike's time runs from the command's start to its exit, on an empty data folder. It includes
loading the model, hashing, previews, `classic` and the database. The peers only decode and embed,
and their start-up is left out. Exits non-zero if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil
from model_peers import Peers, add_peers_option
from rich.console import Console
from rich.table import Table

from lookalike.features import FEATURES
from lookalike.features.feature import ModelSource
from lookalike.settings import Settings
from lookalike.workflows.installation import Installation
from lookalike.workflows.status import status

SMALL, LARGE = "small", "12 MP"
PICTURES = {"dinov2": {SMALL: 2000, LARGE: 700}, "siglip2": {SMALL: 900, LARGE: 550}}
PEER_SECONDS = 10
TARGETS = {"onnx": {SMALL: 2, LARGE: 1.5}, "transformers": {SMALL: 5, LARGE: 5}}
DEFAULT_MODEL, MOST_MEGABYTES = "dinov2", 1500
COLUMNS = (
    *("Model", "Photos", "Lookalike", "Peak MB"),
    *("ONNX Runtime", "Ratio (target)", "transformers", "Ratio (target)"),
)


@dataclass(frozen=True)
class Ingest:
    rate: float
    megabytes: float


def write_photos(source: Path, count: int, folder: Path) -> None:
    """Repeats the JPEGs if there are too few. A number after each one's end makes it distinct."""
    paths = sorted(path for path in source.rglob("*") if path.suffix.lower() in {".jpg", ".jpeg"})
    if not paths:
        sys.exit(f"{source} holds no JPEG files.")
    order = np.random.default_rng(0).permutation(len(paths))
    folder.mkdir()
    for number, chosen in enumerate(islice(cycle(order), count)):
        with (folder / f"{number:05}.jpg").open("wb") as file:
            file.write(paths[chosen].read_bytes() + b"%d" % number)
            os.fsync(file)  # Or it is written back during the timing.


def resident_sizes(process: psutil.Popen) -> Iterator[int]:
    """Of the process and its children together, until it ends. Shared pages count each time."""
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            yield sum(member.memory_info().rss for member in family)
        with suppress(psutil.TimeoutExpired):
            process.wait(0.25)


def time_ingest(model: str, folder: Path, count: int) -> Ingest:
    data = folder.with_name("data")
    environment = os.environ | {"LOOKALIKE_DATA_DIR": str(data), "LOOKALIKE_FEATURES": model}
    command = [Path(sys.executable).with_name("lookalike"), "ingest", folder]
    start = time.perf_counter()
    peak = max(resident_sizes(psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)))
    seconds = time.perf_counter() - start
    with Installation(Settings(data_dir=data)) as installation:
        state = status(installation)
    if state.images != count or state.pending or model not in state.features:
        sys.exit(f"The ingest did not do all of its work: {state}")
    return Ingest(count / seconds, peak / 1e6)


def peer_rate(peers: Peers, runtime: str, model: str, folder: Path, seconds: float) -> float:
    work = json.loads(peers.run("embed_folder.py", runtime, model, folder, seconds))
    return work["pictures"] / work["seconds"]


def compare(model: str, size: str, options: argparse.Namespace) -> tuple[list[str], bool]:
    """A row of the table, and whether it meets its targets."""
    count = round(PICTURES[model][size] * options.scale)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "photos")
        write_photos(options.small if size == SMALL else options.large, count, folder)
        ours = time_ingest(model, folder, count)
        row = [model, f"{count} {size}", f"{ours.rate:.1f}", f"{ours.megabytes:.0f}"]
        met = model != DEFAULT_MODEL or ours.megabytes < MOST_MEGABYTES
        for runtime, targets in TARGETS.items():
            rate = peer_rate(options.peers, runtime, model, folder, PEER_SECONDS * options.scale)
            ratio, target = ours.rate / rate, targets[size]
            row += [f"{rate:.1f}", f"{ratio:.2f} ({target})"]
            met &= ratio >= target
    return row, met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", type=Path, help="a folder of small JPEG photos")
    parser.add_argument("large", type=Path, help="a folder of 12 MP JPEG photos; a few will do")
    parser.add_argument("--models", nargs="+", choices=PICTURES, default=list(PICTURES))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the amount of work")
    add_peers_option(parser)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("LOOKALIKE_")]:
        del os.environ[name]  # They could point at a real installation.

    table = Table(*COLUMNS, "Targets", title=f"Pictures a second on {os.process_cpu_count()} cores")
    verdicts = []
    for model in options.models:
        # Downloading and building happen once for each user, so they are not timed.
        options.peers.run("export_onnx.py", model)
        FEATURES[model].load(ModelSource())
        for size in (SMALL, LARGE):
            row, met = compare(model, size, options)
            table.add_row(*row, "met" if met else "MISSED")
            verdicts.append(met)
    Console(width=130).print(table)
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
