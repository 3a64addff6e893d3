"""Copies of a picture: finding them, and deciding about them."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, WithJsonSchema

from lookalike.web.answers import Answer, Image, Page, image
from lookalike.web.guard import Served, api_router
from lookalike.web.values import Body, Id, Number
from lookalike.workflows.duplicates import finding, review
from lookalike.workflows.duplicates.finding import DuplicateSearch

router = api_router("Duplicates")

Limit = Annotated[int, Field(ge=1, le=100)]


class Copy(Image):
    file_size: int | None
    """In bytes."""
    taken_at: Annotated[datetime, WithJsonSchema({"type": "string"})] | None
    places: list[review.File]
    """The first 50."""
    place_count: int
    only_uploaded: bool
    """No folder within reach holds it, so deleting it may erase its only file."""


class DuplicateGroup(Answer):
    id: int
    size: int
    images: list[Copy]
    """At most 50. The first is suggested as the best: most pixels, a date, the largest file."""


class Alignment(Answer):
    box: list[float] | None
    """Left, top, right and bottom as fractions, or null if the two cannot be lined up."""


class NotDuplicates(Body):
    image_ids: Annotated[list[Id], Field(min_length=1, max_length=review.MOST_SHOWN)]
    """Pictures of one group. Each is set apart from all the others in it."""


class NewDismissal(Answer):
    id: int


class Dismissal(NewDismissal):
    created_at: datetime
    images: list[Image]
    """Those that were set apart."""
    others: list[Image]
    """The rest of their group, up to 50."""


@router.get("/duplicates/search")
def get_duplicate_search(installation: Served) -> DuplicateSearch:
    return finding.describe(installation)


@router.post("/duplicates/search", status_code=202)
def start_duplicate_search(installation: Served) -> DuplicateSearch:
    """Checks the pictures that are new since the last search. Ask until the status is `idle`."""
    finding.start(installation)
    return finding.describe(installation)


@router.delete("/duplicates/search", status_code=204)
def stop_duplicate_search(installation: Served) -> None:
    """What it found stays, and the next search goes on from there."""
    finding.stop(installation)


@router.get("/duplicates")
def list_duplicates(
    installation: Served, limit: Limit = 20, cursor: Number = 0
) -> Page[DuplicateGroup]:
    """Groups of copies, in the order in which they were found."""
    root, page = installation.settings.root_path, review.groups(installation, cursor, limit)
    items = [
        DuplicateGroup(
            id=group.id, size=group.size, images=[image(Copy, root, copy) for copy in group.images]
        )
        for group in page.items
    ]
    return Page(items=items, next=page.next)


@router.get("/duplicates/identical")
def list_identical_files(installation: Served, limit: Limit = 20, cursor: Number = 0) -> Page[Copy]:
    """Pictures that lie in several places, byte for byte. These need no search."""
    page = review.identical(installation, cursor, limit)
    items = [image(Copy, installation.settings.root_path, copy) for copy in page.items]
    return Page(items=items, next=page.next)


@router.get("/duplicates/alignment")
def get_alignment(installation: Served, image_id: Number, other_id: Number) -> Alignment:
    """Where the other picture lies in this one."""
    return Alignment(box=review.alignment(installation, image_id, other_id))


@router.post("/duplicates/dismissals", status_code=201)
def dismiss_duplicates(installation: Served, body: NotDuplicates) -> NewDismissal:
    """Says "not a duplicate". No later search puts these pictures together again."""
    return NewDismissal(id=review.dismiss(installation, body.image_ids))


@router.get("/duplicates/dismissals")
def list_dismissals(
    installation: Served, limit: Limit = 20, cursor: Number | None = None
) -> Page[Dismissal]:
    """Newest first."""
    root, page = installation.settings.root_path, review.dismissals(installation, cursor, limit)
    items = [
        Dismissal(
            id=item.id,
            created_at=item.created_at,
            images=[image(Image, root, picture) for picture in item.images],
            others=[image(Image, root, picture) for picture in item.others],
        )
        for item in page.items
    ]
    return Page(items=items, next=page.next)


@router.delete("/duplicates/dismissals/{dismissal_id}", status_code=204)
def take_back_dismissal(installation: Served, dismissal_id: Number) -> None:
    """Its pictures are a group again, unless another dismissal keeps them apart."""
    review.take_back(installation, dismissal_id)
