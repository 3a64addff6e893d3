"""Catalogue fields, which belong to a place."""

from collections.abc import Collection

from sqlalchemy import Connection, exists, select, update

from lookalike.store import places as place_store
from lookalike.store.tables import fields, places


def of_places(connection: Connection, place_ids: Collection[int]) -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = {place_id: {} for place_id in place_ids}
    query = select(fields).where(fields.c.place_id.in_(place_ids)).order_by(fields.c.name)
    for field in connection.execute(query):
        found[field.place_id][field.name] = field.value
    return found


def follow_moves(connection: Connection, picture_ids: Collection[int]) -> None:
    """Hand the fields and id of a vanished file to a place of the same picture that has none."""
    has_fields = exists().where(fields.c.place_id == places.c.id)
    is_described = (has_fields | places.c.external_id.is_not(None)).label("is_described")
    query = select(*places.c["id", "picture_id", "status", "external_id"], is_described)
    found = connection.execute(
        query.where(places.c.picture_id.in_(picture_ids)).order_by(places.c.id)
    ).all()
    heirs: dict[int, list[int]] = {}
    for place in found:
        if place.status != place_store.Status.GONE and not place.is_described:
            heirs.setdefault(place.picture_id, []).append(place.id)
    for place in found:
        vanished = place.status == place_store.Status.GONE
        if vanished and place.is_described and heirs.get(place.picture_id):
            heir = heirs[place.picture_id].pop()
            move = update(fields).where(fields.c.place_id == place.id).values(place_id=heir)
            connection.execute(move)
            for key, external_id in ((place.id, None), (heir, place.external_id)):
                place_store.set_values(connection, [{"place_id": key, "external_id": external_id}])
