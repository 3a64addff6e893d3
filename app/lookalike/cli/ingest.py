"""`lookalike ingest`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress, TaskID

from lookalike.cli.output import counted, printable
lazy from lookalike.jobs.lanes import indexing_lane
lazy from lookalike.jobs.worker import Work, working
lazy from lookalike.settings import load_settings
lazy from lookalike.workflows.browsing import failures
lazy from lookalike.workflows.features import apply_setting
lazy from lookalike.workflows.folders import add, get
lazy from lookalike.workflows.installation import Installation
lazy from lookalike.workflows.status import Backlog, backlog, status


def ingest(folders: Annotated[list[Path], Argument(help="Folders to add.")]) -> None:
    """Index folders now. Unusable files are listed, and stop nothing."""
    with Installation(load_settings()) as installation:
        added = add(installation, folders)
        # A shell seldom has the service's environment, and must not switch its features off.
        apply_setting(installation, default_too=False)
        with working(installation, [indexing_lane(long_running=False)]) as work:
            _show_progress(installation, work)
        _report(installation, {get(installation, folder_id).path for folder_id in added})


def _show_progress(installation: Installation, work: Work) -> None:
    """The work may be another process's, so progress is read from the database."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as bars:
        tasks: dict[str, TaskID] = {}
        totals: dict[str, int] = {}
        while True:
            owed = backlog(installation)
            for stage, left in (dict.fromkeys(tasks, 0) | _stages(owed)).items():
                if left and stage not in tasks:
                    tasks[stage] = bars.add_task(stage)
                if stage in tasks:
                    total = totals[stage] = max(left, totals.get(stage, 0))
                    bars.update(tasks[stage], total=total, completed=total - left)
            if not owed.total:
                return
            work.wait(0.5)


def _stages(owed: Backlog) -> dict[str, int]:
    """What is left of each."""
    stages = {"Reading files": owed.files}
    for name, fraction in owed.downloads.items():
        stages[f"Downloading {name}"] = round(100 * (1 - fraction))
    if not owed.files:
        stages |= {f"Computing {name}": left for name, left in owed.vectors.items()}
    return stages | {"Building the index": owed.indexes}


def _report(installation: Installation, roots: set[str]) -> None:
    unusable = [item for item in failures(installation).items if item.folder in roots]
    for item in unusable:
        print(printable(f"Cannot use {Path(item.folder, item.path)}: {item.reason}"))
    state = status(installation)
    for notice in state.notices:
        print(notice, file=sys.stderr)
    left_out = f" {counted(len(unusable), 'file')} could not be used." if unusable else ""
    print(f"The collection holds {counted(state.images, 'picture')}.{left_out}")
