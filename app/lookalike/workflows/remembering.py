"""Sparing a large collection the queries that read all of it."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, cast

from sqlalchemy import Connection

from lookalike import store
from lookalike.store.database import Database


class Remembered:
    """Runs a query once for each change. Its answer is shared, and must not be altered."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._answer = lru_cache(32)(self._ask)

    def __call__[*A, R](self, query: Callable[[Connection, *A], R], *arguments: *A) -> R:
        change = store.state.current_change(self._database)
        return cast(R, self._answer(change, query, *cast(tuple[Hashable, ...], arguments)))

    def _ask(self, _change: int, query: Callable[..., Any], *arguments: Hashable) -> Any:
        with self._database.read() as connection:
            return query(connection, *arguments)
