"""Reading the files that scans have found, and admitting their pictures."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from lookalike import store
from lookalike.duplicates.turned import is_turned
from lookalike.features import FEATURES
from lookalike.settings import ALWAYS_ON
from lookalike.store.database import Record
from lookalike.store.pictures import Status as PictureStatus
from lookalike.store.places import Status
from lookalike.workflows.installation import Installation
from lookalike.workflows.pool import CORES
from lookalike.workflows.reading import (
    Reading,
    Request,
    Seen,
    Unusable,
    blame_crash,
    digest_of,
    read,
)

log = logging.getLogger(__name__)

_STEP = max(1024, 128 * CORES)
_COMMIT_EVERY = 32 * CORES


def file_path(place: Record) -> Path:
    return Path(os.fsdecode(place.raw_root), os.fsdecode(place.raw_path))


def read_pending(installation: Installation) -> bool:
    """Read some of the files that wait. Says if there were any."""
    with installation.database.read() as connection:
        places = store.places.with_status(connection, Status.PENDING, limit=_STEP)
        # The last files that waited can vanish instead of being read.
        is_unjudged = not places and store.moves.any_arrivals(connection)
    if is_unjudged:
        _record(installation, [])
    if not places:
        return False
    requests = (Request(file_path(place), installation.files.previews) for place in places)
    results = map(blame_crash, installation.indexing_pool.map(read, requests))
    for batch in batched(zip(places, results, strict=True), _COMMIT_EVERY, strict=False):
        _record(installation, batch)
    return True


def admit(
    installation: Installation,
    connection: Connection,
    arrivals: Sequence[tuple[Reading, int | None]],
) -> dict[str, int]:
    """Find or make the picture for each reading, given the one that its place held before.

    Returns ids by digest. The caller gives them places and settles them.
    """
    readings = {reading.digest: reading for reading, _ in arrivals}
    preview_digests = {key: digest_of(reading.preview.jpeg) for key, reading in readings.items()}
    known = store.pictures.by_content(connection, readings)
    same_pixels = store.pictures.by_preview(connection, preview_digests.values())
    for reading, before in arrivals:
        candidates = same_pixels.get(preview_digests[reading.digest], [])
        if reading.digest in known:
            continue
        if edited := _same_picture(reading, before, candidates):
            candidates.remove(edited)
        if edited := edited or _turned_picture(installation, connection, reading, before):
            known[reading.digest] = edited
            store.pictures.add_contents(connection, {reading.digest: edited.id})

    new_rows, vectors = [], {}
    for digest, reading in readings.items():
        values = _picture_values(reading) | {"preview_digest": preview_digests[digest]}
        picture, named_by = known.get(digest), digest
        if picture is None:
            new_rows.append(values | {"digest": digest})
        elif picture.status == PictureStatus.DELETED:
            continue
        elif picture.preview_digest == values["preview_digest"]:
            store.pictures.set_values(connection, [picture.id], **values)
            named_by = picture.digest
        else:
            # It has been turned. Without its old preview, turning it back is noticed too.
            store.pictures.set_values(connection, [picture.id], digest=digest, **values)
            store.vectors.drop_pictures(connection, [picture.id])
            installation.files.preview(picture.digest).unlink(missing_ok=True)
        installation.files.write_preview(named_by, reading.preview.jpeg)
        vectors[digest] = reading.classic
    ids = {digest: picture.id for digest, picture in known.items()}
    ids |= store.pictures.add(connection, new_rows)
    by_id = {ids[digest]: vector for digest, vector in vectors.items()}
    store.vectors.save(connection, ALWAYS_ON, FEATURES[ALWAYS_ON].version, by_id)
    return ids


def _same_picture(reading: Reading, before: int | None, candidates: list[Record]) -> Record | None:
    """The picture that this file was until its embedded metadata was rewritten, if any."""
    for picture in candidates:
        same_size = (picture.width, picture.height) == (
            reading.preview.width,
            reading.preview.height,
        )
        if same_size and (picture.id == before or picture.status == PictureStatus.MISSING):
            return picture
    return None


def _turned_picture(
    installation: Installation, connection: Connection, reading: Reading, before: int | None
) -> Record | None:
    """The picture that this file was until someone rotated it, by its tag or its pixels."""
    if before is None:
        return None
    picture, preview = store.pictures.by_id(connection, [before])[before], reading.preview
    if {picture.width, picture.height} == {preview.width, preview.height}:
        with suppress(OSError):
            if is_turned(preview.jpeg, installation.files.preview(picture.digest).read_bytes()):
                return picture
    return None


def _picture_values(reading: Reading) -> dict[str, Any]:
    preview = reading.preview
    return {
        "width": preview.width,
        "height": preview.height,
        "perceptual_hash": reading.perceptual_hash,
        "taken_at": preview.metadata.taken_at,
        "caption": preview.metadata.caption,
    }


def _record(
    installation: Installation, results: Sequence[tuple[Record, Reading | Seen | Unusable]]
) -> None:
    with installation.database.write() as connection:
        # A folder can be removed while its files are being read.
        wanted = store.places.still_pending(connection, [place.id for place, _ in results])
        results = [(place, result) for place, result in results if place.id in wanted]
        arrivals = [(r, place.picture_id) for place, r in results if isinstance(r, Reading)]
        ids = admit(installation, connection, arrivals)
        seen = [result.digest for _, result in results if isinstance(result, Seen)]
        ids |= {key: row.id for key, row in store.pictures.by_content(connection, seen).items()}

        updates = []
        for place, result in results:
            update = {"place_id": place.id, "size": place.size, "reason": None}
            if isinstance(result, Unusable):
                updates.append(update | _failure(connection, place, result))
            elif result.digest in ids:
                updates.append(update | {"status": Status.READY, "picture_id": ids[result.digest]})
            else:
                # A preview whose commit never happened. The file stays pending, to be decoded.
                installation.files.preview(result.digest).unlink(missing_ok=True)
        store.places.set_values(connection, updates)
        _follow_renames(connection, {p.id: p.picture_id for p, _ in results}, updates)
        store.pictures.settle(connection, {*ids.values(), *(p.picture_id for p, _ in results)})


def _follow_renames(
    connection: Connection, held: Mapping[int, int | None], updates: Sequence[Mapping[str, Any]]
) -> None:
    """When files are renumbered, the two ends of each move can be read far apart."""
    changed = [row["place_id"] for row in updates if row["picture_id"] != held[row["place_id"]]]
    store.moves.note_arrivals(connection, {key: held[key] for key in changed})
    if not store.places.with_status(connection, Status.PENDING, limit=1):
        store.pictures.settle(connection, store.moves.judge_arrivals(connection))


def _failure(connection: Connection, place: Record, result: Unusable) -> dict[str, Any]:
    if not result.is_worth_listing(file_path(place)):
        return {"status": Status.IGNORED, "picture_id": None}
    log.info("Cannot use %r: %s", place.path, result.error)
    failed = {"status": Status.FAILED, "reason": str(result.error), "picture_id": None}
    if not result.may_pass:
        return failed
    # With no size on record, the next scan takes the file for changed.
    store.folders.set_values(connection, place.folder_id, fingerprint=None)
    return failed | {"size": None, "picture_id": place.picture_id}
