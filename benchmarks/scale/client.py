"""An HTTP client that costs far less than the searches that it times."""

import json
import selectors
import socket
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import cycle
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import httptools

from tests.support.api import ADMIN_KEY

type Body = Mapping[str, Any]

_TURN = 50


class Searcher:
    """One kept-alive connection to a search route."""

    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self.socket = socket.create_connection((address.hostname, address.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._parser = httptools.HttpResponseParser(self)
        self._answer, self._is_complete = b"", False

    def search(self, body: Body) -> list[int]:
        self.exchange(request(body))
        return [result["id"] for result in json.loads(self._answer)["results"]]

    def exchange(self, message: bytes) -> float:
        """The seconds until the whole answer is in."""
        start = time.perf_counter()
        self.send(message)
        while not self.receive():
            pass
        return time.perf_counter() - start

    def send(self, message: bytes) -> None:
        self._answer, self._is_complete = b"", False
        self.socket.sendall(message)

    def receive(self) -> bool:
        """Says if the answer is complete."""
        if not (data := self.socket.recv(2**16)):
            raise ConnectionError("The server closed the connection.")
        self._parser.feed_data(data)
        if self._is_complete and self._parser.get_status_code() != 200:
            raise RuntimeError(f"The search failed: {self._answer!r}")
        return self._is_complete

    def on_body(self, part: bytes) -> None:
        self._answer += part

    def on_message_complete(self) -> None:
        self._is_complete = True

    def close(self) -> None:
        self.socket.close()


def request(body: Body) -> bytes:
    content = json.dumps(body)
    return (
        "POST /api/v1/search HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Authorization: Bearer {ADMIN_KEY}\r\nContent-Length: {len(content)}\r\n\r\n{content}"
    ).encode()


def found(url: str, bodies: Sequence[Body]) -> list[list[int]]:
    with closing(Searcher(url)) as searcher:
        return [searcher.search(body) for body in bodies]


def median_seconds(rivals: Mapping[str, tuple[str, Sequence[Body]]]) -> dict[str, float]:
    """Each rival is an address and its searches. They take turns, so that noise hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for start in range(0, max(len(bodies) for _, bodies in rivals.values()), _TURN):
        for name, (url, bodies) in rivals.items():
            messages = [request(body) for body in bodies[start : start + _TURN]]
            with closing(Searcher(url)) as searcher:
                times[name] += map(searcher.exchange, messages)
    return {name: median(each) for name, each in times.items()}


def searches_a_second(url: str, bodies: Sequence[Body], clients: int, seconds: float) -> float:
    messages, answered = cycle([request(body) for body in bodies]), 0
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for _ in range(clients):
            searcher = stack.enter_context(closing(Searcher(url)))
            selector.register(searcher.socket, selectors.EVENT_READ, searcher)
            searcher.send(next(messages))
        start = time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            for key, _ in selector.select():
                if key.data.receive():
                    answered += 1
                    key.data.send(next(messages))
    return answered / elapsed
