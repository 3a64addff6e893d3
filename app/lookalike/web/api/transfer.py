"""Getting data out and in."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import Form, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import Field

from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.values import Body, Id, Name, Number
from lookalike.workflows.transfer import arrays, fields, log_import
from lookalike.workflows.transfer.fields import FieldsReport
from lookalike.workflows.transfer.listing import listing
from lookalike.workflows.transfer.log_export import export_log
from lookalike.workflows.transfer.log_import import LogReport
from lookalike.workflows.transfer.originals import archive
from lookalike.workflows.transfer.text import UTF_8

router = api_router("Import and export")

_MEDIA_TYPES = {
    "csv": "text/csv",
    "zip": "application/zip",
    "jsonl": "application/jsonl",
    "npz": "application/octet-stream",
}


class Selection(Body):
    image_ids: Annotated[list[Id], Field(max_length=10_000)]

    model_config = {"json_schema_extra": {"examples": [{"image_ids": [1, 2, 3]}]}}


def _answers_with(suffix: str, *failures: int) -> dict[str, Any]:
    content: dict[str, Any] = {_MEDIA_TYPES[suffix]: {}}
    answer = {"description": f"A .{suffix} file.", "content": content}
    responses: dict[int, Any] = {200: answer} | {status: {} for status in failures}
    return {"response_class": StreamingResponse, "responses": responses}


def _download(name: str, chunks: Iterable[bytes]) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(chunks, 200, headers, _MEDIA_TYPES[name.rpartition(".")[2]])


@router.post("/exports/csv", **_answers_with("csv"))
@open_to("searcher")
def export_pictures_as_csv(installation: Served, body: Selection) -> StreamingResponse:
    """Paths, metadata and fields, in the order given. No cell runs as a formula."""
    return _download("lookalike.csv", listing(installation, body.image_ids))


@router.post("/exports/zip", **_answers_with("zip"))
@open_to("searcher")
def export_pictures_as_zip(installation: Served, body: Selection) -> StreamingResponse:
    """The original files. Any that cannot be read are listed in `not-included.csv`."""
    return _download("lookalike.zip", archive(installation, body.image_ids))


@router.get("/exports/fields", **_answers_with("csv"))
def export_fields(installation: Served) -> StreamingResponse:
    """The whole collection as a sheet to fill in and import again."""
    return _download("lookalike-fields.csv", listing(installation, None))


@router.post("/imports/fields")
def import_fields(
    installation: Served,
    file: UploadFile,
    encoding: Annotated[Name, Form(description="Such as utf-16 or cp1252.")] = UTF_8,
    key: Annotated[
        Name | None,
        Form(description="The column of paths or file names, if its name does not say so."),
    ] = None,
    dry_run: Annotated[bool, Form(description="Only report what would match.")] = False,
) -> FieldsReport:
    """Sets catalogue fields from CSV. An empty cell clears its field. A bad file changes nothing.

    `problems` lists the first 10,000 rows that were left out.
    """
    return fields.import_fields(
        installation, file.file, encoding=encoding, key=key, dry_run=dry_run
    )


@router.get("/exports/feedback", **_answers_with("jsonl"))
def export_feedback(installation: Served) -> StreamingResponse:
    """A session on each line, with pictures by content hash, so that it fits any installation."""
    return _download("lookalike-feedback.jsonl", export_log(installation))


@router.post("/imports/feedback")
def import_feedback(installation: Served, file: UploadFile) -> LogReport:
    """Safe to repeat. A bad file changes nothing. A session is `skipped` if no mark matches."""
    return log_import.import_log(installation, file.file)


@router.get("/exports/vectors", **_answers_with("npz", 409))
def export_vectors(installation: Served, metric: Number | None = None) -> StreamingResponse:
    """Each feature's vectors, and their `points` under the active metric or the one named."""
    return _download("lookalike-vectors.npz", arrays.vectors(installation, metric))


@router.get("/exports/metric", **_answers_with("npz", 409))
def export_metric(installation: Served, metric: Number | None = None) -> StreamingResponse:
    """The active version, or the one named. `Metric.from_bytes` reads it."""
    return _download("lookalike-metric.npz", [arrays.metric(installation, metric).to_bytes()])
