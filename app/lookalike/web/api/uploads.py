"""Query pictures, which are searched with but never join the collection."""

from functools import partial
from typing import Annotated, Self

from fastapi import Request, Response, UploadFile
from pydantic import Field, model_validator

from lookalike.web.answers import Answer
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.pictures import JPEG, jpeg
from lookalike.web.values import Body, Id, Name
from lookalike.workflows import uploads

router = api_router("Query pictures")

Fraction = Annotated[float, Field(ge=0, le=1, strict=True)]


class Crop(Body):
    """Give `image_id` or `upload_id`."""

    image_id: Id | None = None
    upload_id: Name | None = None
    box: tuple[Fraction, Fraction, Fraction, Fraction]
    """Left, top, right and bottom, as fractions of the upright picture."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.image_id is None) == (self.upload_id is None):
            raise ValueError("give exactly one of image_id and upload_id")
        return self


class Upload(Answer):
    upload_id: str


@router.post("/uploads", status_code=201)
@open_to("searcher")
def upload_query_picture(installation: Served, file: UploadFile) -> Upload:
    """It is kept for 30 days, or for good once a session refers to it."""
    return Upload(upload_id=uploads.from_stream(installation, file.file))


@router.post("/uploads/crops", status_code=201)
@open_to("searcher")
def crop_query_picture(installation: Served, body: Crop) -> Upload:
    """Makes a query picture of a region."""
    if body.image_id is not None:
        return Upload(upload_id=uploads.crop_picture(installation, body.image_id, body.box))
    return Upload(upload_id=uploads.crop_upload(installation, body.upload_id or "", body.box))


@router.get("/uploads/{upload_id}/thumbnail", **JPEG)
@open_to("searcher")
def get_query_thumbnail(installation: Served, request: Request, upload_id: Name) -> Response:
    upload = uploads.get(installation, upload_id)
    return jpeg(request, upload.digest, partial(uploads.preview, installation, upload))
