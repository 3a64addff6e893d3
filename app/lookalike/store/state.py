"""The one row that describes the installation as a whole."""

from typing import Any

from sqlalchemy import Connection, select, update

from lookalike.store.database import Database, Record
from lookalike.store.tables import state

_CHANGE = select(state.c.change)


def get(connection: Connection) -> Record:
    return connection.execute(select(state)).one()


def set_values(connection: Connection, **values: Any) -> None:
    connection.execute(update(state).values(**values))


def last_change(connection: Connection) -> int:
    change: int = connection.execute(_CHANGE).scalar_one()
    return change


def current_change(database: Database) -> int:
    """As `last_change`, but quicker than opening a connection for it."""
    return int(database.look_up(_CHANGE)[0][0])


def next_change(connection: Connection) -> int:
    """Tell serving processes that search results may differ after this commit."""
    advance = update(state).values(change=state.c.change + 1).returning(state.c.change)
    change: int = connection.execute(advance).scalar_one()
    return change
