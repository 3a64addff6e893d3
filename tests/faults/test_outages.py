import resource

import psutil
import pytest

from tests.support.api import wait_for
from tests.support.pictures import jpeg
from tests.support.processes import descendants
from tests.support.require import require
from tests.support.server import running_server


def test_the_service_waits_out_a_database_that_went_away(postgres, folder, tmp_path):
    place = {"data_dir": tmp_path / "data", "database_url": postgres.new_database()}
    with running_server(folder, **place) as server:
        server.wait_until_indexed()
        ranking, session = server.search(image_id=1), server.log_session(1, {2: True})
        postgres.stop()
        try:
            assert server.send("POST", "search", json={"image_id": 1}).status_code == 503
            assert server.http.get("/readyz").status_code == 503
            assert server.http.get("/healthz").status_code == 200
            (folder / "meanwhile.jpg").write_bytes(jpeg(9))
        finally:
            postgres.start()
        wait_for(lambda: server.http.get("/readyz").is_success)
        assert server.get(f"sessions/{session}")["judgements"]
        wait_for(lambda: "meanwhile.jpg" in server.ids())
        assert set(ranking) < set(server.search(image_id=1))


@pytest.mark.both_databases
def test_a_full_disk_refuses_writes_clearly_and_loses_nothing(
    indexed, folder, database_url, tmp_path
):
    require(hasattr(psutil.Process, "rlimit"), "only Linux can limit a running process's files")

    def limit_files_to(size):
        for process in [psutil.Process(server.process.pid), *descendants(server.process)]:
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with running_server(data_dir=tmp_path / "data", database_url=database_url) as server:
        server.wait_until_indexed()
        ranking, session = server.search(image_id=1), server.log_session(1, {2: True})
        limit_files_to(100)
        (folder / "meanwhile.jpg").write_bytes(jpeg(9))
        for size in (96, 64), (2000, 2000):
            refusal = server.send("POST", "images", files={"file": ("a.jpg", jpeg(10, size=size))})
            assert refusal.status_code == 503, refusal.text
        mark = server.send("PUT", f"sessions/{session}/judgements/3", json={"relevant": True})
        assert mark.status_code == (204 if database_url else 503)
        assert server.search(image_id=1) == ranking

        limit_files_to(resource.RLIM_INFINITY)
        wait_for(lambda: "meanwhile.jpg" in server.ids())
        assert server.upload(jpeg(10))["id"] in server.search(image_id=1)
        assert len(server.get(f"sessions/{session}")["judgements"]) == 1 + mark.is_success
