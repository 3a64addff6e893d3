"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Row, Select, create_engine, event, make_url
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from lookalike.errors import InvalidInputError, MissingExtraError, UnavailableError

type Record = Row[*tuple[Any, ...]]
type Query = Select[*tuple[Any, ...]]

# A statement may carry 32,766 parameters on SQLite.
MAX_PARAMETERS = 10_000
_WRITER_LOCK = 0x4C6F6F6B


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


class Database:
    """Many readers and one writer at a time, on either database.

    A writer may therefore check and then act, and commits happen in the order of their change
    numbers. A reader sees each statement by itself, with whatever was committed before it.
    """

    def __init__(self, url: str | URL) -> None:
        try:
            url = make_url(url)
        except (ArgumentError, ValueError) as error:
            raise InvalidInputError(f"The database URL is malformed: {error}.") from None
        self.is_sqlite = url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            options = {"isolation_level": None, "timeout": 120}
            self.engine = create_engine(
                url, connect_args=options, pool_size=16, max_overflow=-1, pool_use_lifo=True
            )
            event.listen(self.engine, "connect", _prepare_sqlite)
            self._begin = "BEGIN IMMEDIATE"
        elif url.get_backend_name() == "postgresql":
            try:
                self.engine = create_engine(
                    url, connect_args={"connect_timeout": 5}, pool_size=10, pool_pre_ping=True
                )
            except ImportError as error:
                raise MissingExtraError("PostgreSQL", "postgres") from error
            self._begin = f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        else:
            raise InvalidInputError("The database URL must name SQLite or PostgreSQL.")
        # Threads queue here, because SQLite makes its own waiters poll.
        self._writer = threading.Lock()
        self._readers: list[sqlite3.Connection] = []

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DatabaseError as error:
            # SQLite reports a damaged file with the base class. Other kinds are our own mistakes.
            if type(error) not in {OperationalError, DatabaseError}:
                raise
            raise UnavailableError(f"The database is not available: {error.orig}") from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is durable once the block ends."""
        with self._writer, self.read() as connection, connection.begin():
            connection.exec_driver_sql(self._begin)
            yield connection

    @contextmanager
    def commit_probe(self) -> Iterator[Callable[[], bool]]:
        """Tells whether anything may have been committed since the block began."""
        sql = "PRAGMA data_version" if self.is_sqlite else "SELECT pg_current_snapshot()::text"
        with self.read() as connection:
            before = connection.exec_driver_sql(sql).scalar()
            yield lambda: connection.exec_driver_sql(sql).scalar() != before

    def look_up(self, query: Query, **values: str) -> Sequence[Sequence[Any]]:
        """Rows of plain numbers and text, for the few queries that every search makes.

        On SQLite these go straight to the driver, as SQLAlchemy would take ten times as long.
        """
        if not self.is_sqlite:
            with self.read() as connection:
                autocommit = connection.execution_options(isolation_level="AUTOCOMMIT")
                return autocommit.execute(query, values).all()
        sql, constants = _for_sqlite(query)
        try:
            reader = self._readers.pop()
        except IndexError:
            reader = sqlite3.connect(str(self.engine.url.database), check_same_thread=False)
            # Room for the upper levels of a million pictures' trees.
            reader.execute("PRAGMA cache_size=-16000")
        try:
            return reader.execute(sql, constants | values).fetchall()
        except sqlite3.OperationalError as error:
            raise UnavailableError(f"The database is not available: {error}") from error
        finally:
            self._readers.append(reader)

    def close(self) -> None:
        self.engine.dispose()
        while self._readers:
            self._readers.pop().close()


@cache
def _for_sqlite(query: Query) -> tuple[str, dict[str, Any]]:
    dialect = sqlite.dialect(paramstyle="named")
    compiled = query.compile(dialect=dialect, compile_kwargs={"render_postcompile": True})
    return str(compiled), dict(compiled.params)


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    _enter_wal(connection)
    for pragma in ("synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _enter_wal(connection: sqlite3.Connection) -> None:
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        # Another process is creating the database too. Unlike the pragma, this waits for it.
        connection.execute("BEGIN IMMEDIATE")
        connection.rollback()
