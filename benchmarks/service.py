"""The installed `lookalike` command and its REST API, for benchmarks that use nothing else."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2

LOOKALIKE = str(Path(sys.executable).with_name("lookalike"))
_KEY = "benchmark"


def environment(data_dir: Path, features: str) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("LOOKALIKE_")}
    return inherited | {
        "LOOKALIKE_DATA_DIR": str(data_dir),
        "LOOKALIKE_FEATURES": features,
        "LOOKALIKE_ADMIN_KEY": _KEY,
        "LOOKALIKE_RETRAIN_AFTER": "0",
    }


class Service:
    def __init__(self, process_id: int, url: str) -> None:
        self.process_id = process_id
        headers = {"Authorization": f"Bearer {_KEY}"}
        self.http = httpx2.Client(base_url=f"{url}/api/v1", headers=headers, timeout=600)

    def get(self, path: str, /, **parameters: Any) -> Any:
        return self.http.get(path, params=parameters).raise_for_status().json()

    def post(self, path: str, /, **body: Any) -> Any:
        return self.http.post(path, json=body).raise_for_status().json()

    def search(self, **body: Any) -> list[int]:
        return [result["id"] for result in self.post("search", **body)["results"]]

    def paths(self) -> dict[int, str]:
        found, cursor = {}, 0
        while cursor is not None:
            page = self.get("images", limit=1000, cursor=cursor)
            found |= {item["id"]: item["path"] for item in page["items"]}
            cursor = page["next"]
        return found

    def wait_until_indexed(self) -> None:
        while self.get("status")["pending"]:
            time.sleep(0.5)

    def train(self, **body: Any) -> Any:
        run = self.post("metrics", **body)
        while run["status"] in {"queued", "training"}:
            time.sleep(0.05)
            run = self.get(f"metrics/{run['version']}")
        return run


@contextmanager
def serving(data_dir: Path, features: str, *folders: Path) -> Iterator[Service]:
    command = [LOOKALIKE, "serve", "--port=0", *map(str, folders)]
    settings = environment(data_dir, features)
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = (re.search(r"(http://\S+)/sign-in", line) for line in process.stdout)
            yield Service(process.pid, next(filter(None, links))[1])
        finally:
            process.terminate()
