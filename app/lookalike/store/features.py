"""Which features are on, and how far each has been filled in."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, insert, select, update

from lookalike.store.database import Record
from lookalike.store.tables import features


def every(connection: Connection) -> Sequence[Record]:
    return connection.execute(select(features).order_by(features.c.name)).all()


def get(connection: Connection, name: str) -> Record:
    return connection.execute(select(features).where(features.c.name == name)).one()


def add(connection: Connection, **values: Any) -> None:
    connection.execute(insert(features).values(**values))


def set_values(connection: Connection, name: str, **values: Any) -> None:
    connection.execute(update(features).where(features.c.name == name).values(**values))
