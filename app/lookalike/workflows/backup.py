"""Backing an installation up, restoring it, and moving it to another database."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from lookalike.errors import ConflictError, InvalidInputError, UnavailableError
from lookalike.store.copying import copy_rows, copy_sqlite, require_empty, require_sole_use
from lookalike.store.database import Database, sqlite_url
from lookalike.store.files import DATABASE_NAME, DataDirectory
from lookalike.store.migrate import migrate
from lookalike.workflows.installation import Installation


def back_up(installation: Installation, destination: Path) -> None:
    """Write a data folder on SQLite. Its database, which makes it a backup, comes last."""
    with _reporting(f"Cannot back up to {destination}"):
        if destination.exists() and any(destination.iterdir()):
            raise ConflictError(f"{destination} is not empty. Name a new folder.")
        destination.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Inside it, because it may be a mount point.
        with TemporaryDirectory(prefix=".unfinished-", dir=destination) as scratch:
            copy = DataDirectory(Path(scratch))
            _save_database(installation.database, copy.database)
            # After the rows: a file is written before any row refers to it.
            _copy_files(installation.files.root, copy.root)
            copy.database.chmod(0o600)
            for entry in sorted(copy.root.iterdir(), key=lambda entry: entry == copy.database):
                entry.replace(destination / entry.name)


def restore(installation: Installation, backup: Path) -> None:
    """Only into an empty installation, so that it can overwrite nobody's marks."""
    if not (backup / DATABASE_NAME).is_file():
        raise InvalidInputError(f"{backup} is not a backup: it has no {DATABASE_NAME}.")
    with installation.database.read() as connection:
        require_empty(connection)
    with (
        _reporting(f"Cannot restore {backup}"),
        TemporaryDirectory(dir=installation.files.root) as scratch,
    ):
        # An older backup is migrated in a copy, and stays as it was.
        for file in backup.glob(f"{DATABASE_NAME}*"):
            shutil.copyfile(file, Path(scratch, file.name))
        with _opened(sqlite_url(Path(scratch, DATABASE_NAME))) as source:
            _copy_files(backup, installation.files.root)
            copy_rows(source, installation.database)


def move_database(installation: Installation, url: str) -> None:
    """The SQLite file is left as it was."""
    if not installation.database.is_sqlite:
        raise ConflictError("This installation is not on SQLite. Use backup and restore.")
    require_sole_use(installation.database)
    with _opened(url) as target:
        copy_rows(installation.database, target)


def _save_database(database: Database, file: Path) -> None:
    if database.is_sqlite:
        copy_sqlite(database, file)
    else:
        with _opened(sqlite_url(file)) as target:
            copy_rows(database, target)


@contextmanager
def _opened(url: str | URL) -> Iterator[Database]:
    with closing(Database(url)) as database:
        migrate(database)
        yield database


@contextmanager
def _reporting(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(f"{failure}: {error.strerror}.") from error


def _copy_files(source: Path, target: Path) -> None:
    """Uploads, previews and the generated key. All else in a data folder is derived."""
    for pattern in ("uploads/*", "previews/*/*", "admin.key"):
        for file in source.glob(pattern):
            copy = target / file.relative_to(source)
            copy.parent.mkdir(exist_ok=True)
            # A picture may be deleted meanwhile.
            with suppress(FileNotFoundError):
                shutil.copy(file, copy)
