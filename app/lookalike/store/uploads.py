"""Query pictures, kept so that a search can be paged, refined and trained on."""

import secrets
from datetime import datetime

from sqlalchemy import Connection, delete, exists, insert, select

from lookalike.arrays import Vectors
from lookalike.store.database import Record
from lookalike.store.tables import sessions, upload_vectors, uploads
from lookalike.store.vectors import decode, encode


def add(connection: Connection, digest: str, preview: bytes | None) -> str:
    upload_id = secrets.token_urlsafe(16)
    connection.execute(insert(uploads), {"id": upload_id, "digest": digest, "preview": preview})
    return upload_id


def get(connection: Connection, upload_id: str) -> Record | None:
    return connection.execute(select(uploads).where(uploads.c.id == upload_id)).first()


def vector(connection: Connection, upload_id: str, feature: str, version: int) -> Vectors | None:
    query = select(upload_vectors.c.data)
    data = connection.scalar(query.filter_by(upload_id=upload_id, feature=feature, version=version))
    return None if data is None else decode([data])[0]


def save_vector(
    connection: Connection, upload_id: str, feature: str, version: int, values: Vectors
) -> None:
    key = {"upload_id": upload_id, "feature": feature}
    connection.execute(delete(upload_vectors).filter_by(**key))
    connection.execute(insert(upload_vectors), key | {"version": version, "data": encode(values)})


def drop_unused(connection: Connection, before: datetime) -> None:
    used = exists().where(sessions.c.upload_id == uploads.c.id)
    connection.execute(delete(uploads).where(uploads.c.created_at < before, ~used))
