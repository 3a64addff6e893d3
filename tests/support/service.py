"""The whole service inside the test's process, with background work done when the test says."""

from contextlib import contextmanager

from fastapi.testclient import TestClient

from lookalike.jobs.lanes import clustering_lane, duplicates_lane, indexing_lane, learning_lane
from lookalike.settings import Settings
from lookalike.web.app import create_app
from lookalike.workflows.access import install_admin_key
from lookalike.workflows.features import apply_setting
from lookalike.workflows.installation import Installation
from tests.support.api import ADMIN_KEY, Api


class Service(Api):
    def __init__(self, http, installation):
        super().__init__(http)
        self.installation = installation

    def work(self):
        """Do all that the worker owes."""
        lanes = indexing_lane(long_running=False), learning_lane(long_running=False)
        steps = [step for lane in lanes for step in lane.steps]
        steps += duplicates_lane(long_running=True).steps
        steps += clustering_lane().steps
        while sum(bool(step(self.installation)) for step in steps):
            pass

    def add_folder(self, folder):
        folder_id = self.post("folders", path=str(folder))["id"]
        self.work()
        return folder_id

    def rescan(self):
        for folder in self.get("folders")["items"]:
            self.post(f"folders/{folder['id']}/scan")
        self.work()

    def train(self, **body):
        version = self.post("metrics", **body)["version"]
        self.work()
        return self.get(f"metrics/{version}")


@contextmanager
def open_service(pool, **settings):
    defaults = {"features": "classic", "admin_key": ADMIN_KEY, "retrain_after": 0}
    with Installation(Settings(**defaults | settings)) as installation:
        # Starting processes for each test would take longer than the tests do.
        own_pool, installation.pool = installation.pool, pool
        install_admin_key(installation)
        apply_setting(installation)
        try:
            with TestClient(create_app(installation)) as http:
                yield Service(http, installation)
        finally:
            installation.pool = own_pool
