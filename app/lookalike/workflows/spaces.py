"""The collection placed by a metric version, kept in step with the database."""

import threading
from dataclasses import dataclass, replace
from functools import lru_cache

from lookalike import store
from lookalike.arrays import Indices
from lookalike.errors import ConflictError, NotFoundError
from lookalike.index.exact import ExactIndex
from lookalike.index.live import LiveIndex
from lookalike.learning.metric import Metric
from lookalike.learning.untrained import is_embedding, untrained_metric
from lookalike.store.database import Database, Record
from lookalike.store.metrics import UNTRAINED
from lookalike.workflows import placing, serving
from lookalike.workflows.serving import Recipe
from lookalike.workflows.snapshots import Snapshots

_BEFORE_ANY_CHANGE = -1
_VALUES_TO_STANDARDISE_BY = 2**20


@dataclass(frozen=True)
class Space:
    version: int
    features: dict[str, int]
    metric: Metric
    index: LiveIndex
    change: int


class Spaces:
    """Every call reflects all that was committed before it, by any process."""

    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database = database
        self._snapshots = snapshots
        self._recipe = lru_cache(8)(self._find_recipe)
        # Room for the active version, words, and two versions under comparison.
        self._follower = lru_cache(4)(_Follower)
        self._active: _Follower | None = None
        self._metric = lru_cache(4)(placing.standardised_metric)
        self._lock = threading.Lock()

    def get(self, version: int | None = None, *, for_text: bool = False) -> Space:
        """The active version unless another is named.

        If a large collection has no snapshot for it, this builds one or waits for it.
        """
        change = store.state.current_change(self._database)
        recipe = self._recipe(change, version, for_text)
        with self._lock:
            if version is None and not for_text:
                follower = self._activate(recipe)
            else:
                follower = self._follower(self._database, self._snapshots, recipe)
        return follower.at(change)

    def at_hand(self) -> Space | None:
        """The active space, if it takes no work to bring it up to date."""
        if (follower := self._active) is None:
            return None
        return follower.at_hand(store.state.current_change(self._database))

    def is_costly(self, version: int) -> bool:
        """Whether `get` might have to build a snapshot that searches have no use for."""
        change = store.state.current_change(self._database)
        recipe = self._recipe(change, version, False)
        with self._database.read() as connection:
            is_large = serving.needs_snapshot(connection, recipe)
        return is_large and recipe != self._recipe(change, None, False)

    def around(self, version: int, ids: Indices) -> Space:
        """A space of only these pictures, which needs no snapshot."""
        change = store.state.current_change(self._database)
        recipe = self._recipe(change, version, False)
        metric = self._metric(self._database, recipe, _VALUES_TO_STANDARDISE_BY)
        index = LiveIndex(placing.place(self._database, recipe, metric, ids))
        return Space(version, recipe.features, metric, index, change)

    def _activate(self, recipe: Recipe) -> _Follower:
        if self._active and self._active.recipe != recipe:
            # Or the outgoing version's snapshot would stay in memory.
            self._follower.cache_clear()
        self._active = self._follower(self._database, self._snapshots, recipe)
        return self._active

    def _find_recipe(self, _change: int, version: int | None, for_text: bool) -> Recipe:
        with self._database.read() as connection:
            features = serving.serving_features(connection)
            if version is None:
                version = serving.active_version(connection, features)
            if (metric := store.metrics.get(connection, version)) is None:
                raise NotFoundError(f"There is no metric version {version}.")
            if for_text:
                if recipe := serving.text_recipe(features):
                    return recipe
                raise ConflictError(
                    "Searching by words needs the siglip2 feature. Turn it on in the admin page or "
                    "with LOOKALIKE_FEATURES, and wait until it has been filled in."
                )
            if not serving.can_serve(metric, features):
                raise ConflictError(f"Version {version} has no metric for the features now in use.")
            return serving.recipe_of(connection, version, features)


class _Follower:
    """Keeps one space current: its newest snapshot if any, and the pictures that changed since."""

    def __init__(self, database: Database, snapshots: Snapshots, recipe: Recipe) -> None:
        self.recipe = recipe
        self._database = database
        self._snapshots = snapshots
        self._lock = threading.Lock()
        self._snapshot: Record | None = None
        self._placed: Space | None = None
        self._served: Space | None = None

    def at_hand(self, change: int) -> Space | None:
        snapshot, served = self._snapshot, self._served
        is_sound = snapshot is None or self._snapshots.is_untouched(snapshot)
        return served if served and served.change == change and is_sound else None

    def at(self, change: int) -> Space:
        if space := self.at_hand(change):
            return space
        with self._lock:
            change = store.state.current_change(self._database)
            if space := self.at_hand(change):
                return space
            self._placed = self._caught_up(change)
            self._served = self._placed if self._snapshot else _standardised(self._placed)
            return self._served

    def _caught_up(self, change: int) -> Space:
        space = self._start(change)
        # The worker keeps the snapshots of searches fresh, so they get here only if none runs.
        if self._is_far_behind(space):
            self._snapshots.renew(self.recipe, self._snapshot)
            space = self._start(change)
        with self._database.read() as connection:
            changed = store.pictures.changed_since(connection, space.change)
        if len(changed):
            current = placing.place(self._database, self.recipe, space.metric, changed)
            space = replace(space, index=space.index.updated(changed, current))
        return replace(space, change=change)

    def _is_far_behind(self, space: Space) -> bool:
        with self._database.read() as connection:
            most = max(serving.EXACT_UP_TO, store.pictures.last_id(connection) // 8)
            return (
                space.change == _BEFORE_ANY_CHANGE
                or len(space.index.exact) > 2 * most
                or store.pictures.count_changed(connection, space.change, most + 1) > most
            ) and serving.needs_snapshot(connection, self.recipe)

    def _start(self, change: int) -> Space:
        """The space to bring up to date: the one in hand, unless another snapshot has come."""
        recipe, held, snapshot = self.recipe, self._snapshot, self._snapshots.find(self.recipe)
        is_same = (held and held.name) == (snapshot and snapshot.name)
        # A database that was restored has gone back in time.
        if not (self._placed and is_same and self._placed.change <= change):
            self._placed = self._served = None
            if snapshot:
                metric, saved = self._snapshots.open(recipe, snapshot)
                index, since = LiveIndex(snapshot=saved), snapshot.change
            else:
                metric = placing.stored_metric(self._database, recipe)
                index, since = LiveIndex(), _BEFORE_ANY_CHANGE
            self._placed = Space(recipe.version, recipe.features, metric, index, since)
        self._snapshot = snapshot
        return self._placed


def _standardised(space: Space) -> Space:
    """The untrained metric scales by the collection as it is now, whatever order it came in.

    A snapshot keeps the scale that it was built with, so this costs nothing at size.
    """
    raw = space.index.exact
    if space.version != UNTRAINED or not len(raw) or is_embedding(raw.vectors[:100]):
        return space
    features = dict.fromkeys(space.features, raw.vectors)
    metric = untrained_metric(features)
    index = LiveIndex(ExactIndex(raw.ids, metric.transform(features)))
    return replace(space, metric=metric, index=index)
