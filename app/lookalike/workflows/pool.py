"""Processes for work that is heavy, or that a hostile file could crash."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass

CORES = os.process_cpu_count() or 1
# Forking after the numeric libraries have started their threads hangs the child.
SPAWN = multiprocessing.get_context("spawn")
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Crash:
    """Stands for the result of a task that killed or hung its process."""


class Pool:
    """This machine's cores."""

    def __init__(self) -> None:
        self._processes: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    @property
    def width(self) -> int:
        """How many tasks can run at once."""
        return CORES

    def map[T, R](self, task: Callable[[T], R], items: Iterable[T]) -> Iterator[R | Crash]:
        """Results in order. A crash costs only the item that caused it."""
        running: deque[tuple[T, Future[R]]] = deque()
        most = 8 * self.width
        for item in items:
            running.append((item, self._submit(task, item)))
            if len(running) > most:
                yield self._result(task, *running.popleft())
        while running:
            yield self._result(task, *running.popleft())

    def map_with_model[T, R](self, task: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Results in order, from threads, so that one copy of a model serves every core."""
        with ThreadPoolExecutor(CORES) as threads:
            yield from threads.map(task, items, buffersize=2 * CORES)

    def run[T, R](self, task: Callable[[T], R], item: T) -> R | Crash:
        return self._result(task, item, self._submit(task, item))

    def close(self) -> None:
        """End the processes now. The pool starts new ones if it is used again."""
        with self._lock:
            if self._processes:
                self._processes.kill_workers()
            self._processes = None

    def _submit[T, R](self, task: Callable[[T], R], item: T) -> Future[R]:
        with self._lock:
            try:
                self._processes = self._processes or _new_executor(CORES)
                return self._processes.submit(task, item)
            except BrokenProcessPool:
                self._processes = _new_executor(CORES)
                return self._processes.submit(task, item)

    def _result[T, R](self, task: Callable[[T], R], item: T, future: Future[R]) -> R | Crash:
        try:
            return future.result(PATIENCE_SECONDS)
        except BrokenProcessPool:
            pass
        except TimeoutError:
            self.close()
        # One death fails every task in flight, so only a run by itself can assign the blame.
        alone = _new_executor(1)
        try:
            return alone.submit(task, item).result(PATIENCE_SECONDS)
        except BrokenProcessPool, TimeoutError:
            return Crash()
        finally:
            alone.kill_workers()


def follow_parent() -> None:
    """Make this child process end with its parent, however that ends, and at no other signal."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _new_executor(processes: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(processes, SPAWN, initializer=_prepare_process)


def _prepare_process() -> None:
    # There is a process for each core already.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ[variable] = "1"
    follow_parent()
