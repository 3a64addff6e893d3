"""Running the training that is queued, and queueing it when enough feedback has come in."""

import logging
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import LookalikeError
from lookalike.features import FEATURES
from lookalike.learning.metric import Metric
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED, Status
from lookalike.workflows import memory
from lookalike.workflows.installation import Installation
from lookalike.workflows.log import training_set
from lookalike.workflows.serving import active_version, choose, serving_features
from lookalike.workflows.versions import queue_run
lazy from lookalike.learning.training import train

log = logging.getLogger(__name__)

# A run that was cut short is resumed, but not for ever: it may be what kills the worker.
_MAX_ATTEMPTS = 3
# Beyond it a few more sessions change little, while each version still takes megabytes.
_LARGE_LOG = 1000


def queue_if_due(installation: Installation) -> bool:
    threshold = installation.settings.retrain_after
    with installation.database.read() as connection:
        if not threshold or store.metrics.unfinished(connection):
            return False
        last = store.metrics.last_session_trained_on(connection)
        spacing = max(1, last / _LARGE_LOG)
        if store.sessions.count(connection, after=last) < threshold * spacing:
            return False
    with installation.database.write() as connection:
        queue_run(connection, None)
    return True


def is_owed(installation: Installation) -> bool:
    with installation.database.read() as connection:
        return bool(store.metrics.unfinished(connection))


def run_next(installation: Installation) -> bool:
    """Only the leading worker may call this: it takes a run that reads `training` for abandoned."""
    if not is_owed(installation):
        return False
    with installation.database.write() as connection:
        run = store.metrics.unfinished(connection)[0]
        if run.attempts >= _MAX_ATTEMPTS:
            reason = f"The worker stopped {run.attempts} times during this run."
            _finish(connection, run, status=Status.FAILED, reason=reason)
            return True
        last_session = store.sessions.last_number(connection)
        store.metrics.set_values(
            connection,
            run.version,
            status=Status.TRAINING,
            attempts=run.attempts + 1,
            last_session=last_session,
            sessions=store.sessions.count_trusted(connection, last_session),
        )
        serving = serving_features(connection)
    try:
        values = _train(installation, run, serving)
    except Exception as error:
        if not isinstance(error, LookalikeError):
            log.exception("Training version %d failed.", run.version)
        values = {"status": Status.FAILED, "reason": str(error) or type(error).__name__}
    with installation.database.write() as connection:
        if serving_features(connection) != serving:
            store.metrics.set_values(connection, run.version, status=Status.QUEUED, attempts=0)
        else:
            _finish(connection, run, **values)
    memory.give_back()
    return True


def _train(installation: Installation, run: Record, serving: dict[str, int]) -> dict[str, Any]:
    data = training_set(installation, serving)
    outcome = train(
        run.learner if run.named else None,
        data.features,
        data.sessions,
        incumbent=_incumbent(installation, serving),
        parts={name: FEATURES[name].parts for name in serving if FEATURES[name].parts},
    )
    return {
        "status": Status.TRAINED if outcome.accepted else Status.REJECTED,
        "reason": outcome.reason,
        "quality": outcome.quality,
        "untrained_quality": outcome.untrained_quality,
        "feature_weights": outcome.feature_weights,
        "feature_versions": outcome.metric and {n: serving[n] for n in outcome.metric.features},
        "data": outcome.metric and outcome.metric.to_bytes(),
    }


def _incumbent(installation: Installation, serving: dict[str, int]) -> Metric | None:
    with installation.database.read() as connection:
        version = active_version(connection, serving)
        if version == UNTRAINED or _is_tainted(connection, version):
            return None
        return Metric.from_bytes(store.metrics.arrays(connection, version))


def _is_tainted(connection: Connection, version: int) -> bool:
    """Whether it learned from sessions that an admin has excluded since."""
    run = store.metrics.get(connection, version)
    if run is None or not run.sessions:
        return False
    return bool(store.sessions.count_trusted(connection, run.last_session) < run.sessions)


def _finish(connection: Connection, run: Record, **values: Any) -> None:
    live = active_version(connection, serving_features(connection))
    if values["status"] == Status.REJECTED and _is_tainted(connection, live):
        choose(connection, UNTRAINED)
        values["reason"] += (
            f" Version {live} rests on excluded marks, so search is untrained again."
        )
    store.metrics.set_values(connection, run.version, finished_at=datetime.now(UTC), **values)
    if values["status"] == Status.TRAINED:
        choose(connection, run.version)
    log.info("Version %d (%s) %s: %s", run.version, run.learner, values["status"], values["reason"])
