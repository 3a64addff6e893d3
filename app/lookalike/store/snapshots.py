"""The record of each saved index. A file that no row names is never used."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from lookalike.store.database import Record
from lookalike.store.tables import snapshots


def every(connection: Connection) -> Sequence[Record]:
    """Newest first."""
    return connection.execute(select(snapshots).order_by(snapshots.c.change.desc())).all()


def any_reads(connection: Connection, feature: str, version: int) -> bool:
    return any(row.feature_versions.get(feature) == version for row in every(connection))


def add(connection: Connection, **values: Any) -> None:
    connection.execute(insert(snapshots), values)


def set_values(connection: Connection, name: str, **values: Any) -> None:
    connection.execute(update(snapshots).where(snapshots.c.name == name).values(**values))


def remove(connection: Connection, names: Collection[str]) -> bool:
    """Says if there was any to remove."""
    return connection.execute(delete(snapshots).where(snapshots.c.name.in_(names))).rowcount > 0
