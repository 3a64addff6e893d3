"""`lookalike duplicates`."""

from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import Progress

from lookalike.cli.output import counted, printable
lazy from lookalike.jobs.lanes import duplicates_lane
lazy from lookalike.jobs.worker import working
lazy from lookalike.settings import load_settings
lazy from lookalike.workflows.duplicates import finding, review
lazy from lookalike.workflows.installation import Installation


def duplicates() -> None:
    """List the copies in the collection, each group's best first. Nothing is deleted."""
    with Installation(load_settings()) as installation:
        finding.start(installation)
        with (
            Progress(console=Console(stderr=True), transient=True, refresh_per_second=2) as bar,
            working(installation, [duplicates_lane(long_running=False)]) as work,
        ):
            task = bar.add_task("Looking for copies")
            while (search := finding.describe(installation)).status != "idle":
                bar.update(task, completed=search.checked, total=search.checked + search.unchecked)
                work.wait(1)
        cursor: int | None = 0
        while cursor is not None:
            page = review.groups(installation, cursor, 100)
            for group in page.items:
                _print(group)
            cursor = page.next
    print(f"{counted(search.groups, 'group')} of copies.")


def _print(group: review.Group) -> None:
    for copy in group.images:
        file = copy.places[0]
        where = f"{file.path} (uploaded)" if file.folder is None else Path(file.folder, file.path)
        size = f"{copy.width}x{copy.height}"
        print(printable(f"{copy.id:>8} {size:>12} {copy.file_size or 0:>12,} bytes  {where}"))
    if hidden := group.size - len(group.images):
        print(f"and {hidden:,} more")
    print()
