"""Searching by example or by words."""

from typing import Annotated

from fastapi import Form, UploadFile
from pydantic import Json

from lookalike.web import answers
from lookalike.web.answers import Results, UploadResults
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.queries import Search, SearchOptions
from lookalike.workflows import uploads
from lookalike.workflows.search import Query
from lookalike.workflows.search import search as rank

router = api_router("Search")


@router.post("/search")
@open_to("searcher")
def search(installation: Served, body: Search) -> Results:
    """Nearest first, without the query and the marked pictures. Nothing is logged."""
    ranking = rank(installation, body.as_query(installation), body.as_options())
    return answers.results(installation.settings.root_path, ranking)


@router.post("/search/upload", response_model=UploadResults)
@open_to("searcher")
def search_with_a_file(
    installation: Served,
    file: UploadFile,
    options: Annotated[
        Json[SearchOptions] | None, Form(description="As for a search, in JSON.")
    ] = None,
) -> Results:
    """The picture does not join the collection. If it is there already, it comes first."""
    upload_id = uploads.from_stream(installation, file.file)
    wanted = (options or SearchOptions()).as_options()
    ranking = rank(installation, Query(upload_id=upload_id), wanted)
    return answers.results(installation.settings.root_path, ranking, upload_id)
