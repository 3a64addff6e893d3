"""Which features and which metric version searches use now."""

from sqlalchemy import Connection

from lookalike import store
from lookalike.features import FEATURES
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED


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
    """The chosen version, or the untrained one while a feature that it needs is out of service."""
    chosen = store.metrics.get(connection, store.state.get(connection).chosen_metric)
    return int(chosen.version) if chosen and can_serve(chosen, serving) else UNTRAINED


def choose(connection: Connection, version: int) -> None:
    store.state.set_values(connection, chosen_metric=version)
    store.state.next_change(connection)
