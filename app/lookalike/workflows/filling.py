"""Computing the vectors that pictures lack, from their previews."""

import logging
from collections.abc import Mapping, Sequence
from itertools import batched

from sqlalchemy import Connection

from lookalike import store
from lookalike.arrays import Vectors
from lookalike.errors import UnavailableError
from lookalike.features import FEATURES
from lookalike.settings import ALWAYS_ON
from lookalike.store.database import Record
from lookalike.store.pictures import Status as PictureStatus
from lookalike.store.places import Status as PlaceStatus
from lookalike.workflows import originals
from lookalike.workflows.features import put_in_service, take_out_of_service
from lookalike.workflows.installation import Installation
from lookalike.workflows.pool import CORES
from lookalike.workflows.reading import Reading, digest_of
from lookalike.workflows.reindexing import prepare_feature

log = logging.getLogger(__name__)

_STEP = max(1024, 128 * CORES)
_COMMIT_EVERY = 16 * CORES


def fill_some(installation: Installation) -> bool:
    """Take a step for each feature that is behind. Says if there was anything to do."""
    with installation.database.read() as connection:
        features = fillable(connection)
        files_wait = bool(store.places.with_status(connection, PlaceStatus.PENDING, limit=1))
    # A feature that is not in service yet waits, so that everything is searchable early.
    due = [row for row in features if row.serving_version is not None or not files_wait]
    return sum(_fill(installation, feature) for feature in due) > 0


def fillable(connection: Connection) -> list[Record]:
    rows = store.features.every(connection)
    return [row for row in rows if row.name in FEATURES and row.enabled and not row.error]


def owed(connection: Connection, feature: Record) -> int:
    """Pictures that lack the feature, and 1 if all that is left is to put it in service."""
    lacking = store.vectors.count_lacking(connection, feature)
    return lacking or int(_awaits_service(connection, feature))


def retry_unavailable(installation: Installation) -> None:
    with installation.database.read() as connection:
        failed = [row.name for row in store.features.every(connection) if row.enabled and row.error]
    for name in failed:
        try:
            installation.extractors.load(name)
        except UnavailableError:
            continue
        with installation.database.write() as connection:
            store.features.set_values(connection, name, error=None)


def vectors_ahead(installation: Installation, reading: Reading) -> dict[str, Vectors]:
    """What an upload lacks to be searchable. Saved with it, they leave the worker nothing to do."""
    with installation.database.read() as connection:
        known = store.pictures.by_content(connection, [reading.digest]).get(reading.digest)
        preview_digest = digest_of(reading.preview.jpeg)
        ids = [known.id] if known and known.preview_digest == preview_digest else []
        lacking = [
            row.name
            for row in fillable(connection)
            if row.serving_version is not None
            and row.name != ALWAYS_ON
            and not len(store.vectors.load(connection, _current(row.name), ids)[0])
        ]
    vectors = {}
    for name in lacking:
        try:
            vectors[name] = installation.extractors.describe(name, [reading.preview.jpeg])[0]
        except UnavailableError as error:
            take_out_of_service(installation, name, str(error))
    return vectors


def _fill(installation: Installation, feature: Record) -> bool:
    with installation.database.read() as connection:
        change = store.state.last_change(connection)
        pictures = store.vectors.lacking(connection, feature, _STEP)
        is_current = feature.filled_through == change and not _awaits_service(connection, feature)
        is_about_to_serve = not pictures and _awaits_service(connection, feature)
    if is_about_to_serve:
        prepare_feature(installation, feature)
    if not pictures:
        return not is_current and _finish(installation, feature.name)
    pool = installation.indexing_pool
    try:
        [*pool.map_with_model(installation.extractors.require, [feature.name])]
    except UnavailableError as error:
        take_out_of_service(installation, feature.name, str(error))
        return True
    previews = _previews(installation, pictures)
    rows = installation.extractors.describe_many(feature.name, list(previews.values()), pool)
    for batch in batched(zip(previews, rows, strict=True), _COMMIT_EVERY, strict=False):
        _save(installation, feature.name, dict(batch))
    with installation.database.write() as connection:
        store.features.set_values(connection, feature.name, filled_through=pictures[-1].change - 1)
    return True


def _finish(installation: Installation, name: str) -> bool:
    with installation.database.write() as connection:
        feature = store.features.get(connection, name)
        if not feature.enabled or feature.error or store.vectors.lacking(connection, feature, 1):
            return True
        if _awaits_service(connection, feature):
            put_in_service(installation, connection, feature)
        change = store.state.last_change(connection)
        store.features.set_values(connection, name, filled_through=change)
    return False


def _awaits_service(connection: Connection, feature: Record) -> bool:
    # Entering service on an empty collection would make the first ingest wait for the model.
    changed = feature.serving_version != feature.filling_version
    return changed and store.pictures.any_present(connection)


def _previews(installation: Installation, pictures: Sequence[Record]) -> dict[int, bytes]:
    previews = {}
    for picture in pictures:
        try:
            previews[picture.id] = originals.preview(installation, picture)
        except UnavailableError as error:
            _set_aside(installation, picture.id, str(error))
    return previews


def _set_aside(installation: Installation, picture_id: int, reason: str) -> None:
    """With neither preview nor original, a picture is missing until it can be read again."""
    with installation.database.write() as connection:
        for place in store.places.of_pictures(connection, [picture_id]).get(picture_id, []):
            if place.folder_id is None:
                log.warning("The upload %r is lost. Upload it again.", place.path)
                store.places.set_values(
                    connection, [{"place_id": place.id, "status": PlaceStatus.GONE}]
                )
                continue
            failed = {"status": PlaceStatus.FAILED, "reason": reason, "size": None}
            store.places.set_values(
                connection, [failed | {"place_id": place.id, "picture_id": None}]
            )
            store.folders.set_values(connection, place.folder_id, fingerprint=None)
        store.pictures.settle(connection, [picture_id])


def _save(installation: Installation, name: str, rows: Mapping[int, Vectors]) -> None:
    with installation.database.write() as connection:
        pictures = store.pictures.by_id(connection, rows).values()
        kept = {row.id: rows[row.id] for row in pictures if row.status != PictureStatus.DELETED}
        store.vectors.save(connection, name, FEATURES[name].version, kept)
        version = FEATURES[name].version
        is_serving = store.features.get(connection, name).serving_version == version
        if is_serving or store.snapshots.any_reads(connection, name, version):
            store.pictures.set_values(connection, kept)


def _current(name: str) -> dict[str, int]:
    return {name: FEATURES[name].version}
