"""Shapes that several routes answer with. The command line prints them too."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from lookalike.workflows.browsing import Picture
from lookalike.workflows.search import Ranking

API = "/api/v1"


class Answer(BaseModel):
    model_config = ConfigDict(
        from_attributes=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Items[T](Answer):
    items: list[T]


class Page[T](Items[T]):
    next: int | None
    """The `cursor` of the next page, or null at the end."""


class Image(Answer):
    id: int
    path: str
    """Relative to the folder that was added. An upload's is its file name."""
    width: int
    height: int
    external_ids: list[str]
    """A catalogue's own ids for it."""
    thumbnail_url: str


class Result(Image):
    distance: float


class Results(Answer):
    metric: int
    """The metric version that ranked them."""
    results: list[Result]


class UploadResults(Results):
    upload_id: str
    """Stands for the picture in further searches and in sessions."""


def thumbnail_url(root: str, picture_id: int) -> str:
    return f"{root}{API}/images/{picture_id}/thumbnail"


def image[T: Image](shape: type[T], root: str, picture: Picture, **more: object) -> T:
    """A picture in one of the shapes that extend Image. `root` is the root_path setting."""
    url = thumbnail_url(root, picture.id)
    return shape.model_validate({**vars(picture), "thumbnail_url": url, **more})


def results(root: str, ranking: Ranking, upload_id: str | None = None) -> Results:
    if upload_id is None:
        return Results(**plain_results(root, ranking))
    return UploadResults(**plain_results(root, ranking), upload_id=upload_id)


def plain_results(root: str, ranking: Ranking) -> dict[str, Any]:
    """What `Results` holds, unchecked."""
    found = [
        {**vars(picture), "thumbnail_url": thumbnail_url(root, picture.id), "distance": distance}
        for picture, distance in ranking.results
    ]
    return {"metric": ranking.metric, "results": found}
