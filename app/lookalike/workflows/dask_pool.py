"""A Dask cluster in place of this machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from importlib.util import find_spec
from typing import override

lazy from distributed import Client, KilledWorker

from lookalike.errors import MissingExtraError
from lookalike.workflows.pool import PATIENCE_SECONDS, Crash, Pool


class DaskPool(Pool):
    """Connects at first use, and again after the scheduler was lost."""

    def __init__(self, address: str) -> None:
        if not find_spec("distributed"):
            raise MissingExtraError("LOOKALIKE_CLUSTER", "cluster")
        super().__init__()
        self._address = address
        self._client: Client | None = None

    @property
    @override
    def width(self) -> int:
        if not (threads := sum(self._connected().nthreads().values())):
            raise ConnectionError(f"The Dask cluster at {self._address} has no workers.")
        return int(threads)

    @override
    def map_with_model[T, R](self, task: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        for result in self.map(task, items):
            if isinstance(result, Crash):
                raise ConnectionError("A model keeps killing Dask workers. Give them more memory.")
            yield result

    @override
    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()
            self._client = None

    @override
    def _submit[T, R](self, task: Callable[[T], R], item: T) -> Future[R]:
        # Not pure: the same path may hold another file by now.
        future: Future[R] = self._connected().get_executor(pure=False).submit(task, item)
        return future

    @override
    def _result[T, R](self, task: Callable[[T], R], item: T, future: Future[R]) -> R | Crash:
        # Dask blames every task that a dying worker held, so each gets a second chance.
        for last_chance in (False, True):
            try:
                return (self._submit(task, item) if last_chance else future).result(
                    PATIENCE_SECONDS
                )
            except KilledWorker:
                continue
            except TimeoutError:
                # Waiting for a worker is not the file's fault, and `width` then raises.
                if self.width:
                    break
            except CancelledError:
                self.close()
                raise ConnectionError(f"The Dask scheduler at {self._address} was lost.") from None
        return Crash()

    def _connected(self) -> Client:
        with self._lock:
            if self._client is None or self._client.status != "running":
                self._client = Client(self._address, set_as_default=False, timeout=10)
            return self._client
