"""SIGKILL at seeded moments, under a client that marks, uploads and retrains without pause."""

import itertools
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import httpx2
import psutil
import pytest

from tests.support.api import wait_for
from tests.support.pictures import jpeg
from tests.support.processes import descendants, is_running, started
from tests.support.server import environment, running_server

pytestmark = pytest.mark.both_databases


@dataclass
class Acknowledged:
    sessions: dict = field(default_factory=dict)
    uploads: dict = field(default_factory=dict)
    seeds: itertools.count = field(default_factory=lambda: itertools.count(100))


def keep_busy(server, acknowledged, stop):
    with suppress(httpx2.TransportError):
        while not stop.is_set():
            seed = next(acknowledged.seeds)
            query, first, second, third = random.Random(seed).sample(range(1, 13), 4)
            session = server.log_session(query, {first: True, second: False})
            acknowledged.sessions[session] = {first: True, second: False}
            server.call("PUT", f"sessions/{session}/judgements/{third}", json={"relevant": True})
            acknowledged.sessions[session][third] = True
            server.search(image_id=query)
            if seed % 5 == 0:
                server.post("metrics", learner="lrml")
                acknowledged.uploads[server.upload(jpeg(seed))["id"]] = seed


def kill(server, victim):
    family = descendants(server.process)
    if victim == "children":
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    else:
        server.process.kill()
    wait_for(lambda: not any(map(is_running, family)), 30)


def test_nothing_acknowledged_is_lost_and_owed_work_finishes(
    indexed, folder, database_url, tmp_path, pytestconfig
):
    indexed.simulate_sessions(12)
    place = {"data_dir": tmp_path / "data", "database_url": database_url}
    kills = pytestconfig.getoption("--kills")
    chance, acknowledged, files = random.Random(kills), Acknowledged(), set()
    for turn in range(kills):
        for seed in itertools.islice(acknowledged.seeds, 40):
            (folder / f"{seed}.jpg").write_bytes(jpeg(seed))
            files.add(f"{seed}.jpg")
        stop = threading.Event()
        with running_server(**place) as server, ThreadPoolExecutor() as threads:
            client = threads.submit(keep_busy, server, acknowledged, stop)
            try:
                # Timed from the scan, so that a slow machine too is caught at work.
                wait_for(lambda: server.get("folders")["items"][0]["files"] == 12 + len(files))
                time.sleep(chance.uniform(0, 2))
                kill(server, ["server", "children"][(turn + bool(database_url)) % 2])
            finally:
                stop.set()
            client.result()

    with running_server(**place) as server:
        server.wait_until_indexed()
        latest = server.post("metrics", learner="lrml")["version"]
        assert server.wait_for_metric(latest)["status"] == "active"
        assert not {run["status"] for run in server.get("metrics")["items"]} & {
            "queued",
            "training",
        }
        assert server.get("status")["failed"] == 0
        assert all(server.ids(q=name) for name in files)
        assert acknowledged.sessions
        for session, marks in acknowledged.sessions.items():
            stored = server.get(f"sessions/{session}")["judgements"]
            assert marks.items() <= {mark["image_id"]: mark["relevant"] for mark in stored}.items()
        for image_id, seed in acknowledged.uploads.items():
            assert server.send("GET", f"images/{image_id}/original").content == jpeg(seed)


_DIE_IN_MIGRATION = """
import os, signal
from sqlalchemy import Engine, event
from lookalike.cli import main

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if "CREATE TABLE sessions" in statement:
        os.kill(os.getpid(), signal.SIGKILL)

main()
"""


def test_a_kill_during_migration_leaves_a_database_that_opens(
    start_service, folder, database_url, tmp_path
):
    settings = environment(data_dir=tmp_path / "data", database_url=database_url)
    with started([sys.executable, "-c", _DIE_IN_MIGRATION, "train"], env=settings) as process:
        assert process.wait(120) == -signal.SIGKILL
    service = start_service()
    service.add_folder(folder)
    assert len(service.search(image_id=1)) == 11
