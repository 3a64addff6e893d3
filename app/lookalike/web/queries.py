"""What a request searches for, and how it narrows the collection."""

from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from lookalike.store.filters import EVERYTHING, Filter, Orientation
from lookalike.web.values import Body, Day, FieldValue, Id, Limit, Name, Number, Text
from lookalike.workflows import catalogue, search
from lookalike.workflows.feedback import MAX_MARKS
from lookalike.workflows.installation import Installation

_MAX_FIELDS = 50

Marked = Annotated[list[Id], Field(max_length=MAX_MARKS)]
Words = Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class Query(Body):
    """Exactly one of the four."""

    image_id: Id | None = None
    external_id: Name | None = None
    """A catalogue's own id for a picture."""
    upload_id: Name | None = None
    text: Words | None = None
    """Needs the siglip2 feature."""

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if [self.image_id, self.external_id, self.upload_id, self.text].count(None) != 3:
            raise ValueError("give exactly one of image_id, external_id, upload_id and text")
        return self

    def as_query(self, installation: Installation) -> search.Query:
        if self.external_id is not None:
            return search.Query(catalogue.picture_id(installation, self.external_id))
        return search.Query(self.image_id, self.upload_id, self.text)


class _Conditions(Body):
    folder: Text | None = None
    """A path as results show it. Subfolders are included."""
    taken_from: Day | None = None
    taken_to: Day | None = None
    orientation: Orientation | None = None
    min_side: Number | None = None
    """The least length of the longer side, in pixels."""
    max_side: Number | None = None
    q: Annotated[Text, StringConstraints(max_length=200)] | None = None
    """Words that must each occur in a path, a caption, an external id or a field's value."""
    cluster: Number | None = None
    """The id of a cluster, from any clustering that is kept."""

    def _conditions(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _Conditions.model_fields}


class PictureFilter(_Conditions):
    fields: Annotated[dict[Name, FieldValue], Field(max_length=_MAX_FIELDS)] = {}
    """Catalogue fields and the values that they must have."""

    def as_filter(self) -> Filter:
        return Filter(**self._conditions(), fields=tuple(sorted(self.fields.items())))


class Browsing(_Conditions):
    """The same filter as query parameters, with a place in the list."""

    field: Annotated[list[Text], Field(max_length=_MAX_FIELDS)] = []
    """A catalogue field and its value, as `name=value`. May be repeated."""
    limit: Limit = 20
    cursor: Number = 0

    def as_filter(self) -> Filter:
        fields = tuple(pair.partition("=")[::2] for pair in self.field)
        return Filter(**self._conditions(), fields=fields)


class SearchOptions(Body):
    relevant: Marked = Field(default_factory=list)
    """Pictures to move towards. Marked pictures are left out of the results."""
    irrelevant: Marked = Field(default_factory=list)
    filter: PictureFilter | None = None
    limit: Limit = 20
    offset: Number = 0
    metric: Id | None = None
    """A version to preview, instead of the active one."""

    def as_options(self) -> search.Options:
        wanted = self.filter.as_filter() if self.filter else EVERYTHING
        return search.Options(
            self.relevant, self.irrelevant, wanted, self.limit, self.offset, self.metric
        )


class Search(SearchOptions, Query):
    """Give exactly one of `image_id`, `external_id`, `upload_id` and `text`."""

    model_config = {"json_schema_extra": {"examples": [{"image_id": 1, "limit": 5}]}}
