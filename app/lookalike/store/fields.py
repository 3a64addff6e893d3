"""Catalogue fields, which belong to a place."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from lookalike.store.tables import fields


def of_places(connection: Connection, place_ids: Collection[int]) -> dict[int, dict[str, str]]:
    found: dict[int, dict[str, str]] = {place_id: {} for place_id in place_ids}
    query = select(fields).where(fields.c.place_id.in_(place_ids)).order_by(fields.c.name)
    for field in connection.execute(query):
        found[field.place_id][field.name] = field.value
    return found
