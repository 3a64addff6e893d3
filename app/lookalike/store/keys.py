"""Access keys, of which only digests are stored."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from lookalike.store.database import Database, Record
from lookalike.store.tables import keys, sessions

_BY_DIGEST = select(*keys.c["id", "name", "role"]).where(keys.c.digest == bindparam("digest", ""))


def add(connection: Connection, **values: Any) -> int:
    key_id: int = connection.execute(insert(keys).returning(keys.c.id), values).scalar_one()
    return key_id


def by_digest(connection: Connection, digest: str) -> Record | None:
    return connection.execute(_BY_DIGEST, {"digest": digest}).first()


def look_up(database: Database, digest: str) -> Sequence[Any] | None:
    """Id, name and role, as `by_digest` but quicker than opening a connection for it."""
    return next(iter(database.look_up(_BY_DIGEST, digest=digest)), None)


def get(connection: Connection, key_id: int) -> Record | None:
    return connection.execute(select(keys).where(keys.c.id == key_id)).first()


def built_in(connection: Connection) -> Record | None:
    return connection.execute(select(keys).where(keys.c.built_in)).first()


def every(connection: Connection) -> Sequence[Record]:
    logged = select(func.count()).where(sessions.c.key_id == keys.c.id).scalar_subquery()
    query = select(keys, logged.label("sessions"), keys.c.digest.is_(None).label("revoked"))
    return connection.execute(query.order_by(keys.c.id)).all()


def set_values(connection: Connection, key_id: int, **values: Any) -> None:
    connection.execute(update(keys).where(keys.c.id == key_id).values(**values))
