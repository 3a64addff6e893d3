"""What a catalogue says about places: its own ids for them, and their fields."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import batched, groupby
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from lookalike.store import fields as field_store
from lookalike.store import state
from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.pictures import HOLDS_NO_DELETED, IS_STILL_PRESENT
from lookalike.store.places import IS_LIVE
from lookalike.store.tables import fields, folders, pictures, places

type Changes = Mapping[str, str | None]
"""Values by field name. None takes a field away."""

_IN_COLLECTION = select(places).join(pictures).where(IS_LIVE, IS_STILL_PRESENT)


def entry(connection: Connection, external_id: str) -> Record | None:
    """The place with this id, if its picture is in the collection."""
    return connection.execute(_IN_COLLECTION.where(places.c.external_id == external_id)).first()


def entries(connection: Connection, after: str, limit: int) -> Sequence[Record]:
    query = _IN_COLLECTION.where(places.c.external_id > after).order_by(places.c.external_id)
    return connection.execute(query.limit(limit)).all()


def holders(connection: Connection, external_ids: Collection[str]) -> Sequence[Record]:
    """The places with these ids, vanished ones too."""
    return connection.execute(select(places).where(places.c.external_id.in_(external_ids))).all()


def every_place(connection: Connection) -> Iterable[Record]:
    columns = *places.c["id", "picture_id", "path", "external_id"], folders.c.raw_path
    query = _IN_COLLECTION.with_only_columns(*columns).outerjoin(folders).order_by(places.c.id)
    return connection.execute(query)


def field_names(connection: Connection, picture_ids: Iterable[int] | None = None) -> list[str]:
    """Those of some pictures, or of all."""
    query = select(fields.c.name).distinct().join(places).where(IS_LIVE, HOLDS_NO_DELETED)
    if picture_ids is None:
        return sorted(connection.scalars(query))
    names = {
        *connection.scalars(query.where(places.c.picture_id.in_(ids)))
        for ids in batched(picture_ids, MAX_PARAMETERS, strict=False)
    }
    return sorted(names)


def commonest_values(connection: Connection, most: int) -> dict[str, list[str]]:
    rank = func.row_number().over(
        partition_by=fields.c.name, order_by=(func.count().desc(), fields.c.value)
    )
    ranked = (
        select(fields.c.name, fields.c.value, rank.label("rank"))
        .join(places)
        .where(IS_LIVE, HOLDS_NO_DELETED)
        .group_by(fields.c.name, fields.c.value)
        .subquery()
    )
    rows = connection.execute(
        select(ranked).where(ranked.c.rank <= most).order_by(ranked.c.name, ranked.c.rank)
    )
    return {name: [row.value for row in group] for name, group in groupby(rows, lambda r: r.name)}


def change_fields(connection: Connection, changes: Mapping[int, Changes]) -> None:
    """By place id. Writes only what differs, so that a repeated sync leaves cached filters be."""
    present = field_store.of_places(connection, changes)
    differing: list[dict[str, Any]] = [
        {"place_id": place_id, "name": name, "value": value}
        for place_id, values in changes.items()
        for name, value in values.items()
        if present[place_id].get(name) != value
    ]
    if stale := [row for row in differing if row["name"] in present[row["place_id"]]]:
        which = delete(fields).filter_by(place_id=bindparam("place_id"), name=bindparam("name"))
        connection.execute(which, stale)
    if new := [row for row in differing if row["value"] is not None]:
        connection.execute(insert(fields), new)
    if differing:
        state.next_change(connection)


def replace_fields(connection: Connection, place_id: int, values: Changes) -> None:
    present = field_store.of_places(connection, [place_id])[place_id]
    change_fields(connection, {place_id: {**dict.fromkeys(present), **values}})
