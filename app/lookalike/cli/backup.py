"""`lookalike backup`, `restore` and `move-database`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

lazy from lookalike.settings import load_settings
lazy from lookalike.workflows import backup as workflow
lazy from lookalike.workflows.installation import Installation


def backup(folder: Annotated[Path, Argument(help="A new or empty folder to write it to.")]) -> None:
    """Back up everything but the added folders' own files. The service may keep running."""
    with Installation.existing(load_settings()) as installation:
        workflow.back_up(installation, folder)
    print(f"Backed up {installation.settings.data_dir} to {folder}")


def restore(folder: Annotated[Path, Argument(help="A backup.")]) -> None:
    """Restore a backup into an empty data folder and database."""
    with Installation(load_settings()) as installation:
        workflow.restore(installation, folder)
    print(f"Restored into {installation.settings.data_dir}")


def move_database(
    url: Annotated[str, Argument(help="Of an empty database, as postgresql://USER@HOST/NAME.")],
) -> None:
    """Move a stopped installation from SQLite to PostgreSQL."""
    with Installation.existing(load_settings()) as installation:
        workflow.move_database(installation, url)
    print("Moved. From now on, set LOOKALIKE_DATABASE_URL to that URL, with the same data folder.")
