import os
import signal

from tests.support.api import wait_for
from tests.support.pictures import jpeg
from tests.support.processes import descendants, is_running
from tests.support.server import run, running_server


def test_a_first_run_from_sign_in_link_to_ctrl_c(tmp_path, folder, capfd):
    data = {"data_dir": tmp_path / "data", "admin_key": None}
    with running_server(folder, "--access-log", **data) as server:
        key = server.sign_in_link.partition("#key=")[2]
        assert server.url.startswith("http://127.0.0.1:")
        assert (tmp_path / "data/admin.key").stat().st_mode & 0o077 == 0
        server.call("POST", "sign-in", key=None, json={"key": key})

        def status():
            return server.call("GET", "status", key=key)

        wait_for(lambda: status()["pending"] == 0)
        assert status()["images"] == 12

        (folder / "across/noticed.jpg").write_bytes(jpeg(9))
        wait_for(lambda: status()["images"] == 13)

        (tmp_path / "more").mkdir()
        (tmp_path / "more/a.jpg").write_bytes(jpeg(10))
        assert "14 pictures" in run("ingest", tmp_path / "more", **data).stdout

        taken = run("serve", "--port", server.url.rpartition(":")[2], **data)
        assert "Cannot listen" in taken.stderr

        children = descendants(server.process)
        os.killpg(server.process.pid, signal.SIGINT)
        server.process.wait(30)
        wait_for(lambda: not any(map(is_running, children)), 30)
    log = capfd.readouterr().err
    assert "GET /api/v1/status" in log
    assert key not in log
    assert "Traceback" not in log
    assert "Warning" not in log


def test_two_servers_share_a_data_folder_and_one_takes_over(tmp_path, folder):
    with (
        running_server(folder, data_dir=tmp_path / "data") as first,
        running_server(folder, data_dir=tmp_path / "data") as second,
    ):
        second.wait_until_indexed()
        assert [len(first.get(f"images/{key}")["places"]) for key in first.ids().values()] == [
            1
        ] * 12
        session = first.log_session(1, {2: True})
        first.process.kill()
        (folder / "late.jpg").write_bytes(jpeg(9))
        wait_for(lambda: "late.jpg" in second.ids())
        assert second.get(f"sessions/{session}")["judgements"][0]["image_id"] == 2
