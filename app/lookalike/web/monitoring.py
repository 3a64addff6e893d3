"""Figures for Prometheus."""

import time

from prometheus_client import (
    CollectorRegistry,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lookalike.workflows.status import Status

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)
_COUNTS = {
    "images": "Pictures in the collection",
    "pending": "Indexing work that is owed",
    "failed": "Files that could not be used",
    "sessions": "Feedback sessions in the log",
}


class Monitor:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._counts = {
            name: Gauge(f"lookalike_{name}", meaning, registry=registry)
            for name, meaning in _COUNTS.items()
        }
        self._version = Gauge("lookalike_metric_version", "The active metric", registry=registry)
        self.requests = Histogram(
            "lookalike_request_seconds",
            "Time until the answer begins",
            ["operation", "status"],
            buckets=_SECONDS,
            registry=registry,
        )

    def report(self, status: Status) -> bytes:
        for name, gauge in self._counts.items():
            gauge.set(getattr(status, name))
        self._version.set(status.metric.version)
        return generate_latest(self._registry)


class TimedRequests:
    def __init__(self, app: ASGIApp, monitor: Monitor) -> None:
        self._app = app
        self._requests = monitor.requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        def note(status: int) -> None:
            # Not the path, which would make a series for every id.
            operation = getattr(scope.get("route"), "operation_id", None) or "other"
            self._requests.labels(operation, status).observe(time.perf_counter() - start)

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                note(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, send_timed)
        except Exception:
            note(500)
            raise
