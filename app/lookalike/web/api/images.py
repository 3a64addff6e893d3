"""The pictures of the collection."""

from datetime import datetime
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import Query, Request, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import WithJsonSchema

from lookalike.web.answers import Answer, Image, Items, Page, image
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.pictures import JPEG, jpeg
from lookalike.web.queries import Browsing
from lookalike.web.values import Limit, Number, Text
from lookalike.workflows import browsing, collection, deleted, originals

router = api_router("Images")


class ImageDetails(Image):
    taken_at: Annotated[datetime, WithJsonSchema({"type": "string"})] | None
    """ISO 8601 by the camera's clock, so without a time zone."""
    caption: str | None
    places: list[browsing.Place]


class Subfolder(Answer):
    path: str
    images: int


class CatalogueField(Answer):
    name: str
    values: list[str]


class Added(Answer):
    images: int


@router.get("/images")
@open_to("searcher")
def list_images(installation: Served, wanted: Annotated[Browsing, Query()]) -> Page[Image]:
    """In the order in which they were added."""
    page = browsing.page(installation, wanted.as_filter(), wanted.cursor, wanted.limit)
    items = [image(Image, installation.settings.root_path, picture) for picture in page.items]
    return Page(items=items, next=page.next)


@router.post(
    "/images",
    status_code=201,
    responses={200: {"model": Image, "description": "The collection already holds this content."}},
)
def add_image(installation: Served, file: UploadFile, response: Response) -> Image:
    """The picture is searchable on return."""
    picture_id, is_new = collection.upload(installation, file.file, file.filename or "")
    response.status_code = 201 if is_new else 200
    return image(Image, installation.settings.root_path, browsing.details(installation, picture_id))


@router.get("/images/{image_id}")
@open_to("searcher")
def get_image(installation: Served, image_id: Number) -> ImageDetails:
    """With its metadata, and every place where it was found."""
    details = browsing.details(installation, image_id)
    return image(ImageDetails, installation.settings.root_path, details)


@router.delete("/images/{image_id}", status_code=204)
def delete_image(
    installation: Served,
    image_id: Number,
    heir: Annotated[
        Number | None, Query(description="A copy that gets the marks, fields and id that it lacks.")
    ] = None,
) -> None:
    """A file in an added folder stays on disk, and is not indexed again."""
    collection.delete(installation, image_id, heir)


@router.get("/deleted-images")
def list_deleted_images(
    installation: Served, limit: Limit = 100, cursor: Number = 0
) -> Page[deleted.Deleted]:
    """Those whose files are still in an added folder."""
    page = deleted.page(installation, cursor, limit)
    return Page(items=page.items, next=page.next)


@router.post("/deleted-images/{image_id}/restore", status_code=202, response_class=Response)
def restore_image(installation: Served, image_id: Number) -> None:
    """It is back, with its id, fields and marks, once its file has been read again."""
    deleted.restore(installation, image_id)


@router.get("/images/{image_id}/thumbnail", **JPEG)
@open_to("searcher")
def get_thumbnail(installation: Served, request: Request, image_id: Number) -> Response:
    """The whole picture, at most 512 pixels long."""
    picture = originals.present(installation, image_id)
    return jpeg(request, picture.preview_digest, partial(originals.preview, installation, picture))


@router.get(
    "/images/{image_id}/view",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
@open_to("searcher")
def get_large_view(installation: Served, image_id: Number) -> Response:
    """At most 2,048 pixels long, whatever the original's format."""
    view = originals.view(installation, originals.present(installation, image_id))
    # Not by ETag, because the thumbnail stands in while the original is out of reach.
    return Response(view, headers={"Cache-Control": "private, max-age=60"}, media_type="image/jpeg")


@router.get(
    "/images/{image_id}/original",
    response_class=FileResponse,
    responses={200: {"content": {"image/*": {}}}},
)
@open_to("searcher")
def get_original(installation: Served, image_id: Number) -> FileResponse:
    """The file as it is, byte for byte."""
    original = originals.original(installation, image_id)
    return FileResponse(
        original.path,
        media_type=original.media_type,
        filename=PurePosixPath(original.shown_path).name,
        content_disposition_type="inline",
    )


@router.post("/samples", status_code=201)
def add_sample_images(installation: Served) -> Added:
    """Adds the photos that scikit-image ships, to try things out with."""
    return Added(images=collection.add_samples(installation))


@router.get("/subfolders")
@open_to("searcher")
def list_subfolders(installation: Served, parent: Text = "") -> Items[Subfolder]:
    """The folders directly under a path, as `filter.folder` takes them."""
    found = browsing.subfolders(installation, parent)
    return Items(items=[Subfolder(path=path, images=count) for path, count in found.items()])


@router.get("/fields")
@open_to("searcher")
def list_catalogue_fields(installation: Served) -> Items[CatalogueField]:
    """Each with its 100 commonest values."""
    found = browsing.field_values(installation, 100)
    return Items(items=[CatalogueField(name=name, values=found[name]) for name in found])
