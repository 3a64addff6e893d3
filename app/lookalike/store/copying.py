"""Copying every row from one database to another, of either kind."""

import sqlite3
from pathlib import Path

from sqlalchemy import Connection, delete, exists, func, insert, select

from lookalike.errors import ConflictError
from lookalike.store import tables
from lookalike.store.database import Database

_ROWS_AT_ONCE = 2000


def require_empty(connection: Connection) -> None:
    for table in (tables.pictures, tables.folders, tables.sessions):
        if connection.scalar(select(exists().select_from(table))):
            raise ConflictError("The target database is in use already. Name an empty one.")


def copy_rows(source: Database, target: Database) -> None:
    """The source as it stood at one moment, all or nothing. Both have the current schema."""
    with source.read() as reading, target.write() as writing:
        require_empty(writing)
        if source.is_sqlite:
            reading.exec_driver_sql("BEGIN")
        else:
            reading.execution_options(isolation_level="REPEATABLE READ")
        for table in reversed(tables.metadata.sorted_tables):
            writing.execute(delete(table))
        for table in tables.metadata.sorted_tables:
            rows = reading.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE))
            for batch in rows.partitions():
                writing.execute(insert(table), [row._asdict() for row in batch])
            counter = table.autoincrement_column
            if not target.is_sqlite and counter is not None:
                sequence = func.pg_get_serial_sequence(table.name, counter.name)
                writing.execute(select(func.setval(sequence, func.max(counter))))


def copy_sqlite(source: Database, file: Path) -> None:
    """As `copy_rows` into a new file, but many times faster."""
    with source.read() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(file),))


def require_sole_use(database: Database) -> None:
    """SQLite leaves WAL mode only for its one connection. The next to connect enters it again."""
    database.close()
    with database.read() as connection:
        driver = connection.connection.cursor()
        try:
            driver.execute("PRAGMA busy_timeout=0")
            driver.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError:
            raise ConflictError("Stop the service first, so that no mark is left behind.") from None
    database.close()
