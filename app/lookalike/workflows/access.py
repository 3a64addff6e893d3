"""Keys, and who stands behind a request."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import ConflictError, NotFoundError
from lookalike.store.database import Record
from lookalike.workflows.installation import Installation
from lookalike.workflows.reading import digest_of

type KeyRole = Literal["searcher", "admin"]


@dataclass(frozen=True)
class Caller:
    name: str
    role: KeyRole | Literal["visitor"]
    key_id: int | None = None
    visitor: str | None = None

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"


def new_secret() -> str:
    # Keys are random and long, so a fast digest protects them as well as a slow one would.
    return secrets.token_hex(24)


def identify(installation: Installation, key: str) -> Caller | None:
    if not (row := store.keys.look_up(installation.database, digest_of(key.encode()))):
        return None
    key_id, name, role = row
    return Caller(name, role, key_id)


def visitor(cookie: str) -> Caller:
    return Caller("visitor", "visitor", visitor=digest_of(cookie.encode()))


def install_admin_key(installation: Installation) -> str:
    """The key from the settings, or else the one generated at the first start."""
    configured = installation.settings.admin_key
    with installation.database.write() as connection:
        key = (
            configured.get_secret_value()
            if configured
            else installation.files.admin_key(new_secret())
        )
        digest = digest_of(key.encode())
        built_in = store.keys.built_in(connection)
        same = store.keys.by_digest(connection, digest)
        if same and built_in and same.id != built_in.id:
            raise ConflictError(f"LOOKALIKE_ADMIN_KEY is already the key of {same.name!r}.")
        if built_in:
            store.keys.set_values(connection, built_in.id, digest=digest)
        else:
            store.keys.add(connection, name="admin", role="admin", digest=digest, built_in=True)
    return key


def create_key(installation: Installation, name: str, role: KeyRole) -> tuple[int, str]:
    key = new_secret()
    with installation.database.write() as connection:
        return store.keys.add(connection, name=name, role=role, digest=digest_of(key.encode())), key


def every_key(installation: Installation) -> Sequence[Record]:
    with installation.database.read() as connection:
        return store.keys.every(connection)


def revoke_key(installation: Installation, key_id: int) -> None:
    """Its sessions stay in the log."""
    with installation.database.write() as connection:
        if _existing(connection, key_id).built_in:
            raise ConflictError(
                "The built-in admin key cannot be revoked. To replace it, set LOOKALIKE_ADMIN_KEY "
                "or delete admin.key in the data folder, and restart."
            )
        store.keys.set_values(connection, key_id, digest=None)


def exclude_key(installation: Installation, key_id: int, *, excluded: bool) -> None:
    with installation.database.write() as connection:
        store.keys.set_values(connection, _existing(connection, key_id).id, excluded=excluded)


def _existing(connection: Connection, key_id: int) -> Record:
    if (key := store.keys.get(connection, key_id)) is None:
        raise NotFoundError(f"There is no key {key_id}.")
    return key
