"""Keeping the places of each added folder in step with the files on disk."""

import hashlib
import marshal
import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import batched
from pathlib import Path
from typing import Any

from lookalike import store
from lookalike.store.database import Record
from lookalike.store.folders import Status as FolderStatus
from lookalike.store.places import Status, as_text
from lookalike.workflows.installation import Installation
from lookalike.workflows.scanning import Listing, list_folder

# Rows to a transaction, so that a large folder never keeps a mark waiting.
_BATCH = 2000


def is_inside(path: Path, roots: Sequence[Path], data_directory: Path) -> bool:
    """Whether a real path may be indexed and served."""
    return any(map(path.is_relative_to, roots)) and not path.is_relative_to(data_directory)


def scan_due(installation: Installation) -> bool:
    """Scan each folder that was asked for or has waited long enough. Says if there was any."""
    # File events do not cross network shares.
    interval = timedelta(seconds=installation.settings.rescan_seconds)
    with installation.database.read() as connection:
        added = store.folders.added(connection)
    due = [
        folder
        for folder in added
        if store.folders.scan_is_owed(folder)
        or (interval and store.folders.scanned_before(folder, datetime.now(UTC) - interval))
    ]
    for folder in due:
        _scan(installation, folder, [store.folders.root(other).resolve() for other in added])
    return bool(due)


def _scan(installation: Installation, folder: Record, roots: Sequence[Path]) -> None:
    data = installation.files.root
    try:
        listing = list_folder(
            store.folders.root(folder), [data], lambda target: is_inside(target, roots, data)
        )
    except OSError:
        listing = None
    outcome: dict[str, Any] = {"status": FolderStatus.OFFLINE}
    if listing and (listing.files or listing.problems or not _had_files(installation, folder)):
        contents = marshal.dumps((listing.files, listing.problems), 2)
        fingerprint = hashlib.sha256(contents).digest()
        if fingerprint != folder.fingerprint:
            _reconcile(installation, folder.id, listing)
        outcome = {"status": FolderStatus.ONLINE, "fingerprint": fingerprint}
    with installation.database.write() as connection:
        if store.folders.get(connection, folder.id):
            outcome |= {"scans_done": folder.scans_requested, "scanned_at": datetime.now(UTC)}
            store.folders.set_values(connection, folder.id, **outcome)


def _had_files(installation: Installation, folder: Record) -> bool:
    """If so, an empty folder is more likely an unmounted drive than a wish to lose everything."""
    with installation.database.read() as connection:
        return store.places.count(connection, Status.READY, folder.id) > 0


def _reconcile(installation: Installation, folder_id: int, listing: Listing) -> None:
    with installation.database.write() as connection:
        # Were this cut short and the files then put back, the old fingerprint would hide it.
        store.folders.set_values(connection, folder_id, fingerprint=None)
    with installation.database.read() as connection:
        places = store.places.in_folder(connection, folder_id)
    known = {os.fsdecode(place.raw_path): place for place in places}
    held = {place.id: place.picture_id for place in places}
    for batch in batched(_differences(listing, known), _BATCH, strict=False):
        with installation.database.write() as connection:
            if not store.folders.get(connection, folder_id):
                return
            new = [row | {"folder_id": folder_id} for row in batch if "raw_path" in row]
            changed = [row for row in batch if "place_id" in row]
            store.places.add(connection, new)
            store.places.set_values(connection, changed)
            store.pictures.settle(connection, {held[row["place_id"]] for row in changed})


def _differences(listing: Listing, known: Mapping[str, Record]) -> Iterator[dict[str, Any]]:
    """The rows to add and to update."""
    for name in sorted(listing.files | listing.problems, key=lambda name: name.split("/")):
        reason = listing.problems.get(name)
        size, mtime_ns = listing.files.get(name, (None, None))
        status = Status.FAILED if reason else Status.PENDING
        values = {"size": size, "mtime_ns": mtime_ns, "status": status, "reason": reason}
        if (place := known.get(name)) is None:
            yield values | {"raw_path": os.fsencode(name), "path": as_text(name)}
        elif (place.size, place.mtime_ns) != (size, mtime_ns) or (
            reason and reason != place.reason
        ):
            # A file that cannot be reached keeps its picture, but not one that is out of bounds.
            let_go = {"picture_id": None} if name in listing.outside else {}
            yield place_update(place, status) | values | let_go
        elif place.status == Status.GONE:
            yield place_update(
                place, Status.READY if place.picture_id and not reason else status
            ) | {"reason": reason}
    # What lies under a folder that cannot be read is unknown, not gone.
    unknown = tuple(f"{name}/" for name in listing.problems.keys() - listing.outside)
    for name in known.keys() - listing.files.keys() - listing.problems.keys():
        if known[name].status != Status.GONE and not name.startswith(unknown):
            yield place_update(known[name], Status.GONE)


def place_update(place: Record, status: Status) -> dict[str, Any]:
    # Forgetting the size of a file that was never read makes sure that it will be, if it returns.
    was_read = place.status not in {Status.PENDING, Status.FAILED}
    return {
        "place_id": place.id,
        "picture_id": place.picture_id,
        "size": place.size if was_read else None,
        "mtime_ns": place.mtime_ns,
        "status": status,
        "reason": None,
    }
