"""Lookalike as a real process on a seeded data folder, and the truth to check it against."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.scale.seeding import open_installation
from lookalike import store
from lookalike.arrays import Indices, Vectors
from lookalike.learning.metric import Metric
from lookalike.learning.neighbours import nearest_among
from lookalike.workflows import placing, serving
from tests.support.server import Server, running_server


@contextmanager
def serving_from(data_dir: Path, *arguments: str) -> Iterator[Server]:
    with running_server(*arguments, data_dir=data_dir, features=None) as server:
        yield server


def retrain(server: Server) -> float:
    """The seconds from asking for a run until searches use its metric, whatever the gate says."""
    start = time.perf_counter()
    version = server.post("metrics")["version"]
    while (run := server.get(f"metrics/{version}"))["status"] != "active":
        if run["status"] == "failed":
            raise RuntimeError(run["reason"])
        if run["status"] == "rejected":
            server.post(f"metrics/{version}/activate")
        time.sleep(0.2)
    assert server.post("search", image_id=1)["metric"] == version
    return time.perf_counter() - start


def ensure_trained(data_dir: Path) -> None:
    with serving_from(data_dir) as server:
        if server.get("status")["metric"]["version"] == 1:
            retrain(server)
        server.wait_until_indexed()


def points(data_dir: Path, size: int, *, raw: bool = False) -> Vectors:
    """Pictures 1 to `size` in full precision, from the database and not from the index.

    Under the active metric, or else with their `raw` features side by side.
    """
    with open_installation(data_dir) as installation:
        database = installation.database
        with database.read() as connection:
            features = serving.serving_features(connection)
            recipe = serving.needed_recipes(connection)[0]
        metric = placing.stored_metric(database, recipe)
        if raw:
            recipe, metric = serving.Recipe(1, tuple(features.items())), Metric(tuple(features), ())
        return placing.place(database, recipe, metric, np.arange(1, size + 1)).vectors


def matching(data_dir: Path, wanted: store.filters.Filter) -> Indices:
    with open_installation(data_dir) as installation, installation.database.read() as connection:
        return store.filters.matching_ids(connection, wanted)


def true_neighbours(points: Vectors, queries: list[int], among: Indices | None) -> list[set[int]]:
    """The 20 nearest to each query, leaving out itself."""
    pool = points if among is None else points[among - 1]
    rows, _ = nearest_among(points[np.array(queries) - 1], pool, 21)
    ids = rows + 1 if among is None else among[rows]
    return [set(row[row != query][:20].tolist()) for query, row in zip(queries, ids, strict=True)]


def recall(found: list[list[int]], truth: list[set[int]]) -> float:
    shares = (len(true & set(ids)) / len(true) for ids, true in zip(found, truth, strict=True))
    return sum(shares) / len(truth)
