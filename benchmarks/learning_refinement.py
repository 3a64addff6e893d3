"""Precision of the next 20 unseen results after one round of marks on the first 20."""

from collections.abc import Callable
from functools import partial

import numpy as np
from learning_setup import load, parser, placed, retrain, simulate

from lookalike.arrays import Vectors
from lookalike.evaluation.measures import Labels
from lookalike.evaluation.users import MARKS_PER_SESSION, NORMAL_NOISE, simulate_sessions
from lookalike.index.refinement import refine

type Rule = Callable[[Vectors, Vectors, Vectors], Vectors]

SEARCHES = 500


def rocchio(query: Vectors, relevant: Vectors, irrelevant: Vectors) -> Vectors:
    """The textbook weights 1, 0.75 and 0.15, scaled to stay a point."""
    target, weight = query, 1.0
    for marked, pull in ((relevant, 0.75), (irrelevant, -0.15)):
        if len(marked):
            target, weight = target + pull * marked.mean(axis=0), weight + pull
    return target / weight


def next_page_precision(space: Vectors, labels: Labels, rule: Rule, seed: int) -> float:
    rng = np.random.default_rng([seed, 1])
    half_norms, hits = np.vecdot(space, space) / 2, []
    for marks in simulate_sessions(space, labels, SEARCHES, NORMAL_NOISE, rng):
        target = rule(space[marks.query], space[marks.relevant], space[marks.irrelevant])
        costs = half_norms - space @ target
        costs[[marks.query, *marks.relevant, *marks.irrelevant]] = np.inf
        hits.append(labels[np.argsort(costs)[:MARKS_PER_SESSION]] == labels[marks.query])
    return float(np.mean(hits))


def main() -> None:
    arguments = parser(__doc__, seeds=3).parse_args()
    collection = load(arguments)
    results: dict[str, list[float]] = {}
    for seed in range(arguments.seeds):
        learned = retrain(collection, simulate(collection, 150, seed))
        for when, metric in (("untrained", None), ("after 150 sessions", learned)):
            space = placed(collection, metric)
            rules: dict[str, Rule] = {
                "marks ignored": lambda query, *_: query,
                "Rocchio": rocchio,
                "refine": partial(refine, centre=space.mean(axis=0)),
            }
            for name, rule in rules.items():
                precision = next_page_precision(space, collection.labels, rule, seed)
                results.setdefault(f"{when}, {name}", []).append(precision)
    for name, precisions in results.items():
        gain = np.mean(precisions) / np.mean(results["untrained, Rocchio"]) - 1
        print(f"{name}: {np.mean(precisions):.1%} ({gain:+.0%} on untrained Rocchio)")


if __name__ == "__main__":
    main()
