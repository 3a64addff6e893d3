"""Two replicas, two workers, PostgreSQL and a Dask cluster, all on loopback."""

import subprocess
import sys
from contextlib import ExitStack

from distributed import Client

from tests.support.api import wait_for
from tests.support.pictures import write_collection
from tests.support.processes import free_port, started
from tests.support.server import LOOKALIKE, environment, running_server

DASK = [sys.executable, "-m", "dask"]
ON_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


def test_ingest_survives_a_dask_worker_and_the_leader(postgres, start_service, tmp_path):
    folder, port = write_collection(tmp_path / "photos", each=70), free_port()
    cluster = f"tcp://127.0.0.1:{port}"
    settings = {
        "data_dir": tmp_path / "shared",
        "database_url": postgres.new_database(),
        "cluster": cluster,
        "features": "classic,glcm",
    }
    with ExitStack() as stack:

        def start(*command, **options):
            return stack.enter_context(started(command, env=environment(**settings), **options))

        quiet = {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
        start(*DASK, "scheduler", f"--port={port}", *ON_LOOPBACK, **quiet)
        helpers = [
            start(*DASK, "worker", cluster, "--nthreads=1", "--no-nanny", *ON_LOOPBACK, **quiet)
            for _ in range(2)
        ]
        first, second = (
            stack.enter_context(running_server("--no-worker", **settings)) for _ in "ab"
        )
        leader = start(LOOKALIKE, "worker")
        wait_for(lambda: "glcm" in first.get("status")["features"])
        start(LOOKALIKE, "worker")
        dask = stack.enter_context(Client(cluster, timeout=60))
        dask.wait_for_workers(2, timeout=60)

        first.post("folders", path=str(folder))
        wait_for(lambda: second.get("status")["images"])
        helpers[0].kill()
        wait_for(lambda: second.get("status")["images"] > 100)
        leader.kill()
        assert second.get("status")["pending"] > 0
        second.wait_until_indexed()
        assert second.get("status").items() >= {"images": 280, "failed": 0}.items()
        loaded = dask.run(lambda: "lookalike.features.glcm" in sys.modules)
        assert list(loaded.values()) == [True]

        alone = start_service(features="classic,glcm")
        alone.add_folder(folder)
        assert second.post("search", image_id=1) == alone.post("search", image_id=1)

        first.simulate_sessions(12)
        version = first.post("metrics", learner="lrml")["version"]
        assert first.wait_for_metric(version)["features"] == ["classic", "glcm"]
        assert second.post("search", image_id=1)["metric"] == version
