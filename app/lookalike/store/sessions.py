"""The feedback log."""

import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, insert, literal, select, update

from lookalike.store.database import Record
from lookalike.store.tables import judgements, keys, now, sessions

_WITH_CONTRIBUTOR = select(sessions, keys.c.name.label("contributor")).outerjoin(keys)
_IS_TRUSTED = ~sessions.c.excluded & keys.c.excluded.is_not(True)


def add(connection: Connection, marks: Mapping[int, bool], **values: Any) -> str:
    session_id = secrets.token_urlsafe(16)
    new = insert(sessions).returning(sessions.c.number)
    number = connection.execute(new, {"id": session_id, **values}).scalar_one()
    _add_marks(connection, number, marks)
    return session_id


def get(connection: Connection, session_id: str) -> Record | None:
    return connection.execute(_WITH_CONTRIBUTOR.where(sessions.c.id == session_id)).first()


def page(
    connection: Connection, owner: Mapping[str, Any], before: int | None, limit: int
) -> Sequence[Record]:
    """Newest first. `owner` gives a `key_id` or `visitor`, or nothing for everyone's."""
    query = _WITH_CONTRIBUTOR.where(*(sessions.c[name] == value for name, value in owner.items()))
    if before is not None:
        query = query.where(sessions.c.number < before)
    return connection.execute(query.order_by(sessions.c.number.desc()).limit(limit)).all()


def set_values(connection: Connection, number: int, **values: Any) -> None:
    connection.execute(update(sessions).where(sessions.c.number == number).values(**values))


def set_mark(connection: Connection, number: int, picture_id: int, relevant: bool | None) -> None:
    connection.execute(delete(judgements).filter_by(session_number=number, picture_id=picture_id))
    _add_marks(connection, number, {} if relevant is None else {picture_id: relevant})
    set_values(connection, number, updated_at=now())


def hand_on(connection: Connection, picture_id: int, heir: int) -> None:
    """Let a copy stand in for a picture, in each session that does not name that copy yet."""
    marking_heir = select(judgements.c.session_number).where(judgements.c.picture_id == heir)
    lacks_heir = sessions.c.image_id.is_distinct_from(heir), sessions.c.number.not_in(marking_heir)
    copies = (
        select(sessions.c.number, literal(heir), judgements.c.relevant, judgements.c.marked_at)
        .join_from(judgements, sessions)
        .where(judgements.c.picture_id == picture_id, *lacks_heir)
    )
    connection.execute(insert(judgements).from_select(judgements.c.keys(), copies))
    asked_with = update(sessions).where(sessions.c.image_id == picture_id, *lacks_heir)
    connection.execute(asked_with.values(image_id=heir))


def marks(connection: Connection, numbers: Collection[int]) -> Sequence[Record]:
    query = select(judgements).where(judgements.c.session_number.in_(numbers))
    return connection.execute(query.order_by(judgements.c.marked_at, judgements.c.picture_id)).all()


def count_marks(connection: Connection, number: int) -> int:
    query = select(func.count()).where(judgements.c.session_number == number)
    return connection.execute(query).scalar_one()


def trusted(connection: Connection) -> Sequence[Record]:
    """The sessions to learn from, oldest first."""
    query = select(*sessions.c["number", "key_id", "image_id", "upload_id"]).outerjoin(keys)
    return connection.execute(query.where(_IS_TRUSTED).order_by(sessions.c.number)).all()


def count_trusted(connection: Connection, through: int) -> int:
    query = select(func.count()).select_from(sessions.outerjoin(keys))
    return connection.execute(query.where(_IS_TRUSTED, sessions.c.number <= through)).scalar_one()


def every_mark(connection: Connection) -> Iterable[Record]:
    columns = judgements.c["session_number", "picture_id", "relevant"]
    query = select(*columns).order_by(judgements.c.session_number, judgements.c.picture_id)
    return connection.execute(query)


def count(connection: Connection, after: int = 0) -> int:
    return connection.execute(select(func.count()).where(sessions.c.number > after)).scalar_one()


def last_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(sessions.c.number))) or 0


def _add_marks(connection: Connection, number: int, marks: Mapping[int, bool]) -> None:
    if marks:
        rows = [{"picture_id": key, "relevant": relevant} for key, relevant in marks.items()]
        connection.execute(insert(judgements).values(session_number=number, marked_at=now()), rows)
