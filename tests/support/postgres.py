"""A real PostgreSQL server of the tests' own."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.processes import free_port
from tests.support.require import require

# PostgreSQL refuses to run as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


class Postgres:
    def __init__(self, programs, home):
        self._programs, self._home = programs, home
        self._port = free_port()
        self._run(
            "initdb",
            "--no-sync",
            "--auth=trust",
            "--username=test",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
        )

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        """Its URL."""
        address, name = f"test@127.0.0.1:{self._port}", f"test_{secrets.token_hex(6)}"
        with psycopg.connect(f"postgresql://{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        return f"postgresql+psycopg://{address}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._home, user=_USER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_postgres(programs=None):
    # Debian keeps the server's programs off the PATH.
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")][0]
    require(programs or found, "PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as home:
        if _USER:
            shutil.chown(home, _USER)
        server = Postgres(programs or Path(found).parent, home)
        server.start()
        try:
            yield server
        finally:
            server.stop()
