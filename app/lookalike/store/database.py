"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Row, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError

from lookalike.errors import InvalidInputError, UnavailableError

type Record = Row[*tuple[Any, ...]]

# A statement may carry 32,766 parameters on SQLite.
MAX_PARAMETERS = 10_000
_WRITER_LOCK = 0x4C6F6F6B


class Database:
    """Many readers and one writer at a time, on either database.

    A writer may therefore check and then act, and commits happen in the order of their change
    numbers. A reader sees each statement by itself, with whatever was committed before it.
    """

    def __init__(self, url: str | URL) -> None:
        try:
            url = make_url(url)
        except ArgumentError as error:
            raise InvalidInputError(f"LOOKALIKE_DATABASE_URL: {error}") from None
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            options = {"isolation_level": None, "timeout": 120}
            self.engine = create_engine(url, connect_args=options, pool_size=16, max_overflow=-1)
            event.listen(self.engine, "connect", _prepare_sqlite)
            self._begin = "BEGIN IMMEDIATE"
        elif url.get_backend_name() == "postgresql":
            try:
                self.engine = create_engine(
                    url, connect_args={"connect_timeout": 5}, pool_size=10, pool_pre_ping=True
                )
            except ImportError as error:
                raise UnavailableError("PostgreSQL needs the `postgres` extra.") from error
            self._begin = f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        else:
            raise InvalidInputError("LOOKALIKE_DATABASE_URL must name SQLite or PostgreSQL.")
        # Threads queue here, because SQLite makes its own waiters poll.
        self._writer = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except OperationalError as error:
            raise UnavailableError(f"The database is not available: {error.orig}") from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is durable once the block ends."""
        with self._writer, self.read() as connection, connection.begin():
            connection.exec_driver_sql(self._begin)
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)
