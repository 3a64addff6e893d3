"""`lookalike train`."""

from typing import Annotated

from typer import Exit, Option
lazy from rich.console import Console

lazy from lookalike.jobs.lanes import learning_lane
lazy from lookalike.jobs.worker import working
lazy from lookalike.settings import load_settings
lazy from lookalike.workflows.installation import Installation
lazy from lookalike.workflows.versions import get, request_run


def train(
    learner: Annotated[
        str | None,
        Option(help="A learner to put live as asked, such as lrml. The default must prove itself."),
    ] = None,
) -> None:
    """Learn a metric from the feedback log now."""
    with Installation(load_settings()) as installation:
        run = request_run(installation, learner)
        with (
            Console(stderr=True).status(f"Training version {run.version}"),
            working(installation, [learning_lane(long_running=False)]) as work,
        ):
            while not (run := get(installation, run.version)).is_finished:
                work.wait(0.2)
    print(f"Version {run.version} ({run.learner}): {run.status}. {run.reason}")
    if run.status == "failed":
        raise Exit(1)
