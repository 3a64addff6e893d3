"""The feedback log in bulk, with the ids and times that another installation gave it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import batched
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.tables import contents, judgements, keys, pictures, sessions, uploads

type Marks = Mapping[int, tuple[bool, datetime]]
"""By picture id: whether it is relevant, and since when."""


def sessions_after(connection: Connection, number: int, limit: int) -> Sequence[Record]:
    query = select(sessions).where(sessions.c.number > number).order_by(sessions.c.number)
    return connection.execute(query.limit(limit)).all()


def sessions_by_id(connection: Connection, session_ids: Collection[str]) -> dict[str, Record]:
    rows = connection.execute(select(sessions).where(sessions.c.id.in_(session_ids)))
    return {row.id: row for row in rows}


def digests_of(connection: Connection, picture_ids: Collection[int]) -> dict[int, list[str]]:
    """Every content that each picture has had, that of its preview first."""
    query = select(contents).join(pictures)
    query = query.order_by(contents.c.digest != pictures.c.digest, contents.c.digest)
    found: dict[int, list[str]] = {}
    for ids in batched(picture_ids, MAX_PARAMETERS, strict=False):
        for digest, picture_id in connection.execute(query.where(pictures.c.id.in_(ids))):
            found.setdefault(picture_id, []).append(digest)
    return found


def ids_of(connection: Connection, digests: Collection[str]) -> dict[str, int]:
    return {
        row[0]: row[1]
        for some in batched(digests, MAX_PARAMETERS, strict=False)
        for row in connection.execute(select(contents).where(contents.c.digest.in_(some)))
    }


def key_made_at(connection: Connection, name: str, moment: datetime) -> Record | None:
    return connection.execute(select(keys).filter_by(name=name, created_at=moment)).first()


def add_upload(connection: Connection, **values: Any) -> None:
    connection.execute(insert(uploads), values)


def add_session(connection: Connection, **values: Any) -> int:
    number: int = connection.execute(insert(sessions).returning(sessions.c.number), values).one()[0]
    return number


def replace_marks(connection: Connection, marks: Mapping[int, Marks]) -> None:
    """By session number."""
    connection.execute(delete(judgements).where(judgements.c.session_number.in_(marks)))
    rows = [
        {"session_number": number, "picture_id": key, "relevant": relevant, "marked_at": moment}
        for number in marks
        for key, (relevant, moment) in marks[number].items()
    ]
    if rows:
        connection.execute(insert(judgements), rows)
