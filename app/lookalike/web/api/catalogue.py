"""Pictures under the caller's own ids."""

from typing import Annotated

from fastapi import Form, Response, UploadFile
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    Json,
    StringConstraints,
)

from lookalike.web.answers import Answer, Image, Items, image
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.values import Body, Limit, Name, Text, scalar_as_text
from lookalike.workflows import catalogue
from lookalike.workflows.installation import Installation
from lookalike.workflows.transfer import columns

router = api_router("Catalogue")

# An id may contain slashes.
_ENTRY = "/catalogue/{external_id:path}"

_Value = Annotated[str, StringConstraints(max_length=columns.MAX_VALUE, pattern=r"^[^\x00]*$")]


def _field_name(name: str) -> str:
    return columns.checked_name(columns.tidy(name))


Fields = Annotated[
    dict[
        Annotated[Name, AfterValidator(_field_name)],
        Annotated[
            _Value | None,
            BeforeValidator(scalar_as_text, json_schema_input_type=str | float | bool | None),
            AfterValidator(lambda text: text or None),
        ],
    ],
    Field(max_length=columns.MAX_FIELDS),
]


class FieldChanges(Body):
    fields: Fields
    """Values are kept as text. Null or "" takes a field away."""

    model_config = {"json_schema_extra": {"examples": [{"fields": {"colour": "red"}}]}}


class Entry(Answer):
    external_id: str
    image: Image
    sha256: list[str]
    """Of each file known to be this picture. One that is listed need not be sent again."""
    fields: dict[str, str]


class Entries(Items[Entry]):
    next: str | None
    """The `cursor` of the next page, or null at the end."""


@router.get("/catalogue")
@open_to("searcher")
def list_entries(installation: Served, limit: Limit = 100, cursor: Text = "") -> Entries:
    """Every picture that has an external id, in the order of those ids."""
    entries, following = catalogue.page(installation, cursor, limit)
    return Entries(items=[_answer(installation, entry) for entry in entries], next=following)


@router.put(
    _ENTRY,
    status_code=201,
    responses={200: {"model": Entry, "description": "The id was in use, and has been updated."}},
)
def put_entry(
    installation: Served,
    external_id: Name,
    file: UploadFile,
    response: Response,
    fields: Annotated[
        Json[Fields] | None,
        Form(description="A JSON object that replaces all fields. Left out, they stay."),
    ] = None,
) -> Entry:
    """Adds or replaces the picture under your own id. Safe to repeat; searchable on return."""
    is_new = catalogue.put(installation, external_id, file.file, file.filename or "", fields)
    response.status_code = 201 if is_new else 200
    return get_entry(installation, external_id)


@router.get(_ENTRY)
@open_to("searcher")
def get_entry(installation: Served, external_id: Name) -> Entry:
    return _answer(installation, catalogue.get(installation, external_id))


@router.patch(_ENTRY)
def change_fields(installation: Served, external_id: Name, body: FieldChanges) -> Entry:
    """Sets the fields that are given, and leaves the others alone."""
    catalogue.change_fields(installation, external_id, body.fields)
    return get_entry(installation, external_id)


@router.delete(_ENTRY, status_code=204)
def delete_entry(installation: Served, external_id: Name) -> None:
    """The picture leaves the collection, unless another id or file has it too."""
    catalogue.delete(installation, external_id)


def _answer(installation: Installation, entry: catalogue.Entry) -> Entry:
    shown = image(Image, installation.settings.root_path, entry.picture)
    return Entry.model_validate(vars(entry) | {"image": shown})
