"""Processor seconds to train and to place pictures. Set OMP_NUM_THREADS=1 to compare fairly.

metric-learn 0.7 needs an older scikit-learn, so it runs in an environment of its own:
  python3.14 -m venv ITML && ITML/bin/pip install metric-learn "scikit-learn<1.8"
"""

import subprocess
import tempfile
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from time import process_time

import numpy as np
from learning_setup import load, parser, retrain, simulate

from lookalike.evaluation.collection import Collection
from lookalike.learning import Auto, Session
from lookalike.learning.base import select

LARGE = 30_000


def training_seconds(collection: Collection, log: list[Session], learner: str | None) -> float:
    start = process_time()
    retrain(collection, log, learner=learner)
    return process_time() - start


def itml_seconds(python: Path, collection: Collection, log: list[Session]) -> float:
    similar = [pair for s in log for pair in combinations([s.query, *s.relevant], 2)]
    dissimilar = [pair for s in log for pair in product([s.query, *s.relevant], s.irrelevant)]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            file := Path(folder, "pairs.npz"),
            vectors=collection.untrained_space().astype(np.float64),
            pairs=similar + dissimilar,
            signs=np.repeat([1, -1], [len(similar), len(dissimilar)]),
        )
        script = Path(__file__).parent / "peers" / "itml.py"
        return float(subprocess.check_output([python, "-W", "ignore", script, file]))


def seconds_to_place_a_million(collection: Collection) -> float:
    """From the rate on a large collection, which is made of repeats of this one."""
    rows = np.arange(LARGE) % len(collection)
    large = replace(collection, features=select(collection.features, rows))
    metric = Auto().fit(large.features, simulate(collection, 150, seed=0)).metric_
    start = process_time()
    metric.transform(large.features)
    return (process_time() - start) * 1_000_000 / LARGE


def main() -> None:
    options = parser(__doc__, seeds=1)
    options.add_argument("--itml", type=Path, help="the Python of metric-learn's environment")
    arguments = options.parse_args()
    collection = load(arguments)
    for seed in range(arguments.seeds):
        for count in (150, 1000, 10_000, 100_000):
            log = simulate(collection, count, seed)
            lrml, auto = (training_seconds(collection, log, name) for name in ("lrml", None))
            print(f"{count:,} sessions: lrml {lrml:.2f} s, auto {auto:.2f} s", flush=True)
            if count == 150 and arguments.itml:
                itml = itml_seconds(arguments.itml, collection, log)
                print(f"  ITML {itml:.1f} s: lrml {lrml / itml:.3f} of it, auto {auto / itml:.3f}")
    print(f"Placing 1,000,000 pictures: {seconds_to_place_a_million(collection):.0f} s")


if __name__ == "__main__":
    main()
