"""Which features and which metric version searches use now."""

from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection

from lookalike import store
from lookalike.features import FEATURES
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED

# Up to here, measuring every distance takes less than a millisecond.
EXACT_UP_TO = 8000


@dataclass(frozen=True)
class Recipe:
    """All that decides where a picture lies: a metric version, and the vectors that it reads."""

    version: int
    feature_versions: tuple[tuple[str, int], ...]

    @property
    def features(self) -> dict[str, int]:
        return dict(self.feature_versions)


def serving_features(connection: Connection) -> dict[str, int]:
    """Names with their versions, strongest first."""
    versions = {row.name: row.serving_version for row in store.features.every(connection)}
    names = sorted(FEATURES, key=lambda name: -FEATURES[name].strength)
    return {name: versions[name] for name in names if versions.get(name) is not None}


def text_feature(serving: dict[str, int]) -> str | None:
    return next((name for name in serving if FEATURES[name].load_text), None)


def can_serve(metric: Record, serving: dict[str, int]) -> bool:
    if metric.version == UNTRAINED:
        return True
    return bool(metric.feature_versions and metric.feature_versions.items() <= serving.items())


def active_version(connection: Connection, serving: dict[str, int]) -> int:
    state = store.state.get(connection)
    return _servable(connection, state.outgoing_metric or state.chosen_metric, serving)


def incoming_version(connection: Connection, serving: dict[str, int]) -> int | None:
    """The version that was chosen, while it waits for its index."""
    state = store.state.get(connection)
    return _servable(connection, state.chosen_metric, serving) if state.outgoing_metric else None


def choose(connection: Connection, version: int) -> None:
    """On a large collection, searches keep their version until the worker has built its index."""
    active = active_version(connection, serving_features(connection))
    waits = version != active and has_many_pictures(connection)
    outgoing = active if waits else None
    store.state.set_values(connection, chosen_metric=version, outgoing_metric=outgoing)
    store.state.next_change(connection)


def recipe_of(connection: Connection, version: int, serving: dict[str, int]) -> Recipe:
    """The version must be one that can serve."""
    if version == UNTRAINED:
        return Recipe(UNTRAINED, tuple(islice(serving.items(), 1)))
    metric = store.metrics.get(connection, version)
    assert metric is not None
    return Recipe(version, tuple(metric.feature_versions.items()))


def text_recipe(serving: dict[str, int]) -> Recipe | None:
    # A metric learned from pairs of pictures can only disturb where words land.
    name = text_feature(serving)
    return Recipe(UNTRAINED, ((name, serving[name]),)) if name else None


def needed_recipes(connection: Connection) -> list[Recipe]:
    """Those that searches use or are about to, the most urgent first."""
    serving = serving_features(connection)
    versions = incoming_version(connection, serving), active_version(connection, serving)
    recipes = [recipe_of(connection, version, serving) for version in versions if version]
    return list(dict.fromkeys(filter(None, [*recipes, text_recipe(serving)])))


def has_many_pictures(connection: Connection) -> bool:
    return store.pictures.more_than(connection, EXACT_UP_TO)


def needs_snapshot(connection: Connection, recipe: Recipe) -> bool:
    """Pictures that still wait for a feature do not count."""
    return has_many_pictures(connection) and store.vectors.more_than(
        connection, recipe.features, EXACT_UP_TO
    )


def _servable(connection: Connection, version: int, serving: dict[str, int]) -> int:
    """The version, or the untrained one while a feature that it needs is out of service."""
    metric = store.metrics.get(connection, version)
    return version if metric and can_serve(metric, serving) else UNTRAINED
