"""The command line. Each command imports its work lazily, so that help is instant."""

import atexit
import gc
import logging
import sys
from typing import Annotated
lazy from importlib.metadata import version

from typer import Exit, Option, Typer

from lookalike.cli.backup import backup, move_database, restore
from lookalike.cli.cluster import cluster
from lookalike.cli.duplicates import duplicates
from lookalike.cli.evaluate import evaluate
from lookalike.cli.ingest import ingest
from lookalike.cli.search import search
from lookalike.cli.serve import serve, worker
from lookalike.cli.train import train
from lookalike.cli.transfer import exports, imports
from lookalike.errors import LookalikeError
from lookalike.logs import start_logging

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    serve,
    ingest,
    search,
    train,
    cluster,
    evaluate,
    duplicates,
    worker,
    backup,
    restore,
    move_database,
):
    app.command()(command)
app.add_typer(imports)
app.add_typer(exports)


def _show_version(asked: bool) -> None:
    if asked:
        print(version("lookalike"))
        raise Exit


@app.callback()
def _lookalike(
    _: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Image search that learns from its users' marks. LOOKALIKE_* variables configure it."""


def main() -> None:
    start_logging(logging.WARNING)
    # For the process that clears up after a stopped worker, and would call its job a leak.
    sys.warnoptions.append("ignore:resource_tracker:UserWarning")
    # Collecting the libraries' objects at exit would take a fifth of a short command's time.
    atexit.register(gc.freeze)
    try:
        app()
    except LookalikeError as error:
        sys.exit(f"Error: {error}")
