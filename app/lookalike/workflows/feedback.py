"""Logging feedback sessions and their marks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import ForbiddenError, NotFoundError, TooLargeError
from lookalike.store.database import Record
from lookalike.workflows import uploads
from lookalike.workflows.access import Caller
from lookalike.workflows.browsing import Page, Picture, summaries
from lookalike.workflows.installation import Installation
from lookalike.workflows.search import Query
from lookalike.workflows.serving import active_version, serving_features

MAX_MARKS = 5000


@dataclass(frozen=True)
class Context:
    """What the person was looking at."""

    shown: Sequence[int] = ()
    metric: int | None = None
    filter: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Mark:
    picture: Picture
    relevant: bool
    marked_at: datetime


@dataclass(frozen=True)
class LoggedSession:
    row: Record
    marks: list[Mark]
    """Those on pictures that are still in the collection."""
    editable: bool
    query_is_present: bool
    """Whether the query is a picture that is still in the collection."""


def start(
    installation: Installation,
    caller: Caller,
    query: Query,
    marks: Mapping[int, bool],
    context: Context,
) -> str:
    with installation.database.write() as connection:
        _check_exist(connection, {*marks, query.image_id} - {None})
        if query.upload_id is not None:
            uploads.existing(connection, query.upload_id)
        metric = context.metric or active_version(connection, serving_features(connection))
        if store.metrics.get(connection, metric) is None:
            raise NotFoundError(f"There is no metric version {metric}.")
        return store.sessions.add(
            connection,
            marks,
            **asdict(query),
            **_owner(caller),
            shown=list(context.shown),
            metric=metric,
            filter=context.filter or {},
        )


def set_mark(
    installation: Installation,
    caller: Caller,
    session_id: str,
    picture_id: int,
    relevant: bool | None,
) -> None:
    """None takes the mark back."""
    with installation.database.write() as connection:
        session = _editable(connection, caller, session_id)
        _check_exist(connection, [picture_id])
        store.sessions.set_mark(connection, session.number, picture_id, relevant)
        if store.sessions.count_marks(connection, session.number) > MAX_MARKS:
            raise TooLargeError(f"A session holds at most {MAX_MARKS:,} marks.")


def set_shown(
    installation: Installation, caller: Caller, session_id: str, shown: Sequence[int]
) -> None:
    with installation.database.write() as connection:
        session = _editable(connection, caller, session_id)
        store.sessions.set_values(connection, session.number, shown=list(shown))


def exclude(installation: Installation, session_id: str, *, excluded: bool) -> None:
    with installation.database.write() as connection:
        number = _existing(connection, session_id).number
        store.sessions.set_values(connection, number, excluded=excluded)


def get(installation: Installation, caller: Caller, session_id: str) -> LoggedSession:
    """Knowing its id is enough to read a session, so that links can be shared."""
    with installation.database.read() as connection:
        return _with_marks(connection, caller, [_existing(connection, session_id)])[0]


def page(
    installation: Installation, caller: Caller, before: int | None, limit: int, *, everyone: bool
) -> Page[LoggedSession]:
    if everyone and not caller.is_admin:
        raise ForbiddenError("Only an admin can list everyone's sessions.")
    with installation.database.read() as connection:
        rows = store.sessions.page(
            connection, {} if everyone else _owner(caller), before, limit + 1
        )
        items = _with_marks(connection, caller, rows[:limit])
    return Page(items, rows[limit - 1].number if len(rows) > limit else None)


def _with_marks(
    connection: Connection, caller: Caller, rows: Sequence[Record]
) -> list[LoggedSession]:
    marks = store.sessions.marks(connection, [row.number for row in rows])
    queries = {row.image_id for row in rows} - {None}
    pictures = summaries(connection, queries | {mark.picture_id for mark in marks})
    sessions = {
        row.number: LoggedSession(row, [], _is_owner(caller, row), row.image_id in pictures)
        for row in rows
    }
    for mark in marks:
        if picture := pictures.get(mark.picture_id):
            sessions[mark.session_number].marks.append(Mark(picture, mark.relevant, mark.marked_at))
    return list(sessions.values())


def _owner(caller: Caller) -> dict[str, int | str | None]:
    return {"key_id": caller.key_id, "visitor": caller.visitor}


def _is_owner(caller: Caller, session: Record) -> bool:
    return (session.key_id, session.visitor) == (caller.key_id, caller.visitor)


def _existing(connection: Connection, session_id: str) -> Record:
    if (session := store.sessions.get(connection, session_id)) is None:
        raise NotFoundError("There is no such session.")
    return session


def _editable(connection: Connection, caller: Caller, session_id: str) -> Record:
    # Not even an admin puts words in another's mouth; an admin can exclude the session.
    if not _is_owner(caller, session := _existing(connection, session_id)):
        raise ForbiddenError("This session is someone else's.")
    return session


def _check_exist(connection: Connection, picture_ids: Collection[Any]) -> None:
    if unknown := set(picture_ids) - store.pictures.by_id(connection, picture_ids).keys():
        raise NotFoundError(f"There is no picture {min(unknown)}.")
