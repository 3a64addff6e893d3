"""pgvector and faiss, on the points that Lookalike's active metric gives."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import faiss
import numpy as np
import psycopg

from benchmarks.scale.routes import NEAREST
from lookalike.arrays import Vectors
from tests.support.postgres import running_postgres
from tests.support.processes import started

_SETTINGS = {
    "shared_buffers": "3GB",
    "maintenance_work_mem": "3GB",
    "max_parallel_workers_per_gather": "0",
    "jit": "off",
}
_EF_SEARCH = (21, 25, 30, 40, 50, 65, 80, 100, 130, 160, 200, 300, 400, 600, 1000)


@contextmanager
def route(peer: str, source: object, style: str) -> Iterator[str]:
    command = [sys.executable, "-m", "benchmarks.scale.routes", peer, source, style]
    with started(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()


@contextmanager
def faiss_flat(points: Vectors) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as directory:
        np.save(path := Path(directory, "points.npy"), points)
        with route("faiss", path, "bare") as url:
            yield url


def hnsw_build_seconds(vectors: Vectors) -> float:
    """With faiss's defaults, on every core."""
    start = time.perf_counter()
    faiss.index_factory(vectors.shape[1], "HNSW32").add(vectors)
    return time.perf_counter() - start


@contextmanager
def pgvector(programs: Path, points: Vectors) -> Iterator[str]:
    """The URL of a database that holds row n as picture n + 1, in memory and with an HNSW index."""
    with running_postgres(programs) as server:
        url = server.new_database().replace("+psycopg", "")
        with psycopg.connect(url, autocommit=True) as connection:
            for name, value in _SETTINGS.items():
                connection.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        server.stop()
        server.start()
        with psycopg.connect(url, autocommit=True) as connection:
            _load(connection, points)
        yield url


def tune(url: str, queries: list[int], is_enough: Callable[[list[list[int]]], bool]) -> int:
    """Set the least `ef_search` whose results for the queries are good enough."""
    with psycopg.connect(url, autocommit=True) as connection:
        for ef_search in _EF_SEARCH:
            connection.execute(f"SET hnsw.ef_search = {ef_search}")
            answers = (connection.execute(NEAREST, {"id": key}) for key in queries)
            if is_enough([[row[0] for row in answer] for answer in answers]):
                break
        connection.execute(f"ALTER ROLE CURRENT_USER SET hnsw.ef_search = {ef_search}")
    return ef_search


def _load(connection: psycopg.Connection, points: Vectors) -> None:
    width = points.shape[1]
    connection.execute("CREATE EXTENSION vector")
    connection.execute(
        "CREATE UNLOGGED TABLE pictures "
        f"(id int PRIMARY KEY, path text, point vector({width}) STORAGE PLAIN)"
    )
    header = np.array([width, 0], ">i2").tobytes()
    with connection.cursor().copy("COPY pictures FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(["int4", "text", "bytea"])
        for key, point in enumerate(points, 1):
            path = f"box-0/roll-00/IMG_{key:07}.jpg"
            copy.write_row((key, path, header + point.astype(">f4").tobytes()))
    connection.execute("CREATE INDEX ON pictures USING hnsw (point vector_l2_ops)")
    connection.execute("VACUUM ANALYZE pictures")
