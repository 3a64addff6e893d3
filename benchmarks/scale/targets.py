"""Recall, speed and memory beside the peers."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from benchmarks.scale import client, peers, service
from benchmarks.scale.client import Body
from benchmarks.scale.routes import STYLES
from lookalike.arrays import Vectors
from lookalike.store.filters import Filter
from tests.support.server import Server

_CHECKED, _TIMED, _TIMED_ON_FLAT = 200, 3000, 30
_CLIENTS, _LOAD_SECONDS = 16, 5
_LEAST_RECALL, _EQUAL_WITHIN = 0.98, 0.002


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        return not (self.at_least or -np.inf) <= self.value <= (self.at_most or np.inf)

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        target = "".join(f"{words} {bound}" for words, bound in bounds if bound)
        verdict = target and f"{target}: {'MISSED' if self.is_missed else 'met'}"
        return f"{self.name:<48}{value:>10} {self.unit:<3} {verdict}".rstrip()


def searching(data_dir: Path, size: int, pgvector: Path | None, *, flat: bool) -> Iterator[Figure]:
    points = service.points(data_dir, size)
    queries, timed = _queries(size, _CHECKED), _plain(_queries(size, _TIMED))
    truth = service.true_neighbours(points, queries, None)
    with ExitStack() as stack:
        database = pgvector and stack.enter_context(peers.pgvector(pgvector, points))
        server = stack.enter_context(service.serving_from(data_dir))
        recall = service.recall(client.found(server.url, _plain(queries)), truth)
        yield Figure("Recall@20", recall, at_least=_LEAST_RECALL)
        yield from _filtered_recall(server, data_dir, points, queries)
        urls = {}
        if database:
            least = recall - _EQUAL_WITHIN
            effort = peers.tune(database, queries, lambda ids: service.recall(ids, truth) >= least)
            for style in STYLES:
                url = stack.enter_context(peers.route("pgvector", database, style))
                urls[f"pgvector, {style} route"] = url
            theirs = service.recall(client.found(url, _plain(queries)), truth)
            yield Figure(f"pgvector: recall@20 with ef_search={effort}", theirs)
        yield from _speed(server, size, urls)
        if flat:
            with peers.faiss_flat(points) as url:
                rivals = {"ours": (server.url, timed), "flat": (url, timed[:_TIMED_ON_FLAT])}
                ours, theirs = client.median_seconds(rivals).values()
            yield Figure("faiss flat: p50", 1000 * theirs, "ms")
            yield Figure("  times ours", theirs / ours, at_least=30)


def growth(small: tuple[Path, int], large: tuple[Path, int]) -> Iterator[Figure]:
    with ExitStack() as stack:
        rivals = {}
        for data_dir, size in (small, large):
            url = stack.enter_context(service.serving_from(data_dir)).url
            _warm_up(url, size)
            rivals[str(size)] = url, _plain(_queries(size, _TIMED))
        before, after = client.median_seconds(rivals).values()
    yield Figure(f"p50 / p50 at {small[1]:,}", after / before, at_most=2)


def retraining(data_dir: Path, size: int, photo: Path) -> Iterator[Figure]:
    """Memory is read after a swap, with the model loaded and the whole index touched."""
    with service.serving_from(data_dir) as server:
        load = _plain(_queries(size, 10 * _TIMED))
        client.searches_a_second(server.url, load, _CLIENTS, _LOAD_SECONDS)
        sessions = server.get("status")["sessions"]
        seconds = service.retrain(server)
        server.upload(photo.read_bytes() + b"\0", path="search/upload")
        client.searches_a_second(server.url, load, _CLIENTS, _LOAD_SECONDS)
        resident = psutil.Process(server.process.pid).memory_info().rss
    yield Figure("Resident memory of the server", resident / 1e9, "GB", at_most=1.5)
    yield Figure(f"Retrain to serving, with {sessions:,} sessions", seconds, "s")
    theirs = peers.hnsw_build_seconds(service.points(data_dir, size, raw=True))
    yield Figure("faiss HNSW32: build", theirs, "s")
    yield Figure("Retrain / HNSW32 build", seconds / theirs, at_most=0.5)


def _speed(server: Server, size: int, peer_urls: dict[str, str]) -> Iterator[Figure]:
    timed, urls = _plain(_queries(size, _TIMED)), {"Lookalike": server.url, **peer_urls}
    for url in urls.values():
        _warm_up(url, size)
    rivals = {name: (url, timed) for name, url in urls.items()}
    p50 = client.median_seconds(rivals | {"Refining": (server.url, _refined(server, size))})
    rates = {
        name: client.searches_a_second(url, timed, _CLIENTS, _LOAD_SECONDS)
        for name, url in urls.items()
    }
    for name, seconds in p50.items():
        yield Figure(f"{name}: p50", 1000 * seconds, "ms")
        if name in peer_urls:
            yield Figure("  ours / theirs", p50["Lookalike"] / seconds, at_most=0.5)
    yield Figure("  times a plain search", p50["Refining"] / p50["Lookalike"], at_most=2)
    for name, rate in rates.items():
        yield Figure(f"{name}: searches with {_CLIENTS} clients", rate, "/s")
        if name in peer_urls:
            yield Figure("  ours / theirs", rates["Lookalike"] / rate, at_least=2)


def _warm_up(url: str, size: int) -> None:
    client.searches_a_second(url, _plain(_queries(size, 3 * _TIMED)), _CLIENTS, 3)


def _filtered_recall(
    server: Server, data_dir: Path, points: Vectors, queries: list[int]
) -> Iterator[Figure]:
    subject = server.get("fields")["items"][0]["values"][0]
    filters = {
        "a folder": (Filter("box-3"), {"folder": "box-3"}),
        "a subfolder": (Filter("box-3/roll-14"), {"folder": "box-3/roll-14"}),
        # The hard case: for most queries, all that it allows lies far away.
        "one subject": (Filter(fields=(("subject", subject),)), {"fields": {"subject": subject}}),
    }
    for name, (wanted, as_json) in filters.items():
        allowed = service.matching(data_dir, wanted)
        found = client.found(server.url, [body | {"filter": as_json} for body in _plain(queries)])
        recall = service.recall(found, service.true_neighbours(points, queries, allowed))
        share = len(allowed) / len(points)
        yield Figure(f"Recall@20 within {name} ({share:.1%})", recall, at_least=_LEAST_RECALL)


def _refined(server: Server, size: int) -> list[Body]:
    """With a whole page marked: half of it relevant, and half not."""
    bodies = _plain(_queries(size, _TIMED // 3, seed=2))
    return [
        body | {"relevant": shown[::2], "irrelevant": shown[1::2]}
        for body, shown in zip(bodies, client.found(server.url, bodies), strict=True)
    ]


def _queries(size: int, count: int, seed: int = 0) -> list[int]:
    return np.random.default_rng([count, seed]).integers(1, size + 1, count).tolist()


def _plain(queries: list[int]) -> list[dict[str, object]]:
    return [{"image_id": key} for key in queries]
