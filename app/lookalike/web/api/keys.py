"""Access keys."""

from datetime import datetime

from lookalike.web.answers import Answer, Items
from lookalike.web.api.sessions import Exclusion
from lookalike.web.guard import Served, api_router
from lookalike.web.values import Body, Name, Number
from lookalike.workflows import access
from lookalike.workflows.access import KeyRole

router = api_router("Keys")


class NewKey(Body):
    name: Name
    role: KeyRole = "searcher"


class Secret(Answer):
    id: int
    name: str
    role: KeyRole
    key: str


class Key(Answer):
    id: int
    name: str
    role: KeyRole
    built_in: bool
    revoked: bool
    excluded: bool
    sessions: int
    created_at: datetime


@router.get("/keys")
def list_keys(installation: Served) -> Items[Key]:
    return Items(items=[Key.model_validate(row) for row in access.every_key(installation)])


@router.post("/keys", status_code=201)
def create_key(installation: Served, body: NewKey) -> Secret:
    """The key is shown this once: only its digest is stored."""
    key_id, key = access.create_key(installation, body.name, body.role)
    return Secret(id=key_id, name=body.name, role=body.role, key=key)


@router.patch("/keys/{key_id}", status_code=204)
def exclude_key(installation: Served, key_id: Number, body: Exclusion) -> None:
    """Leaves all of its sessions out of training, or takes them back in."""
    access.exclude_key(installation, key_id, excluded=body.excluded)


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(installation: Served, key_id: Number) -> None:
    """Its sessions stay in the log."""
    access.revoke_key(installation, key_id)
