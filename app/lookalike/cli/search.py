"""`lookalike search`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from lookalike.cli.output import printable
lazy from lookalike.settings import load_settings
lazy from lookalike.store.filters import Filter
lazy from lookalike.web.answers import results
lazy from lookalike.workflows.browsing import within
lazy from lookalike.workflows.installation import Installation
lazy from lookalike.workflows.search import Options, Query
lazy from lookalike.workflows.search import search as rank
lazy from lookalike.workflows.uploads import from_file


def search(
    picture: Annotated[Path | None, Argument(help="A picture to find the likes of.")] = None,
    text: Annotated[str | None, Option(help="Words to search by. Needs siglip2.")] = None,
    limit: Annotated[int, Option(min=1, max=1000, help="How many results.")] = 20,
    folder: Annotated[
        str | None, Option(help="Only within this folder, on disk or as results show it.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print what REST answers.")] = False,
) -> None:
    """Search the collection. Prints distance, id and path, nearest first."""
    words = (text or "").strip() or None
    if (picture is None) == (words is None):
        raise BadParameter("give either a picture or --text.")
    settings = load_settings()
    with Installation.existing(settings) as installation:
        wanted = within(installation, folder) if folder else Filter()
        query = Query(upload_id=from_file(installation, picture) if picture else None, text=words)
        ranking = rank(installation, query, Options(filter=wanted, limit=limit))
    if as_json:
        print(results(settings.root_path, ranking, query.upload_id).model_dump_json(indent=2))
    else:
        for found, distance in ranking.results:
            print(f"{distance:.4f}\t{found.id}\t{printable(found.path)}")
