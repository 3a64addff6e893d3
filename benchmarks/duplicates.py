"""Mixes edited copies into a folder's pictures, and scores the groups that Lookalike finds.

Recall is the share of the copies that are grouped with their original. Precision is the share of
the pairs within groups that are a copy and its original, so duplicates that the folder held
already count against it; each such pair is listed. Exits non-zero under 95% or 99%.
"""

import argparse
import io
import sys
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import edits
import numpy as np
import psutil
from numpy.random import Generator
from PIL import Image

from lookalike.duplicates.verification import copies_among
from lookalike.imaging.preview import make_preview, make_view
from lookalike.jobs.lanes import indexing_lane
from lookalike.settings import Settings
from lookalike.workflows import features, folders
from lookalike.workflows.duplicates import finding, review
from lookalike.workflows.installation import Installation

LEAST_RECALL, LEAST_PRECISION = 0.95, 0.99


def opened(path: Path) -> Image.Image:
    with path.open("rb") as file:
        return Image.open(io.BytesIO(make_view(file)))


def write_copies(originals: list[Path], folder: Path, rng: Generator) -> dict[Path, Path]:
    """The original of each copy, which lies in a subfolder named after its edit."""
    sources = {}
    for number, original in enumerate(originals):
        edit = edits.COPIES[number % len(edits.COPIES)]
        copy = folder / edit.__name__ / f"{number}.jpg"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(edit(opened(original), rng))
        sources[copy] = original
    return sources


def find_groups(settings: Settings, roots: list[Path]) -> list[list[set[Path]]]:
    """Each picture of each group, as the files that hold it."""
    with Installation(settings) as installation:
        features.apply_setting(installation)
        folders.add(installation, roots)
        while sum(bool(step(installation)) for step in indexing_lane(long_running=False).steps):
            pass
        before = cpu_seconds()
        finding.start(installation)
        while finding.check_some(installation):
            pass
        search = finding.describe(installation)
        each = 1e3 * (cpu_seconds() - before) / search.checked
        print(f"Checked {search.checked} pictures, in {each:.1f} ms of CPU each.")
        return [
            [{Path(file.folder, file.path) for file in copy.places} for copy in group.images]
            for group in review.groups(installation, 0, search.groups + 1).items
        ]


def cpu_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def score(groups: list[list[set[Path]]], sources: dict[Path, Path]) -> bool:
    found, pairs, false = set(), 0, 0
    for group in groups:
        for one, other in combinations(group, 2):
            pairs += 1
            found |= {c for a, b in ((one, other), (other, one)) for c in a if sources.get(c) in b}
            if not {sources.get(p, p) for p in one} & {sources.get(p, p) for p in other}:
                false += 1
                print(f"Not planted: {min(one)}  {min(other)}")
    for copy in sorted(sources.keys() - found):
        print(f"Missed: {copy.parent.name} {sources[copy]}")
    hits = Counter(copy.parent.name for copy in found)
    for kind, count in Counter(copy.parent.name for copy in sources).items():
        print(f"{kind}: {hits[kind]} of {count}")
    recall, precision = len(found) / len(sources), 1 - false / max(pairs, 1)
    print(f"Recall {recall:.1%}. Precision {precision:.1%} ({false} of {pairs} not planted).")
    return recall >= LEAST_RECALL and precision >= LEAST_PRECISION


def score_bursts(originals: list[Path], rng: Generator) -> None:
    for burst in edits.BURSTS:
        mistaken = 0
        for original in originals:
            files = burst(opened(original), rng)
            first, second = (make_preview(io.BytesIO(file)).jpeg for file in files)
            mistaken += len(list(copies_among(first, {0: second})))
        print(f"{burst.__name__}: {mistaken} of {len(originals)} simulated bursts taken for copies")


def write_forms(folder: Path, count: int, rng: Generator) -> Path:
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.jpg").write_bytes(edits.saved(edits.form(rng)))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("folder", type=Path, nargs="?")
    source.add_argument("--forms", type=int, help="generate this many pages of one form instead")
    parser.add_argument("--features", default="classic,dinov2")
    parser.add_argument("--copies", type=int, default=400)
    parser.add_argument("--bursts", type=int, default=50, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--data-dir", type=Path, help="a data folder to use up, with FOLDER indexed"
    )
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        folder = (
            arguments.folder or write_forms(scratch / "forms", arguments.forms, rng)
        ).resolve()
        suffixes = Image.registered_extensions()
        paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in suffixes)
        if not paths:
            parser.error(f"{folder} holds no pictures")
        paths = list(rng.permutation(paths))
        sources = write_copies(paths[: arguments.copies], scratch / "copies", rng)
        settings = Settings(
            data_dir=arguments.data_dir or scratch / "data",
            database_url=None,
            features=arguments.features,
        )
        passed = score(find_groups(settings, [folder, scratch / "copies"]), sources)
        score_bursts(paths[: arguments.bursts], rng)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
