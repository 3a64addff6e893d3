"""Keeping a file's fields and external id, its description, with its picture when files move."""

from collections.abc import Collection, Mapping, Sequence
from itertools import batched

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from lookalike.store import places as place_store
from lookalike.store.database import MAX_PARAMETERS, Record
from lookalike.store.places import IS_LIVE, Status
from lookalike.store.tables import arrivals, fields, places

_IS_DESCRIBED = exists().where(fields.c.place_id == places.c.id) | places.c.external_id.is_not(None)
_PLACES = select(
    *places.c["id", "picture_id", "path", "status", "external_id"],
    _IS_DESCRIBED.label("is_described"),
).order_by(places.c.id)


def follow(connection: Connection, picture_ids: Collection[int]) -> None:
    """Hand the description of a vanished file to a place of the same picture that has none."""
    found = connection.execute(_PLACES.where(places.c.picture_id.in_(picture_ids))).all()
    heirs: dict[int, list[int]] = {}
    for place in found:
        if place.status != Status.GONE and not place.is_described:
            heirs.setdefault(place.picture_id, []).append(place.id)
    moves = [
        (place, heirs[place.picture_id].pop())
        for place in found
        if place.status == Status.GONE and place.is_described and heirs.get(place.picture_id)
    ]
    _hand_over(connection, moves)


def note_arrivals(connection: Connection, former: Mapping[int, int | None]) -> None:
    """These places now hold another picture than the one given. New files matter only after one."""
    if not (any(former.values()) or any_arrivals(connection)):
        return
    noted = connection.scalars(select(arrivals.c.place_id).where(arrivals.c.place_id.in_(former)))
    if new := former.keys() - set(noted):
        rows = [{"place_id": key, "former_picture_id": former[key]} for key in new]
        connection.execute(insert(arrivals), rows)


def any_arrivals(connection: Connection) -> bool:
    return connection.execute(select(exists().select_from(arrivals))).scalar_one()


def judge_arrivals(connection: Connection) -> set[int]:
    """Tell edited files from those that took another's name, once no file is left to read.

    An edited file keeps its description. In the other case, it is set aside as if its file had
    vanished. Returns the pictures to settle, which hands those descriptions on.
    """
    former = arrivals.c.former_picture_id
    query = _PLACES.add_columns(former).join(arrivals).where(IS_LIVE)
    changed = connection.execute(query.where(places.c.picture_id.is_distinct_from(former))).all()
    connection.execute(delete(arrivals))
    described = [place for place in changed if place.is_described and place.former_picture_id]
    if not described:
        return set()
    arrived = {place.picture_id for place in changed}
    bring_their_own = {place.former_picture_id for place in described}
    vanished = select(places.c.picture_id).where(places.c.status == Status.GONE, _IS_DESCRIBED)
    bring_their_own.update(connection.scalars(vanished))
    displaced = [
        place
        for place in described
        if place.former_picture_id in arrived or place.picture_id in bring_their_own
    ]
    for batch in batched(displaced, MAX_PARAMETERS, strict=False):
        _set_aside(connection, batch)
    return {key for place in displaced for key in (place.picture_id, place.former_picture_id)}


def _set_aside(connection: Connection, displaced: Sequence[Record]) -> None:
    # In no folder, so that no scan takes it for a file.
    new = insert(places).values(status=Status.GONE, raw_path=b"displaced")
    rows = [{"path": place.path, "picture_id": place.former_picture_id} for place in displaced]
    ids = connection.scalars(new.returning(places.c.id, sort_by_parameter_order=True), rows)
    _hand_over(connection, list(zip(displaced, ids, strict=True)))


def _hand_over(connection: Connection, moves: Sequence[tuple[Record, int]]) -> None:
    """From a place to the id of one that has no description."""
    if not moves:
        return
    move = update(fields).where(fields.c.place_id == bindparam("source"))
    pairs = [{"source": place.id, "heir": heir} for place, heir in moves]
    connection.execute(move.values(place_id=bindparam("heir")), pairs)
    given_up = [{"place_id": place.id, "external_id": None} for place, _ in moves]
    taken = [{"place_id": heir, "external_id": place.external_id} for place, heir in moves]
    place_store.set_values(connection, given_up + taken)
