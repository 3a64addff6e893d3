"""Turning features on and off, and what follows when the set in service changes."""

import logging
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import ConflictError, NotFoundError
from lookalike.features import FEATURES
from lookalike.settings import ALWAYS_ON
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED
from lookalike.workflows.installation import Installation
from lookalike.workflows.serving import choose, serving_features
from lookalike.workflows.versions import queue_run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FeatureState:
    name: str
    summary: str
    enabled: bool
    required: bool
    main: bool
    text: bool
    state: Literal["off", "filling", "ready", "unavailable"]
    reason: str | None
    done: int
    total: int
    download: float | None


def apply_setting(installation: Installation, *, default_too: bool = True) -> None:
    """Follow LOOKALIKE_FEATURES if it changed. Until it does, an admin's choices stand.

    Without `default_too`, leaving the variable unset changes only a new installation.
    """
    is_meant = default_too or "features" in installation.settings.model_fields_set
    names = installation.settings.features
    setting = ",".join(sorted(names))
    with installation.database.write() as connection:
        applied = store.state.get(connection).features_setting
        if applied is None or (is_meant and applied != setting):
            store.state.set_values(connection, features_setting=setting)
            _switch(installation, connection, {name: name in names for name in FEATURES})
        # Whatever kept a model away may have been put right since the last start.
        for name in FEATURES:
            store.features.set_values(connection, name, error=None, download=None)


def set_enabled(installation: Installation, name: str, *, enabled: bool) -> None:
    if name not in FEATURES:
        raise NotFoundError(f"There is no feature {name!r}.")
    if name == ALWAYS_ON and not enabled:
        raise ConflictError(f"{ALWAYS_ON} is always on.")
    with installation.database.write() as connection:
        _switch(installation, connection, {name: enabled})
        store.features.set_values(connection, name, error=None, download=None)


def every(installation: Installation) -> list[FeatureState]:
    with installation.database.read() as connection:
        total = store.pictures.count(connection)
        rows = {row.name: row for row in store.features.every(connection)}
        return [_described(connection, rows[name], total) for name in FEATURES]


def take_out_of_service(installation: Installation, name: str, reason: str) -> None:
    """Its vectors are kept, and searches go on with the other features."""
    with installation.database.write() as connection:
        if store.features.get(connection, name).error != reason:
            log.warning("Going on without %s. %s", name, reason)
        store.features.set_values(
            connection, name, serving_version=None, error=reason, download=None
        )
        store.state.next_change(connection)


def put_in_service(installation: Installation, connection: Connection, feature: Record) -> None:
    version = feature.filling_version
    store.features.set_values(connection, feature.name, serving_version=version)
    store.vectors.drop_other_versions(connection, feature.name, version)
    _follow_with_metric(installation, connection)
    log.info("Searches can now use %s.", feature.name)


def _switch(installation: Installation, connection: Connection, wanted: dict[str, bool]) -> None:
    before = serving_features(connection)
    for name, enabled in wanted.items():
        # Vectors stay, so turning a feature back on costs only the pictures added since.
        off = {} if enabled else {"serving_version": None, "error": None}
        store.features.set_values(connection, name, enabled=enabled, **off)
    if serving_features(connection) != before:
        _follow_with_metric(installation, connection)


def _follow_with_metric(installation: Installation, connection: Connection) -> None:
    store.state.next_change(connection)
    serving = serving_features(connection)
    chosen = store.metrics.get(connection, store.state.get(connection).chosen_metric)
    if chosen is None or chosen.version == UNTRAINED:
        if 0 < installation.settings.retrain_after <= store.sessions.count(connection):
            queue_run(connection, None)
    elif chosen.feature_versions != serving:
        # A stronger feature, untrained, beats all that feedback can teach a weaker one.
        if next(iter(serving)) not in chosen.feature_versions:
            choose(connection, UNTRAINED)
        queue_run(connection, chosen.learner if chosen.named else None)


def _described(connection: Connection, row: Record, total: int) -> FeatureState:
    lacking = store.vectors.count_lacking(connection, row) if row.enabled else total
    state: Literal["off", "filling", "ready", "unavailable"] = "ready"
    if not row.enabled:
        state = "off"
    elif row.error:
        state = "unavailable"
    elif lacking or (total and row.serving_version != row.filling_version):
        state = "filling"
    feature = FEATURES[row.name]
    return FeatureState(
        name=row.name,
        summary=feature.summary,
        enabled=row.enabled,
        required=row.name == ALWAYS_ON,
        main=feature.strength > 0,
        text=feature.load_text is not None,
        state=state,
        reason=row.error,
        done=total - lacking,
        total=total,
        download=row.download,
    )
