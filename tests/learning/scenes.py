"""A collection in which feedback has something to teach, small enough to train on in a moment."""

from functools import cache

import numpy as np

from lookalike.arrays import unit_length
from lookalike.evaluation.measures import lrml_map
from lookalike.evaluation.users import simulate_sessions
from lookalike.learning.untrained import untrained_metric

LABELS = np.arange(240) % 6


def _feature(seed, telling):
    """Categories differ in the first `telling` columns only."""
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(len(LABELS), 16))
    vectors[:, :telling] += 1.5 * rng.normal(size=(6, telling))[LABELS]
    return unit_length(vectors.astype(np.float32))


SHAPE, COLOUR, NOISE = _feature(0, 4), _feature(1, 6), _feature(2, 0)
FEATURES = {"shape": SHAPE}


@cache
def log(count, noise=0.078, seed=0):
    return simulate_sessions(SHAPE, LABELS, count, noise, np.random.default_rng(seed))


def gain(metric, features=FEATURES, rows=slice(None)):
    queries = np.arange(len(LABELS))[rows]
    before, after = (
        lrml_map(each.transform(features), LABELS, queries)
        for each in (untrained_metric(features), metric)
    )
    return after / before - 1
