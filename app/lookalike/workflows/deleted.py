"""Pictures that were deleted while their files remain, and bringing them back."""

from dataclasses import dataclass

from lookalike import store
from lookalike.errors import NotFoundError
from lookalike.store.pictures import Status
from lookalike.store.places import Status as PlaceStatus
from lookalike.store.places import as_text
from lookalike.workflows.browsing import Page
from lookalike.workflows.installation import Installation


@dataclass(frozen=True)
class Deleted:
    id: int
    folder: str
    path: str


def page(installation: Installation, after: int, limit: int) -> Page[Deleted]:
    with installation.database.read() as connection:
        ids = store.pictures.deleted_with_a_file(connection, after, limit + 1)
        places = store.places.of_pictures(connection, ids[:limit])
    first = (places[key][0] for key in ids[:limit] if key in places)
    items = [Deleted(place.picture_id, as_text(place.raw_root), place.path) for place in first]
    return Page(items, ids[limit - 1] if len(ids) > limit else None)


def restore(installation: Installation, picture_id: int) -> None:
    """It is back, with its id, fields and marks, once the worker has read its file again."""
    with installation.database.write() as connection:
        if picture_id not in store.pictures.deleted_with_a_file(connection, picture_id - 1, 1):
            raise NotFoundError(f"No folder holds a deleted picture {picture_id}.")
        store.pictures.set_values(connection, [picture_id], status=Status.MISSING)
        places = store.places.of_pictures(connection, [picture_id])[picture_id]
        unread = [{"place_id": place.id, "status": PlaceStatus.PENDING} for place in places]
        store.places.set_values(connection, unread)
