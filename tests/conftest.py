import os
from contextlib import ExitStack, closing

import pytest

from lookalike.workflows.pool import Pool
from tests.support.pictures import write_collection
from tests.support.postgres import running_postgres
from tests.support.service import open_service


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--examples", type=int, default=3, help="generated requests to each route")
    parser.addoption("--kills", type=int, default=1, help="kills of the service on each database")


def pytest_configure():
    # The tests must never reach the developer's own installation.
    for name in [name for name in os.environ if name.startswith("LOOKALIKE_")]:
        del os.environ[name]


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def database_url(request):
    """None, which means SQLite, and also a new PostgreSQL database in tests of `both_databases`."""
    if getattr(request, "param", None) == "postgresql":
        return request.getfixturevalue("postgres").new_database()
    return None


@pytest.fixture(scope="session")
def pool():
    with closing(Pool()) as shared:
        yield shared


@pytest.fixture
def start_service(tmp_path, database_url, pool):
    """Takes settings. Calling it again opens the same data, as another process would."""
    with ExitStack() as stack:
        place = {"data_dir": tmp_path / "data", "database_url": database_url}
        yield lambda **settings: stack.enter_context(open_service(pool, **place | settings))


@pytest.fixture
def service(start_service):
    """With an empty collection."""
    return start_service()


@pytest.fixture
def folder(tmp_path):
    """Twelve pictures, three in each of four subfolders."""
    return write_collection(tmp_path / "photos")


@pytest.fixture
def indexed(service, folder):
    """The service, with `folder` indexed."""
    service.add_folder(folder)
    return service
