import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from lookalike.errors import ConflictError
from lookalike.store.migrate import REVISION, alembic_config
from lookalike.store.tables import metadata


@pytest.mark.both_databases
def test_migrations_give_the_declared_schema(service):
    assert ScriptDirectory.from_config(alembic_config()).get_current_head() == REVISION
    with service.installation.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.both_databases
def test_a_database_from_a_newer_release_is_refused(service, start_service):
    with service.installation.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ConflictError, match="newer Lookalike"):
        start_service()
