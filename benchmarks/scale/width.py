"""How long each thing that users do takes, through REST and on the command line."""

import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.scale import service
from benchmarks.scale.seeding import open_installation
from lookalike import store
from tests.support.server import LOOKALIKE, Server, environment

type Operation = Callable[[], object]

_REPEATS = 3


def seconds_by_operation(data_dir: Path, photo: Path) -> Iterator[tuple[str, float]]:
    start = time.perf_counter()
    with service.serving_from(data_dir) as server, open_installation(data_dir) as installation:
        server.search(image_id=1)
        yield "`serve`, until its first search is answered", time.perf_counter() - start
        server.wait_until_indexed()
        with tempfile.TemporaryDirectory(dir=data_dir.parent) as scratch:
            for name, arguments in _commands(photo, Path(scratch)).items():
                yield name, _seconds(partial(_run, data_dir, *arguments))

        def after_a_change(operation: Operation) -> float:
            """So that the server remembers no answer."""
            with installation.database.write() as connection:
                store.state.next_change(connection)
            server.search(image_id=2)
            return _seconds(operation)

        for name, operation in _calls(server, photo).items():
            yield name, median(after_a_change(operation) for _ in range(_REPEATS))


def _commands(photo: Path, scratch: Path) -> dict[str, list[object]]:
    return {
        "`search PICTURE`": ["search", photo],
        "`cluster`": ["cluster"],
        "`export feedback`": ["export", "feedback", scratch / "feedback.jsonl"],
        "`export fields`": ["export", "fields", scratch / "fields.csv"],
        "`export vectors`": ["export", "vectors", scratch / "vectors.npz"],
        "`backup`": ["backup", scratch / "backup"],
    }


def _calls(server: Server, photo: Path) -> dict[str, Operation]:
    shown = server.search(image_id=1)
    marks = {key: rank < 10 for rank, key in enumerate(shown)}
    session = server.log_session(1, marks)
    by_subject = server.get("fields")["items"][0]["values"][0]
    clustering = server.get("clusterings/latest")
    # Bytes after a JPEG's end make new content of the same picture.
    new_files = (photo.read_bytes() + b"%d" % number for number in itertools.count(time.time_ns()))

    def get(path: str, **parameters: object) -> Operation:
        return lambda: server.send("GET", path, params=parameters).raise_for_status()

    def search(**options: object) -> Operation:
        return partial(server.search, image_id=1, **options)

    def add_and_delete() -> None:
        server.call("DELETE", f"images/{server.upload(next(new_files))['id']}")

    return {
        "Search by a picture's id": search(),
        "Search, 1,000 results": search(limit=1000),
        "Search with 20 marks": search(relevant=shown[:10], irrelevant=shown[10:]),
        "Search in a folder (10%)": search(filter={"folder": "box-3"}),
        "Search by a field (2%)": search(filter={"fields": {"subject": by_subject}}),
        "Search by a date range (40%)": search(filter={"taken_from": "2015-01-01"}),
        "Search with a new file": lambda: server.upload(next(new_files), path="search/upload"),
        "Preview another version": search(metric=1),
        "Log a session": partial(server.log_session, 1, marks),
        "Change a mark": partial(
            server.call,
            "PUT",
            f"sessions/{session}/judgements/{shown[0]}",
            json={"relevant": False},
        ),
        "List sessions": get("sessions"),
        "Add a picture, and delete it": add_and_delete,
        "Status": get("status"),
        "Browse": get("images"),
        "Browse a folder (10%)": get("images", folder="box-9"),
        "Find by name": get("images", q="0000123"),
        "List subfolders": get("subfolders"),
        "List field values": get("fields"),
        "A picture's details": get("images/7"),
        "A thumbnail": get("images/7/thumbnail"),
        "Clusters": get("clusterings/latest"),
        "Browse a cluster": get("images", cluster=clustering["clusters"][0]["id"]),
        "The map": get(f"clusterings/{clustering['id']}/map", width=40, height=25),
        "Identical files": get("duplicates/identical"),
        "Groups of copies": get("duplicates"),
        "Folders": get("folders"),
        "Features": get("features"),
        "Versions": get("metrics"),
        "Export 20 results as CSV": lambda: server.send(
            "POST", "exports/csv", json={"image_ids": shown}
        ).raise_for_status(),
    }


def _run(data_dir: Path, *arguments: object) -> None:
    settings = environment(data_dir=data_dir, features=None)
    subprocess.run(
        [LOOKALIKE, *map(str, arguments)], env=settings, check=True, stdout=subprocess.DEVNULL
    )


def _seconds(operation: Operation) -> float:
    start = time.perf_counter()
    operation()
    return time.perf_counter() - start
