"""The service while it indexes: search latency, memory, and a soak with many clients."""

import random
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer
from service import Service, serving

app = typer.Typer()
First = Annotated[Path, typer.Argument(help="Pictures to index before measuring.")]
More = Annotated[Path, typer.Argument(help="Pictures to index meanwhile.")]


def megabytes(service: Service) -> float:
    """Of the server, its worker and their pools, with shared pages counted once."""
    server = psutil.Process(service.process_id)
    return sum(p.memory_full_info().pss for p in [server, *server.children(recursive=True)]) / 1e6


def time_searches(service: Service, ids: list[int]) -> list[float]:
    milliseconds = []
    for image_id in random.choices(ids, k=50):
        start = time.perf_counter()
        service.search(image_id=image_id)
        milliseconds.append(1000 * (time.perf_counter() - start))
        time.sleep(0.02)
    return milliseconds


def print_memory(samples: list[float]) -> None:
    """A leak raises the least, whereas the most also shows each training run."""
    parts = (part for part in np.array_split(samples, 5) if len(part))
    ranges = ", ".join(f"{min(part):.0f} to {max(part):.0f}" for part in parts)
    print(f"Memory in each fifth of the run: {ranges} MB")


@app.command()
def latency(first: First, more: More, features: str = "classic,dinov2") -> None:
    with tempfile.TemporaryDirectory() as data, serving(Path(data), features, first) as service:
        service.wait_until_indexed()
        ids = list(service.paths())
        idle = [*time_searches(service, ids) for _ in range(10)]
        service.post("folders", path=str(more.resolve()))
        busy, memory = [], []
        while service.get("status")["pending"]:
            busy += time_searches(service, ids)
            memory.append(megabytes(service))
        # The collection has grown, so idle is measured at both sizes.
        idle += [*time_searches(service, ids) for _ in range(10)]
    for name, times in ("Idle", idle), ("Indexing", busy):
        print("{}: p50 {:.1f} ms, p95 {:.1f} ms".format(name, *np.percentile(times, [50, 95])))
    print_memory(memory)


def search_and_mark(
    service: Service, ids: list[int], stop: threading.Event
) -> dict[str, dict[int, bool]]:
    """The marks that were acknowledged, by session."""
    marks: dict[str, dict[int, bool]] = {}
    while not stop.is_set():
        query = {"image_id": random.choice(ids)}
        session = service.post("sessions", query=query)["id"]
        marks[session] = {}
        for found in service.search(**query, limit=5):
            relevant = marks[session][found] = random.random() < 0.5
            service.http.put(f"sessions/{session}/judgements/{found}", json={"relevant": relevant})
        service.search(**query, relevant=list(marks[session]))
    return marks


@app.command()
def soak(
    first: First,
    more: More,
    features: str = "classic,dinov2",
    clients: int = 32,
    minutes: float = 10,
) -> None:
    with tempfile.TemporaryDirectory() as data, serving(Path(data), features, first) as service:
        service.wait_until_indexed()
        ids, stop, memory, statuses = list(service.paths()), threading.Event(), [], []
        service.http.event_hooks["response"] = [lambda answer: statuses.append(answer.status_code)]
        service.post("folders", path=str(more.resolve()))
        with ThreadPoolExecutor(clients) as threads:
            running = [threads.submit(search_and_mark, service, ids, stop) for _ in range(clients)]
            end = time.monotonic() + 60 * minutes
            try:
                while time.monotonic() < end:
                    service.post("metrics", learner=random.choice(["lrml", None]))
                    time.sleep(15)
                    memory.append(megabytes(service))
            finally:
                stop.set()
        print(f"Answers by status: {dict(Counter(statuses))}")
        acknowledged = {**client.result() for client in running}
        lost = sum(
            marks
            != {
                m["image_id"]: m["relevant"]
                for m in service.get(f"sessions/{session}")["judgements"]
            }
            for session, marks in acknowledged.items()
        )
        print(f"Sessions: {len(acknowledged)}, with a lost write: {lost}")
        runs = Counter(run["status"] for run in service.get("metrics")["items"])
        print(f"Training runs: {dict(runs)}")
        print(f"Pictures: {len(ids)} at the start, {service.get('status')['images']} at the end")
        print_memory(memory)


if __name__ == "__main__":
    app()
