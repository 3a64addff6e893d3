"""Narrowing the collection by what is known about its pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from typing import Literal

from sqlalchemy import ColumnElement, Connection, case, func, select, true, union_all

from lookalike.arrays import Indices
from lookalike.store.database import Record
from lookalike.store.ids import ascending
from lookalike.store.pictures import HOLDS_NO_DELETED, IS_PRESENT
from lookalike.store.places import IS_LIVE, IS_READY, as_text
from lookalike.store.tables import cluster_members, fields, pictures, places
from lookalike.store.text import has_word, is_under

type Orientation = Literal["landscape", "portrait", "square"]
type Conditions = Iterator[ColumnElement[bool]]


@dataclass(frozen=True)
class Filter:
    folder: str | None = None
    taken_from: date | None = None
    taken_to: date | None = None
    orientation: Orientation | None = None
    min_side: int | None = None
    max_side: int | None = None
    fields: tuple[tuple[str, str], ...] = ()
    q: str | None = None
    cluster: int | None = None
    folder_id: int | None = None
    """Of an added folder."""


EVERYTHING = Filter()


def matching_ids(connection: Connection, wanted: Filter) -> Indices:
    return ascending(connection, select(pictures.c.id).where(*_conditions(connection, wanted)))


def page(connection: Connection, wanted: Filter, after: int, limit: int) -> Sequence[int]:
    query = select(pictures.c.id).where(pictures.c.id > after, *_conditions(connection, wanted))
    return connection.scalars(query.order_by(pictures.c.id).limit(limit)).all()


def folder_prefix(folder: str | None) -> str:
    """What the paths inside a folder start with."""
    name = as_text(folder or "").strip("/")
    return f"{name}/" if name not in {"", "."} else ""


def subfolders(connection: Connection, prefix: str) -> Sequence[Record]:
    """The name and file count of each folder directly under a path that is empty or ends in /."""
    rest = func.substr(places.c.path, len(prefix) + 1)
    find = func.instr if connection.dialect.name == "sqlite" else func.strpos
    names = (
        select(func.substr(rest, 1, find(rest, "/") - 1).label("name"))
        .where(IS_READY, HOLDS_NO_DELETED, find(rest, "/") > 0)
        .where(is_under(connection, places.c.path, prefix) if prefix else true())
        .subquery()
    )
    query = select(names.c.name, func.count().label("images")).group_by(names.c.name)
    return connection.execute(query.order_by(names.c.name)).all()


def _conditions(connection: Connection, wanted: Filter) -> Conditions:
    yield IS_PRESENT
    width, height = pictures.c.width, pictures.c.height
    longer_side = case((width > height, width), else_=height)
    if wanted.taken_from:
        yield pictures.c.taken_at >= datetime.combine(wanted.taken_from, time.min)
    if wanted.taken_to:
        yield pictures.c.taken_at <= datetime.combine(wanted.taken_to, time.max)
    if wanted.orientation:
        shapes = {"landscape": width > height, "portrait": width < height}
        yield shapes.get(wanted.orientation, width == height)
    if wanted.min_side is not None:
        yield longer_side >= wanted.min_side
    if wanted.max_side is not None:
        yield longer_side <= wanted.max_side
    if wanted.cluster is not None:
        members = select(cluster_members.c.picture_id).filter_by(cluster_id=wanted.cluster)
        yield pictures.c.id.in_(members)
    if of_one_place := list(_place_conditions(connection, wanted)):
        yield pictures.c.id.in_(select(places.c.picture_id).where(IS_LIVE, *of_one_place))


def _place_conditions(connection: Connection, wanted: Filter) -> Conditions:
    """No subquery refers to the row outside it, so each runs once and not for every picture."""
    described = select(fields.c.place_id)
    if wanted.folder_id is not None:
        yield places.c.folder_id == wanted.folder_id
    if prefix := folder_prefix(wanted.folder):
        yield is_under(connection, places.c.path, prefix)
    for name, value in wanted.fields:
        yield places.c.id.in_(described.where(fields.c.name == name, fields.c.value == value))
    for word in as_text(wanted.q or "").split():
        is_in = partial(has_word, connection, word=word)
        every_place = select(places.c.id).correlate(None)
        captioned = select(pictures.c.id).where(is_in(pictures.c.caption)).correlate(None)
        found = union_all(
            every_place.where(is_in(places.c.path) | is_in(places.c.external_id)),
            every_place.where(places.c.picture_id.in_(captioned)),
            described.where(is_in(fields.c.value)),
        )
        yield places.c.id.in_(found)
