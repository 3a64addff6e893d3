"""Bring a database to this release's schema."""

from importlib.resources import files

from sqlalchemy import Connection, inspect, text
lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.script import ScriptDirectory

from lookalike.errors import ConflictError
from lookalike.store.database import Database

# Known here so that opening a current database need not import Alembic.
REVISION = "0001"


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("lookalike.migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    with database.read() as connection:
        if _revision(connection) == REVISION:
            return
    with database.write() as connection:
        config = alembic_config(connection)
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if (found := _revision(connection)) not in {None, *known}:
            raise ConflictError(
                f"This database has format {found}, from a newer Lookalike. Upgrade to open it."
            )
        command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
