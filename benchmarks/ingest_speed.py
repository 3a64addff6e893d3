"""The whole of `lookalike ingest` against the least that any indexer must do.

That least is reading, hashing and draft-decoding each file, on all cores.
"""

import hashlib
import io
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image
from service import LOOKALIKE, environment


def write_distinct_copies(photos: list[Path], folder: Path, count: int) -> list[Path]:
    """A JPEG comment makes each copy's bytes its own."""
    copies = [folder / f"{number}.jpg" for number in range(count)]
    for number, (copy, photo) in enumerate(zip(copies, cycle(photos))):
        content = photo.read_bytes()
        copy.write_bytes(content[:2] + b"\xff\xfe\x00\x0a" + b"%08d" % number + content[2:])
    return copies


def read_hash_and_decode(path: Path) -> None:
    content = path.read_bytes()
    hashlib.sha256(content).digest()
    image = Image.open(io.BytesIO(content))
    image.draft("RGB", (256, 256))
    image.load()


def time_least(files: list[Path]) -> float:
    with ProcessPoolExecutor() as processes:
        # Its processes are started before the clock is.
        list(processes.map(read_hash_and_decode, files[:8]))
        start = time.perf_counter()
        list(processes.map(read_hash_and_decode, files, chunksize=4))
        return time.perf_counter() - start


def time_ingest(folder: Path) -> float:
    with tempfile.TemporaryDirectory() as data_dir:
        settings = environment(Path(data_dir), "classic")
        start = time.perf_counter()
        subprocess.run([LOOKALIKE, "ingest", folder], env=settings, check=True, capture_output=True)
        return time.perf_counter() - start


def main(
    photos: Annotated[Path, typer.Argument(help="A folder with a few large JPEGs.")],
    count: int = 300,
    rounds: int = 3,
) -> None:
    originals = sorted(photos.glob("*.jp*g", case_sensitive=False))
    with tempfile.TemporaryDirectory() as scratch:
        files = write_distinct_copies(originals, Path(scratch), count)
        times = [(time_least(files), time_ingest(Path(scratch))) for _ in range(rounds)]
    least, ingest = (count / statistics.median(each) for each in zip(*times, strict=True))
    print(f"Only reading, hashing and draft-decoding: {least:.1f} files a second")
    print(f"lookalike ingest: {ingest:.1f} files a second, {ingest / least:.0%} of that")


if __name__ == "__main__":
    typer.run(main)
