"""`lookalike import` and `lookalike export`."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, BinaryIO
lazy from tempfile import TemporaryDirectory

from typer import Argument, Option, Typer

from lookalike.cli.output import counted, printable
from lookalike.errors import InvalidInputError
lazy from lookalike.settings import load_settings
lazy from lookalike.workflows.installation import Installation
lazy from lookalike.workflows.transfer import arrays, fields, listing, log_export, log_import

imports = Typer(name="import", help="Take in fields or feedback.", no_args_is_help=True)
exports = Typer(name="export", help="Write out fields, feedback or arrays.", no_args_is_help=True)

Source = Annotated[Path, Argument(exists=True, dir_okay=False, help="The file to read.")]
Target = Annotated[
    Path, Argument(dir_okay=False, help="The file to write, or - for standard output.")
]
Version = Annotated[
    int | None, Option(min=1, max=2**31 - 1, help="A metric version other than the active one.")
]


@imports.command("fields")
def import_fields(
    file: Source,
    encoding: Annotated[str, Option(help="Such as utf-16 or cp1252.")] = "utf-8",
    key: Annotated[
        str | None, Option(help="The column of paths or file names, if its name does not say so.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only report what would match.")] = False,
) -> None:
    """Set catalogue fields from CSV. Rows that match no picture, or several, are listed."""
    with Installation(load_settings()) as installation, _opened(file) as source:
        report = fields.import_fields(
            installation, source, encoding=encoding, key=key, dry_run=dry_run
        )
    for problem in report.problems:
        print(printable(f"Line {problem.line}, {problem.key}: {problem.detail}"))
    rows = f"{report.matched:,} of {counted(report.rows, 'row')}"
    print(printable(f"{'Would import' if dry_run else 'Imported'} {rows} by {report.key_column}."))
    print(printable(f"Fields: {', '.join(report.fields) or 'none'}."))


@imports.command("feedback")
def import_feedback(file: Source) -> None:
    """Add the sessions of an exported feedback log. Safe to repeat."""
    with Installation(load_settings()) as installation, _opened(file) as source:
        report = log_import.import_log(installation, source)
    print(
        f"{counted(report.added, 'session')} added, {report.updated:,} updated, "
        f"{report.unchanged:,} unchanged, {report.skipped:,} skipped."
    )
    if report.unmatched_pictures:
        print(
            f"Not in the collection: {counted(report.unmatched_pictures, 'picture')}, with "
            f"{counted(report.unmatched_marks, 'mark')}. Import again once they are indexed."
        )


@exports.command("fields")
def export_fields(file: Target) -> None:
    """Every picture with its fields, as CSV."""
    _write(file, lambda installation: listing.listing(installation, None))


@exports.command("feedback")
def export_feedback(file: Target) -> None:
    """The feedback log, as JSON Lines."""
    _write(file, log_export.export_log)


@exports.command("vectors")
def export_vectors(file: Target, metric: Version = None) -> None:
    """Every picture's features and its point under the metric, as .npz."""
    _write(file, lambda installation: arrays.vectors(installation, metric))


@exports.command("metric")
def export_metric(file: Target, metric: Version = None) -> None:
    """The metric, as .npz."""
    _write(file, lambda installation: [arrays.metric(installation, metric).to_bytes()])


def _opened(file: Path) -> BinaryIO:
    if not file.is_file():
        raise InvalidInputError(f"{file} is read twice, so it must be a file and not a pipe.")
    return file.open("rb")


def _write(target: Path, export: Callable[[Installation], Iterable[bytes]]) -> None:
    """An export that is cut short leaves an earlier file as it was."""
    if target == Path("-"):
        with Installation.existing(load_settings()) as installation:
            sys.stdout.buffer.writelines(export(installation))
        return
    if target.exists() and not target.is_file():
        raise InvalidInputError(f"Cannot write {target}: it is not a file.")
    target = target.resolve()
    try:
        with (
            Installation.existing(load_settings()) as installation,
            TemporaryDirectory(prefix=".lookalike-", dir=target.parent) as scratch,
        ):
            with (partial := Path(scratch, target.name)).open("wb") as file:
                file.writelines(export(installation))
            partial.replace(target)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {target}: {error.strerror}.") from None
