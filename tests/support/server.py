"""`lookalike` as real processes."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2

from tests.support.api import ADMIN_KEY, Api, wait_for
from tests.support.processes import started

LOOKALIKE = str(Path(sys.executable).with_name("lookalike"))


def environment(**settings):
    """`data_dir=...` becomes LOOKALIKE_DATA_DIR. None leaves a setting at its default."""
    defaults = {"features": "classic", "admin_key": ADMIN_KEY, "retrain_after": 0}
    given = {name: value for name, value in (defaults | settings).items() if value is not None}
    return os.environ | {f"LOOKALIKE_{name.upper()}": str(value) for name, value in given.items()}


def run(*arguments, **settings):
    command = [LOOKALIKE, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), capture_output=True, text=True, timeout=240
    )


class Server(Api):
    def __init__(self, process):
        self.process = process
        links = (re.search(r"(http://\S+)/sign-in\S*", line) for line in process.stdout)
        link = next(filter(None, links), None)
        assert link, "the server ended before it listened"
        self.sign_in_link, self.url = link[0], link[1]
        super().__init__(httpx2.Client(base_url=self.url, timeout=120, trust_env=False))

    def wait_until_indexed(self):
        wait_for(lambda: self.get("status")["pending"] == 0)

    def wait_for_metric(self, version):
        wait_for(lambda: self.get(f"metrics/{version}")["status"] not in {"queued", "training"})
        return self.get(f"metrics/{version}")


@contextmanager
def running_server(*arguments, **settings):
    """`lookalike serve` on a free port."""
    command = [LOOKALIKE, "serve", "--port=0", *arguments]
    with started(
        command, env=environment(**settings), stdout=subprocess.PIPE, text=True
    ) as process:
        server = Server(process)
        with server.http:
            yield server
