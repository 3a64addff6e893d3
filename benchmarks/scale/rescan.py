"""Scanning a folder in which nothing has changed, beside `find`."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from sqlalchemy import update

from benchmarks.scale.seeding import open_installation
from benchmarks.scale.targets import Figure
from lookalike.store import tables
from lookalike.store.places import Status
from lookalike.workflows import folders, rescanning

_DIRECTORIES, _FILES_IN_EACH = 1000, 200
_REPEATS = 5


def rescanning_unchanged(work: Path) -> Iterator[Figure]:
    tree = _tree(work / "tree")
    ours, finds = [], []
    with open_installation(work / "rescan") as installation:
        folders.add(installation, [tree])
        rescanning.scan_due(installation)
        # A scan opens no file, so these can be empty and count as read.
        with installation.database.write() as connection:
            connection.execute(update(tables.places).values(status=Status.READY))
        for _ in range(_REPEATS):
            start = time.perf_counter()
            folders.request_every_scan(installation)
            rescanning.scan_due(installation)
            ours.append((middle := time.perf_counter()) - start)
            command = ["find", tree, "-type", "f", "-printf", "%p %s %T@\n"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            finds.append(time.perf_counter() - middle)
    yield Figure(f"Rescan of {_DIRECTORIES * _FILES_IN_EACH:,} files", median(ours), "s")
    yield Figure("find, with sizes and times", median(finds), "s")
    yield Figure("Rescan / find", median(ours) / median(finds), at_most=3)


def _tree(root: Path) -> Path:
    for number in range(_DIRECTORIES):
        directory = root / f"box-{number // 100}/roll-{number % 100:02}"
        if not (directory / "IMG_0000.jpg").exists():
            directory.mkdir(parents=True, exist_ok=True)
            for frame in reversed(range(_FILES_IN_EACH)):
                (directory / f"IMG_{frame:04}.jpg").touch()
    return root
