"""Logs that could make search worse. Exits non-zero if one does.

Live MAP may not fall 1% below untrained MAP, and a further feature may not cost over a point.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from learning_setup import load, map_of, parser, placed, retrain, simulate

from lookalike.evaluation.collection import Collection
from lookalike.evaluation.users import NORMAL_NOISE, simulate_sessions

type Case = tuple[str, float, float]
"""A name, the MAP that must be kept, and the MAP that is live."""


def small_and_random_logs(collection: Collection, seed: int) -> Iterator[Case]:
    start = map_of(collection, None)
    for count in (0, 3, 10, 30):
        for learner in (None, "lrml"):
            metric = retrain(collection, simulate(collection, count, seed), learner=learner)
            yield f"{count} sessions, {learner or 'default'}", start, map_of(collection, metric)
    metric = retrain(collection, simulate(collection, 150, seed, noise=0.5))
    yield "150 sessions of random marks", start, map_of(collection, metric)


def floods(collection: Collection, seed: int) -> Iterator[Case]:
    honest = [replace(s, contributor=n % 5) for n, s in enumerate(simulate(collection, 150, seed))]
    live = retrain(collection, honest)
    start = map_of(collection, None)
    yield "150 sessions of five contributors", start, map_of(collection, live)
    for name, noise in (("random", 0.5), ("opposite", 1)):
        log = honest + simulate(collection, 1500, seed + 1000, noise)
        for when, incumbent in (("before", None), ("after", live)):
            metric = retrain(collection, log, incumbent)
            yield f"{name} flood {when} training on those", start, map_of(collection, metric)


def closed_loop(collection: Collection, seed: int) -> Iterator[Case]:
    rng, start = np.random.default_rng(seed), map_of(collection, None)
    live, log = None, []
    for turn in range(1, 11):
        log += simulate_sessions(placed(collection, live), collection.labels, 50, NORMAL_NOISE, rng)
        live = retrain(collection, log, live)
        yield f"round {turn} of 50 sessions under the live metric", start, map_of(collection, live)


def feature_costs(collection: Collection, seed: int) -> Iterator[tuple[str, float]]:
    """The points of MAP that all features together have over each alone, on the same log."""
    sessions = simulate(collection, 150, seed)
    together = map_of(collection, retrain(collection, sessions))
    for name, vectors in collection.features.items():
        alone = replace(collection, features={name: vectors})
        yield name, 100 * (together - map_of(alone, retrain(alone, sessions)))


def main() -> None:
    arguments = parser(__doc__, seeds=1).parse_args()
    collection, failed = load(arguments), False
    for seed in range(arguments.seeds):
        for cases in (small_and_random_logs, floods, closed_loop):
            for name, start, live in cases(collection, seed):
                print(f"{name}: MAP {start:.1%} to {live:.1%}", flush=True)
                failed |= live < 0.99 * start
        if len(collection.features) > 1:
            for name, points in feature_costs(collection, seed):
                print(f"all features against {name} alone: {points:+.1f} points", flush=True)
                failed |= points < -1
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
