"""`lookalike cluster`."""

from typing import Annotated

from typer import Option
lazy from rich.console import Console

from lookalike.cli.output import counted, printable
from lookalike.errors import LookalikeError
lazy from lookalike.jobs.lanes import clustering_lane
lazy from lookalike.jobs.worker import working
lazy from lookalike.settings import load_settings
lazy from lookalike.workflows.clustering.views import get, request
lazy from lookalike.workflows.installation import Installation


def cluster(
    k: Annotated[
        int | None,
        Option("--clusters", "-k", min=1, help="How many. By default, more for more pictures."),
    ] = None,
) -> None:
    """Cluster the collection now, and draw its map for the Explore page."""
    with Installation(load_settings()) as installation:
        run = request(installation, k)
        with (
            Console(stderr=True).status("Clustering"),
            working(installation, [clustering_lane()]) as work,
        ):
            while not (found := get(installation, run.id)).run.is_finished:
                work.wait(0.2)
    if found.run.status == "failed":
        raise LookalikeError(f"Clustering {run.id} failed. {found.run.reason}")
    print(f"Clustering {run.id}: {counted(len(found.clusters), 'cluster')}.")
    for each in found.clusters:
        about = each.name or f"like {each.cover[0].path}" if each.cover else ""
        print(f"{each.id:>6}  {counted(each.size, 'picture'):>16}  {printable(about)}")
