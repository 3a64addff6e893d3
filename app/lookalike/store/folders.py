"""The folders that were added to the collection."""

import os
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, insert, select, update

from lookalike.store.database import Record
from lookalike.store.tables import folders


class Status(StrEnum):
    ONLINE = "online"
    OFFLINE = "offline"
    # The row stays, so that adding the folder again brings back its fields and reads no file.
    REMOVED = "removed"


def root(folder: Record) -> Path:
    return Path(os.fsdecode(folder.raw_path))


def added(connection: Connection) -> Sequence[Record]:
    query = select(folders).where(folders.c.status != Status.REMOVED).order_by(folders.c.id)
    return connection.execute(query).all()


def get(connection: Connection, folder_id: int) -> Record | None:
    return next((folder for folder in added(connection) if folder.id == folder_id), None)


def add(connection: Connection, path: Path) -> int:
    """Add a folder, or find it again. Either way a scan is owed."""
    raw_path = os.fsencode(path)
    known = select(folders.c.id).where(folders.c.raw_path == raw_path)
    # A folder may have been relocated to the path of one that was removed.
    folder_id: int | None = connection.scalar(
        known.order_by(folders.c.status == Status.REMOVED, folders.c.id.desc())
    )
    if folder_id is None:
        new = insert(folders).values(raw_path=raw_path, status=Status.ONLINE)
        return int(connection.execute(new.returning(folders.c.id)).scalar_one())
    set_values(connection, folder_id, status=Status.ONLINE)
    request_scan(connection, folder_id)
    return folder_id


def set_values(connection: Connection, folder_id: int, **values: Any) -> None:
    connection.execute(update(folders).where(folders.c.id == folder_id).values(**values))


def request_scan(connection: Connection, folder_id: int) -> None:
    set_values(connection, folder_id, scans_requested=folders.c.scans_requested + 1)


def scan_is_owed(folder: Record) -> bool:
    return bool(folder.scans_requested != folder.scans_done)


def scanned_before(folder: Record, moment: datetime) -> bool:
    return folder.scanned_at is None or folder.scanned_at < moment
