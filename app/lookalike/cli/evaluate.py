"""`lookalike evaluate`."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option
lazy from rich import box
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress
lazy from rich.table import Column, Table

from lookalike.cli.output import printable
from lookalike.errors import InvalidInputError
lazy from lookalike.evaluation.plan import Plan
lazy from lookalike.evaluation.report import render_report, require_plots
lazy from lookalike.evaluation.results import Evaluation
lazy from lookalike.evaluation.tables import describe, tables
lazy from lookalike.settings import load_settings
lazy from lookalike.workflows.evaluation import OnProgress, evaluate_folder


def evaluate(
    folder: Annotated[Path, Argument(help="Holds one subfolder of pictures per category.")],
    learners: Annotated[
        str, Option(help="Learners to compare, with commas, or all.")
    ] = "auto,lrml",
    sessions: Annotated[
        int | None,
        Option(
            min=0, max=1_000_000, help="Simulate one log of this many sessions, not three logs."
        ),
    ] = None,
    noise: Annotated[
        float | None, Option(help="Simulate one log with this share of wrong marks, such as 0.17.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**31, help="The first random seed.")] = 0,
    seeds: Annotated[int, Option(min=1, help="How many seeds to average over.")] = 1,
    features: Annotated[
        str | None, Option(help="Features, with commas. By default, those of the service.")
    ] = None,
    protocol: Annotated[
        Literal["lrml", "emgmml"],
        Option(help="Whose protocol: simulated logs, or labelled splits."),
    ] = "lrml",
    curve: Annotated[
        bool | None, Option(help="Also try 10 to 1,000 sessions. A report does by default.")
    ] = None,
    report: Annotated[
        Path | None, Option(dir_okay=False, help="Write an HTML report with plots to this file.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Measure what each learner gains on labelled pictures, with simulated feedback."""
    if curve is None:
        curve = report is not None and protocol == "lrml"
    plan = Plan.from_choices(
        protocol,
        _names(learners),
        range(seed, seed + seeds),
        sessions=sessions,
        noise=noise,
        curve=curve,
    )
    if report:
        # Both can fail, and should before the long work.
        require_plots()
        _require_writable(report)
    settings = load_settings()
    names = settings.features if features is None else _names(features)
    with _progress() as on_progress:
        evaluation = evaluate_folder(folder, names, plan, settings, on_progress)
    if as_json:
        print(json.dumps(evaluation.as_json(), indent=2))
    else:
        _print_tables(evaluation)
    if report:
        report.write_text(render_report(evaluation), encoding="utf-8")
        _console(stderr=True).print(f"Wrote the report to {report}", soft_wrap=True)


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _require_writable(path: Path) -> None:
    if not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InvalidInputError(f"Cannot write the report to {path}.")


def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def _progress() -> Iterator[OnProgress]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=_console(stderr=True)) as bars:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in (task.description for task in bars.tasks):
                bars.add_task(stage, total=total)
            bars.update(bars.task_ids[-1], completed=done)

        yield show


def _print_tables(evaluation: Evaluation) -> None:
    console = _console()
    console.print(f"{printable(evaluation.name)}: {describe(evaluation)}")
    for table in tables(evaluation, cutoffs={1, 3, 5, 10, 50, 100}):
        first, *others = table.header
        numbers = (Column(name, justify="right") for name in others)
        grid = Table(first, *numbers, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
        for row in table.rows:
            grid.add_row(*row)
        console.print(f"\n{table.title}", style="bold")
        console.print(grid, *table.notes, sep="\n")
    for path, reason in evaluation.skipped.items():
        _console(stderr=True).print(f"Left out {printable(path)}: {reason}", soft_wrap=True)
