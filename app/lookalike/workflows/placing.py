"""From stored vectors to points under a metric."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lookalike import store
from lookalike.arrays import Indices, Vectors
from lookalike.index.exact import EMPTY, ExactIndex
from lookalike.learning.metric import Features, Metric
from lookalike.learning.untrained import is_embedding, untrained_metric
from lookalike.store.database import Database
from lookalike.store.metrics import UNTRAINED
from lookalike.workflows.pool import CORES
from lookalike.workflows.serving import Recipe

type Batch = tuple[Indices, Vectors]

_BATCH = 4096


def stored_metric(database: Database, recipe: Recipe) -> Metric:
    """The untrained version stores nothing, so this leaves its vectors as they are."""
    if recipe.version == UNTRAINED:
        return Metric(tuple(recipe.features), ())
    with database.read() as connection:
        return Metric.from_bytes(store.metrics.arrays(connection, recipe.version))


def standardised_metric(database: Database, recipe: Recipe, most_values: int = 2**26) -> Metric:
    """As `stored_metric`, but scaled by a sample of the collection if it is untrained.

    The default sample holds all of a million `classic` vectors.
    """
    metric = stored_metric(database, recipe)
    if recipe.version != UNTRAINED:
        return metric
    with database.read() as connection:
        ids = store.vectors.complete_ids(connection, recipe.features)
    few = place(database, recipe, metric, ids[:100]).vectors
    if is_embedding(few):
        return metric
    sample = place(database, recipe, metric, drawn(ids, most_values // few.shape[1]))
    return untrained_metric(dict.fromkeys(recipe.features, sample.vectors))


def drawn(ids: Indices, most: int) -> Indices:
    """A random sample, ascending."""
    return np.sort(np.random.default_rng(0).choice(ids, min(most, len(ids)), replace=False))


def place(database: Database, recipe: Recipe, metric: Metric, ids: Indices) -> ExactIndex:
    """Those of the ascending ids that are present and have every feature."""
    if not (batches := list(placed_batches(database, recipe, metric, ids))):
        return EMPTY
    return ExactIndex(*map(np.concat, zip(*batches, strict=True)))


def placed_batches(
    database: Database, recipe: Recipe, metric: Metric, ids: Indices
) -> Iterator[Batch]:
    """As `place`, in bounded memory. Other threads apply the metric while this one reads."""

    def loaded() -> Iterator[tuple[Indices, Features]]:
        for start in range(0, len(ids), _BATCH):
            wanted = ids[start : start + _BATCH].tolist()
            with database.read() as connection:
                found, features = store.vectors.load(connection, recipe.features, wanted)
            if len(found):
                yield found, features

    def placed(batch: tuple[Indices, Features]) -> Batch:
        return batch[0], metric.transform(batch[1])

    with ThreadPoolExecutor(CORES) as threads:
        yield from threads.map(placed, loaded(), buffersize=CORES + 1)
