"""Training runs, and the metric versions that they leave."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from lookalike.store.database import Record
from lookalike.store.tables import metrics

# Stores no arrays: it is derived from the collection and its strongest feature as they are now.
UNTRAINED = 1


class Status(StrEnum):
    QUEUED = "queued"
    TRAINING = "training"
    TRAINED = "trained"
    REJECTED = "rejected"
    FAILED = "failed"


UNFINISHED = (Status.QUEUED, Status.TRAINING)
_WITHOUT_ARRAYS = select(*(column for column in metrics.c if column is not metrics.c.data))


def queue(connection: Connection, learner: str, *, named: bool) -> int:
    version: int = connection.execute(select(func.max(metrics.c.version) + 1)).scalar_one()
    values = {"version": version, "learner": learner, "named": named, "status": Status.QUEUED}
    connection.execute(insert(metrics), values)
    return version


def get(connection: Connection, version: int) -> Record | None:
    return connection.execute(_WITHOUT_ARRAYS.where(metrics.c.version == version)).first()


def every(connection: Connection) -> Sequence[Record]:
    return connection.execute(_WITHOUT_ARRAYS.order_by(metrics.c.version.desc())).all()


def unfinished(connection: Connection) -> Sequence[Record]:
    query = _WITHOUT_ARRAYS.where(metrics.c.status.in_(UNFINISHED))
    return connection.execute(query.order_by(metrics.c.version)).all()


def arrays(connection: Connection, version: int) -> bytes:
    query = select(metrics.c.data).where(metrics.c.version == version)
    data: bytes = connection.execute(query).scalar_one()
    return data


def last_session_trained_on(connection: Connection) -> int:
    return connection.scalar(select(func.max(metrics.c.last_session))) or 0


def set_values(connection: Connection, version: int, **values: Any) -> None:
    connection.execute(update(metrics).where(metrics.c.version == version).values(**values))
