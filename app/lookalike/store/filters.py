"""Narrowing the collection by what is known about its pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

import numpy as np
from sqlalchemy import ColumnElement, Connection, case, exists, func, or_, select

from lookalike.arrays import Indices
from lookalike.store.pictures import IS_PRESENT
from lookalike.store.places import IS_LIVE, as_text
from lookalike.store.tables import cluster_members, fields, pictures, places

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


EVERYTHING = Filter()


def matching_ids(connection: Connection, wanted: Filter) -> Indices:
    ids = connection.scalars(select(pictures.c.id).where(*_conditions(wanted))).all()
    return np.sort(np.array(ids, dtype=np.int64))


def page(connection: Connection, wanted: Filter, after: int, limit: int) -> Sequence[int]:
    query = select(pictures.c.id).where(pictures.c.id > after, *_conditions(wanted))
    return connection.scalars(query.order_by(pictures.c.id).limit(limit)).all()


def folder_prefix(folder: str | None) -> str:
    """What the paths inside a folder start with."""
    name = as_text(folder or "").strip("/")
    return f"{name}/" if name not in {"", "."} else ""


def _conditions(wanted: Filter) -> Conditions:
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
    if of_one_place := list(_place_conditions(wanted)):
        yield exists().where(places.c.picture_id == pictures.c.id, IS_LIVE, *of_one_place)


def _place_conditions(wanted: Filter) -> Conditions:
    has_field = exists().where(fields.c.place_id == places.c.id)
    if prefix := folder_prefix(wanted.folder):
        # LIKE would ignore case on SQLite.
        yield func.substr(places.c.path, 1, len(prefix)) == prefix
    for name, value in wanted.fields:
        yield has_field.where(fields.c.name == name, fields.c.value == value)
    for word in as_text(wanted.q or "").split():
        texts = (places.c.path, places.c.external_id, pictures.c.caption)
        yield or_(
            *(text.is_not(None) & text.icontains(word, autoescape=True) for text in texts),
            has_field.where(fields.c.value.icontains(word, autoescape=True)),
        )
