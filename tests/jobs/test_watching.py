import os
import shutil

from lookalike.jobs.watching import Watcher
from tests.support.api import wait_for
from tests.support.pictures import jpeg


def test_changes_are_noticed_even_beside_odd_names_and_links(service, folder):
    odd = folder / os.fsdecode(b"\xe9t\xe9")
    odd.mkdir()
    (folder / "loop").symlink_to(folder)
    service.add_folder(folder)
    watcher = Watcher()

    def pictures():
        watcher.follow_folders(service.installation)
        service.work()
        return service.get("status")["images"]

    assert pictures() == 12
    (odd / "new.jpg").write_bytes(jpeg(9))
    wait_for(lambda: pictures() == 13)
    shutil.rmtree(folder / "rising")
    wait_for(lambda: pictures() == 10)
    (folder / "across").rename(folder.parent / "elsewhere")
    wait_for(lambda: pictures() == 7)
