"""Locks that die with the process that holds them."""

import zlib
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from lookalike.store.database import Database


class Lead(Protocol):
    def hold(self) -> bool:
        """Take the lock if it is free, and say whether it is ours now. Never waits."""

    def release(self) -> None: ...


def lead(database: Database, directory: Path, name: str) -> Lead:
    if database.is_sqlite:
        return _FileLead(directory / f"{name}.lock")
    return _AdvisoryLead(database, zlib.crc32(f"lookalike.{name}".encode()))


class _FileLead:
    def __init__(self, path: Path) -> None:
        self._lock = FileLock(path, blocking=False, thread_local=False)

    def hold(self) -> bool:
        try:
            self._lock.acquire()
        except Timeout:
            return False
        return True

    def release(self) -> None:
        self._lock.release(force=True)


class _AdvisoryLead:
    def __init__(self, database: Database, key: int) -> None:
        self._engine = database.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._key = key
        self._connection: Connection | None = None

    def hold(self) -> bool:
        # Asking each time finds out when a lost connection has taken the lock with it.
        try:
            self._connection = self._connection or self._engine.connect()
            return bool(self._connection.scalar(select(func.pg_try_advisory_lock(self._key))))
        except DBAPIError:
            self.release()
            return False

    def release(self) -> None:
        if self._connection is not None:
            self._connection.invalidate()
            self._connection.close()
            self._connection = None
