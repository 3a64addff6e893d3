"""Adding, moving and removing folders."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import ConflictError, InvalidInputError, NotFoundError
from lookalike.store.database import Record
from lookalike.store.folders import Status as FolderStatus
from lookalike.store.places import Status, as_text
from lookalike.workflows.installation import Installation
from lookalike.workflows.rescanning import place_update

type FolderState = Literal["scanning", "online", "offline"]


@dataclass(frozen=True)
class Folder:
    id: int
    path: str
    state: FolderState
    files: int
    pending: int
    failed: int
    scanned_at: datetime | None


def add(installation: Installation, paths: Sequence[Path]) -> list[int]:
    roots = [_checked_root(installation, path) for path in paths]
    with installation.database.write() as connection:
        return [store.folders.add(connection, root) for root in roots]


def add_or_keep(installation: Installation, paths: Sequence[Path]) -> None:
    """For a server's start: a folder that is already known may be offline. All get a scan."""
    known = roots(installation).values()
    add(installation, [path for path in paths if path.expanduser().resolve() not in known])
    request_every_scan(installation)


def roots(installation: Installation, *, online_only: bool = False) -> dict[int, Path]:
    with installation.database.read() as connection:
        added = store.folders.added(connection)
    wanted = [row for row in added if row.status == FolderStatus.ONLINE or not online_only]
    return {row.id: store.folders.root(row) for row in wanted}


def every(installation: Installation) -> list[Folder]:
    with installation.database.read() as connection:
        return [_described(connection, row) for row in store.folders.added(connection)]


def get(installation: Installation, folder_id: int) -> Folder:
    with installation.database.read() as connection:
        return _described(connection, _existing(connection, folder_id))


def request_scans(installation: Installation, folder_ids: Sequence[int]) -> None:
    with installation.database.write() as connection:
        for folder_id in folder_ids:
            store.folders.request_scan(connection, _existing(connection, folder_id).id)


def request_every_scan(installation: Installation) -> None:
    """Files may have changed while nothing was watching."""
    request_scans(installation, list(roots(installation)))


def relocate(installation: Installation, folder_id: int, path: Path) -> None:
    """Follow a folder that was moved or mounted elsewhere, without reading its files again."""
    root = _checked_root(installation, path)
    if any(root == other and key != folder_id for key, other in roots(installation).items()):
        raise ConflictError("That folder has been added already.")
    with installation.database.write() as connection:
        _existing(connection, folder_id)
        store.folders.set_values(connection, folder_id, raw_path=os.fsencode(root))
        store.folders.request_scan(connection, folder_id)


def remove(installation: Installation, folder_id: int) -> None:
    """Take a folder out of the collection. Its marks and fields wait for it to come back."""
    with installation.database.write() as connection:
        _existing(connection, folder_id)
        known = store.places.in_folder(connection, folder_id)
        store.places.set_values(connection, [place_update(place, Status.GONE) for place in known])
        store.pictures.settle(connection, {place.picture_id for place in known})
        store.folders.set_values(
            connection, folder_id, status=FolderStatus.REMOVED, fingerprint=None
        )
        # Links in the others may lead into it.
        for other in store.folders.added(connection):
            store.folders.request_scan(connection, other.id)


def _checked_root(installation: Installation, path: Path) -> Path:
    try:
        root = path.expanduser().resolve()
        os.scandir(root).close()
    except (OSError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InvalidInputError(f"Cannot add {as_text(str(path))}: {cause}.") from None
    if root.is_relative_to(installation.files.root):
        raise InvalidInputError(
            f"Cannot add {as_text(str(path))}: it lies in the data folder, LOOKALIKE_DATA_DIR."
        )
    return root


def _existing(connection: Connection, folder_id: int) -> Record:
    if (folder := store.folders.get(connection, folder_id)) is None:
        raise NotFoundError(f"There is no folder {folder_id}.")
    return folder


def _described(connection: Connection, folder: Record) -> Folder:
    ready, pending, failed = (
        store.places.count(connection, status, folder.id)
        for status in (Status.READY, Status.PENDING, Status.FAILED)
    )
    state: FolderState = "scanning" if store.folders.scan_is_owed(folder) else folder.status
    path = as_text(folder.raw_path)
    return Folder(
        folder.id, path, state, ready + pending + failed, pending, failed, folder.scanned_at
    )
