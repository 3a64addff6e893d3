"""The collection placed by a metric version, kept in step with the database."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched, islice

import numpy as np
from sqlalchemy import Connection

from lookalike import store
from lookalike.arrays import Indices
from lookalike.errors import ConflictError, NotFoundError
from lookalike.index.exact import ExactIndex
from lookalike.index.live import NO_IDS, LiveIndex
from lookalike.learning.metric import Metric
from lookalike.learning.untrained import is_embedding, untrained_metric
from lookalike.store.database import MAX_PARAMETERS, Database
from lookalike.store.filters import Filter
from lookalike.store.metrics import UNTRAINED
from lookalike.workflows.serving import active_version, can_serve, serving_features, text_feature

type Recipe = tuple[int, tuple[tuple[str, int], ...]]
"""A metric version, and the feature versions that it reads."""


@dataclass(frozen=True)
class Space:
    version: int
    features: dict[str, int]
    metric: Metric
    index: LiveIndex
    change: int


class Spaces:
    """Every call reflects all that was committed before it, by any process."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._recipe = lru_cache(8)(self._find_recipe)
        # Room for the active version, words, and two versions under comparison.
        self._follower = lru_cache(4)(_Follower)
        self._matching = lru_cache(16)(self._find_matching)
        self._lock = threading.Lock()

    def get(self, version: int | None = None, *, for_text: bool = False) -> Space:
        """The active version unless another is named."""
        with self._database.read() as connection:
            change = store.state.last_change(connection)
        recipe = self._recipe(change, version, for_text)
        with self._lock:
            follower = self._follower(self._database, recipe)
        return follower.at(change)

    def matching(self, space: Space, wanted: Filter) -> Indices | None:
        """The ids that pass a filter, or None if it is no restriction."""
        return None if wanted == store.filters.EVERYTHING else self._matching(space.change, wanted)

    def _find_matching(self, _change: int, wanted: Filter) -> Indices:
        with self._database.read() as connection:
            return store.filters.matching_ids(connection, wanted)

    def _find_recipe(self, _change: int, version: int | None, for_text: bool) -> Recipe:
        with self._database.read() as connection:
            serving = serving_features(connection)
            if version is None:
                version = active_version(connection, serving)
            metric = store.metrics.get(connection, version)
        if metric is None:
            raise NotFoundError(f"There is no metric version {version}.")
        if for_text:
            # A metric learned from pairs of pictures can only disturb where words land.
            if (name := text_feature(serving)) is None:
                raise ConflictError(
                    "Searching by words needs the siglip2 feature. Turn it on in the admin page or "
                    "with LOOKALIKE_FEATURES, and wait until it has been filled in."
                )
            return UNTRAINED, ((name, serving[name]),)
        if version == UNTRAINED:
            return UNTRAINED, tuple(islice(serving.items(), 1))
        if not can_serve(metric, serving):
            raise ConflictError(f"Version {version} has no metric for the features now in use.")
        return version, tuple(metric.feature_versions.items())


class _Follower:
    """Keeps one space current by taking in only the pictures that changed."""

    def __init__(self, database: Database, recipe: Recipe) -> None:
        self._database = database
        self._version, self._features = recipe[0], dict(recipe[1])
        self._lock = threading.Lock()
        self._placed: Space | None = None
        self._served: Space | None = None

    def at(self, change: int) -> Space:
        with self._lock:
            if self._served is None or self._served.change < change:
                with self._database.read() as connection:
                    self._placed = self._caught_up(connection, change)
                self._served = _standardised(self._placed)
            return self._served

    def _caught_up(self, connection: Connection, change: int) -> Space:
        if self._placed:
            metric, index = self._placed.metric, self._placed.index
            changed = store.pictures.changed_since(connection, self._placed.change)
        else:
            metric, index = self._stored_metric(connection), LiveIndex()
            changed = store.pictures.present_ids(connection)
        if changed:
            current = self._place(connection, metric, sorted(changed))
            index = index.updated(np.array(changed, np.int64), current)
        return Space(self._version, self._features, metric, index, change)

    def _stored_metric(self, connection: Connection) -> Metric:
        if self._version == UNTRAINED:
            return Metric(tuple(self._features), ())
        return Metric.from_bytes(store.metrics.arrays(connection, self._version))

    def _place(self, connection: Connection, metric: Metric, wanted: Sequence[int]) -> ExactIndex:
        all_ids, all_points = [], []
        for batch in batched(wanted, MAX_PARAMETERS, strict=False):
            ids, features = store.vectors.load(connection, self._features, batch)
            if len(ids):
                all_ids.append(ids)
                all_points.append(metric.transform(features))
        if not all_ids:
            return ExactIndex(NO_IDS, np.empty((0, 0), np.float32))
        return ExactIndex(np.concatenate(all_ids), np.vstack(all_points))


def _standardised(space: Space) -> Space:
    """The untrained metric scales by the collection as it is now, whatever order it came in."""
    sample = space.index.snapshot.vectors[:100]
    if space.version != UNTRAINED or not len(space.index) or is_embedding(sample):
        return space
    raw = space.index.merged()
    features = dict.fromkeys(space.features, raw.vectors)
    metric = untrained_metric(features)
    index = LiveIndex(ExactIndex(raw.ids, metric.transform(features)))
    return Space(space.version, space.features, metric, index, space.change)
