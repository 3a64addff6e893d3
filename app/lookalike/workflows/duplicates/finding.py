"""The search for duplicates: asked for by an admin, and done by the worker in small steps."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain
from typing import Literal

import numpy as np
from sqlalchemy import Connection

from lookalike import store
from lookalike.duplicates.candidates import candidates
from lookalike.errors import NotFoundError, UnavailableError
from lookalike.store import duplicate_searches as searches
from lookalike.store.database import Record
from lookalike.store.metrics import UNTRAINED
from lookalike.store.places import Status as PlaceStatus
from lookalike.store.tables import now
from lookalike.workflows import filling, originals
from lookalike.workflows.duplicates import checking
from lookalike.workflows.installation import Installation
from lookalike.workflows.pool import Crash
from lookalike.workflows.serving import serving_features

log = logging.getLogger(__name__)

_STEP = 128
# A longer gap may be a corrected clock or time zone.
_ONE_SITTING = timedelta(minutes=10)


@dataclass(frozen=True)
class DuplicateSearch:
    status: Literal["idle", "waiting", "searching"]
    """A search is `waiting` while pictures are being indexed."""
    checked: int
    """By the latest search."""
    unchecked: int
    """Pictures that are new or changed since. The next search looks only at these."""
    groups: int
    finished_at: datetime | None


def describe(installation: Installation) -> DuplicateSearch:
    with installation.database.read() as connection:
        search, groups = searches.latest(connection), store.duplicates.count_groups(connection)
        if search and not search.finished_at:
            status: Literal["waiting", "searching"]
            status = "waiting" if _indexing_is_owed(connection) else "searching"
            return DuplicateSearch(status, search.checked, search.remaining, groups, None)
        unchecked = searches.count_unchecked(
            connection, searches.position(search, _feature(connection))
        )
    checked, finished_at = (search.checked, search.finished_at) if search else (0, None)
    return DuplicateSearch("idle", checked, unchecked, groups, finished_at)


def start(installation: Installation) -> None:
    """Does nothing more while a search is under way."""
    remaining = describe(installation).unchecked
    with installation.database.write() as connection:
        last, feature = searches.latest(connection), _feature(connection)
        if last is None or last.finished_at:
            change, picture_id = searches.position(last, feature)
            searches.add(
                connection,
                feature=feature,
                last_change=change,
                last_picture=picture_id,
                remaining=remaining,
            )


def stop(installation: Installation) -> None:
    """The next search goes on from here."""
    with installation.database.write() as connection:
        if search := _under_way(connection):
            searches.set_values(connection, search.id, finished_at=now())


def check_when_idle(installation: Installation) -> bool:
    """Stands aside for indexing, which needs the same cores."""
    with installation.database.read() as connection:
        is_due = _under_way(connection) is not None and not _indexing_is_owed(connection)
    return is_due and check_some(installation)


def check_some(installation: Installation) -> bool:
    """Take a step of the search under way. Says if there was one."""
    with installation.database.read() as connection:
        if (search := _under_way(connection)) is None:
            return False
        feature = _feature(connection)
        position = searches.position(search, feature)
        pictures = searches.unchecked(connection, position, _STEP)
        # Counted again only when more have come than the search set out with.
        is_behind = search.remaining < len(pictures) or search.feature != feature
        remaining = (
            searches.count_unchecked(connection, position) if is_behind else search.remaining
        )
    if not pictures:
        stop(installation)
        return True
    pairs = list(_copies(installation, pictures))
    with installation.database.write() as connection:
        for pair in pairs:
            store.duplicates.join(connection, *pair)
        searches.set_values(
            connection,
            search.id,
            feature=feature,
            last_change=pictures[-1].change,
            last_picture=pictures[-1].id,
            checked=search.checked + len(pictures),
            remaining=max(0, remaining - len(pictures)),
        )
    return True


def _copies(installation: Installation, pictures: Sequence[Record]) -> Iterator[tuple[int, int]]:
    checks = _checks(installation, pictures)
    unreadable: set[int] = set()
    for check, verdict in zip(checks, installation.pool.map(checking.run, checks), strict=True):
        if isinstance(verdict, Crash):
            log.warning("Picture %d could not be checked for duplicates.", check.picture_id)
            continue
        unreadable |= verdict.unreadable
        yield from ((check.picture_id, copy) for copy in verdict.copies)
    for picture_id in unreadable:
        # Making a preview again counts as a change, so the search comes back to its picture.
        with suppress(NotFoundError, UnavailableError):
            originals.preview(installation, originals.present(installation, picture_id))


def _checks(installation: Installation, pictures: Sequence[Record]) -> list[checking.Check]:
    """A picture that lacks its vector has none. Getting the vector counts as a change."""
    space = installation.spaces.get(UNTRAINED)
    ids = np.array([picture.id for picture in pictures], np.int64)
    near = candidates(space.index, next(iter(space.features)), ids)
    with installation.database.read() as connection:
        rows = store.pictures.by_id(connection, {*near, *chain(*near.values())})
        groups = store.duplicates.group_ids(connection, rows)
    previews = {
        key: (installation.files.preview(row.digest), row.preview_digest)
        for key, row in rows.items()
    }

    def is_open(one: int, other: int) -> bool:
        is_settled = one in groups and groups[one] == groups.get(other)
        is_checked_from_there = other < one and one in near.get(other, ())
        return not (is_settled or is_checked_from_there or _two_exposures(rows[one], rows[other]))

    return [
        checking.Check(key, {each: previews[each] for each in (key, *left)})
        for key, others in near.items()
        if (left := [other for other in others if is_open(key, other)])
    ]


def _two_exposures(first: Record, second: Record) -> bool:
    """Of a still scene from a tripod, only the clock can tell."""
    if not (first.taken_at and second.taken_at):
        return False
    return bool(timedelta(0) < abs(first.taken_at - second.taken_at) < _ONE_SITTING)


def _under_way(connection: Connection) -> Record | None:
    search = searches.latest(connection)
    return None if search is None or search.finished_at else search


def _feature(connection: Connection) -> str:
    return next(iter(serving_features(connection)))


def _indexing_is_owed(connection: Connection) -> bool:
    return bool(store.places.with_status(connection, PlaceStatus.PENDING, limit=1)) or any(
        store.vectors.lacking(connection, feature, 1) for feature in filling.fillable(connection)
    )
