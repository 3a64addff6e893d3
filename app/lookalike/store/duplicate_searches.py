"""Searches for duplicates. Each goes on from the last, through pictures in order of change."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, insert, literal, select, tuple_, update

from lookalike.store.database import Record
from lookalike.store.pictures import IS_STILL_PRESENT
from lookalike.store.tables import duplicate_searches as searches
from lookalike.store.tables import pictures

type Position = tuple[int, int]
"""The change number and id of the last picture that was checked."""


def latest(connection: Connection) -> Record | None:
    return connection.execute(select(searches).order_by(searches.c.id.desc()).limit(1)).first()


def position(search: Record | None, feature: str) -> Position:
    """Another feature may name other candidates, so it starts again."""
    if search is None or search.feature != feature:
        return 0, 0
    return search.last_change, search.last_picture


def add(connection: Connection, **values: Any) -> None:
    connection.execute(insert(searches).values(**values))


def set_values(connection: Connection, search_id: int, **values: Any) -> None:
    connection.execute(update(searches).where(searches.c.id == search_id).values(**values))


def unchecked(connection: Connection, after: Position, limit: int) -> Sequence[Record]:
    query = select(pictures).where(_beyond(after)).order_by(pictures.c.change, pictures.c.id)
    return connection.execute(query.limit(limit)).all()


def count_unchecked(connection: Connection, after: Position) -> int:
    return connection.execute(select(func.count()).where(_beyond(after))).scalar_one()


def _beyond(after: Position) -> ColumnElement[bool]:
    is_later = tuple_(pictures.c.change, pictures.c.id) > tuple_(*map(literal, after))
    return is_later & IS_STILL_PRESENT
