"""Asking for training runs, listing metric versions, and choosing among them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import ConflictError, InvalidInputError, NotFoundError
from lookalike.learning.registry import DEFAULT_LEARNER, find_learner
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED, Status
from lookalike.workflows.installation import Installation
from lookalike.workflows.serving import (
    active_version,
    can_serve,
    choose,
    incoming_version,
    serving_features,
)

type VersionStatus = Literal["queued", "training", "active", "inactive", "rejected", "failed"]


@dataclass(frozen=True)
class Version:
    version: int
    learner: str
    status: VersionStatus
    reason: str | None
    usable: bool
    """Whether it can be previewed and activated with the features now in service."""
    features: list[str]
    sessions: int | None
    quality: float | None
    untrained_quality: float | None
    feature_weights: dict[str, float]
    created_at: datetime
    finished_at: datetime | None

    @property
    def is_finished(self) -> bool:
        return self.status not in store.metrics.UNFINISHED


def request_run(installation: Installation, learner: str | None) -> Version:
    if learner is not None and find_learner(learner).evaluate_only:
        raise InvalidInputError(f"{learner} cannot place new pictures; it is for `evaluate` only.")
    with installation.database.write() as connection:
        return _get(connection, queue_run(connection, learner))


def queue_run(connection: Connection, learner: str | None) -> int:
    """A like run that has not started yet will see the same feedback, so it serves for both."""
    name, named = learner or DEFAULT_LEARNER, learner is not None
    for run in store.metrics.unfinished(connection):
        if (run.status, run.learner, run.named) == (Status.QUEUED, name, named):
            return int(run.version)
    return store.metrics.queue(connection, name, named=named)


def get(installation: Installation, version: int) -> Version:
    with installation.database.read() as connection:
        return _get(connection, version)


def every(installation: Installation) -> list[Version]:
    with installation.database.read() as connection:
        return _described(connection, *store.metrics.every(connection))


def activate(installation: Installation, version: int) -> Version:
    with installation.database.write() as connection:
        if not _get(connection, version).usable:
            raise ConflictError(f"Version {version} has no metric for the features now in use.")
        choose(connection, version)
        return _get(connection, version)


def _get(connection: Connection, version: int) -> Version:
    if (row := store.metrics.get(connection, version)) is None:
        raise NotFoundError(f"There is no metric version {version}.")
    return _described(connection, row)[0]


def _described(connection: Connection, *rows: Record) -> list[Version]:
    serving = serving_features(connection)
    # In this order, so that a version that goes live between the two never reads `inactive`.
    incoming = incoming_version(connection, serving)
    active = active_version(connection, serving)
    described = []
    for row in rows:
        status: VersionStatus = "inactive" if row.status == Status.TRAINED else row.status
        reason = row.reason
        if row.version == incoming:
            status, reason = "training", "Its index is being built."
        features = (
            list(serving)[:1] if row.version == UNTRAINED else list(row.feature_versions or {})
        )
        # A run may go live between the reads, and its row then says less than it soon will.
        is_active = row.version == active and row.status not in store.metrics.UNFINISHED
        described.append(
            Version(
                version=row.version,
                learner=row.learner,
                status="active" if is_active else status,
                reason=reason,
                usable=can_serve(row, serving),
                features=features,
                sessions=row.sessions,
                quality=row.quality,
                untrained_quality=row.untrained_quality,
                feature_weights=row.feature_weights or {},
                created_at=row.created_at,
                finished_at=row.finished_at,
            )
        )
    return described
