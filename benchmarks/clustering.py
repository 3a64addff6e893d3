"""Times a clustering of an installation, and the requests that the Explore page then makes.

    python -m benchmarks.clustering DATA_DIR

The installation keeps the clustering. `benchmarks/scale` seeds installations of any size.
"""

import resource
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from statistics import median
from time import process_time, thread_time

from sqlalchemy import event

from lookalike.settings import load_settings
from lookalike.workflows.clustering.running import run_next
from lookalike.workflows.pool import Pool
from tests.support.service import Service, open_service


def milliseconds(request: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = process_time()
        request()
        times.append(1000 * (process_time() - start))
    return median(times)


def time_clustering(service: Service) -> None:
    service.installation.spaces.get()
    service.post("clusterings")
    begun, writes = [], []
    engine = service.installation.database.engine
    event.listen(engine, "begin", lambda _: begun.append(thread_time()))
    event.listen(engine, "commit", lambda _: writes.append(thread_time() - begun[-1]))
    start = process_time()
    run_next(service.installation)
    print(f"Clustering and map: {process_time() - start:.1f} s")
    print(f"Longest write transaction: {1000 * max(writes):.0f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def time_requests(service: Service) -> None:
    latest = service.get("clusterings/latest")
    largest, width = latest["clusters"][0]["id"], latest["map_width"]
    print(f"{sum(c['size'] for c in latest['clusters']):,} in {len(latest['clusters'])} clusters")
    tiles = partial(service.get, f"clusterings/{latest['id']}/map")
    requests = {
        "All clusters with their mosaics": partial(service.get, "clusterings/latest"),
        "One cluster": partial(service.get, f"clusters/{largest}"),
        "A page of a cluster": partial(service.get, "images", cluster=largest),
        "The whole map": partial(tiles, width=width, height=width, step=-(-width // 24)),
        "The map close up": partial(tiles, x=width // 2, y=width // 4, width=24, height=14),
    }
    for name, request in requests.items():
        print(f"{name}: {milliseconds(request):.0f} ms")


if __name__ == "__main__":
    print("All times are processor time.")
    settings = {"data_dir": sys.argv[1], "features": load_settings().features}
    with closing(Pool()) as pool, open_service(pool, **settings) as service:
        time_clustering(service)
        time_requests(service)
