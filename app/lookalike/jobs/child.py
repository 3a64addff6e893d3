"""The worker as a child of the server, so that indexing never stalls a search."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lookalike.jobs.worker import work_forever
from lookalike.logs import start_logging
from lookalike.settings import Settings
from lookalike.workflows.installation import Installation
from lookalike.workflows.pool import SPAWN, follow_parent

log = logging.getLogger(__name__)


@contextmanager
def child_worker(settings: Settings) -> Iterator[None]:
    """Keeps one running during the block, starting another if it dies."""
    stop = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=(settings, stop))
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


def _supervise(settings: Settings, stop: threading.Event) -> None:
    while not stop.is_set():
        process = SPAWN.Process(target=_work, args=(settings,), name="lookalike-worker")
        process.start()
        while process.is_alive() and not stop.wait(0.5):
            pass
        process.terminate()
        process.join()
        if not stop.is_set():
            log.warning("The worker ended with status %s. Starting another.", process.exitcode)


def _work(settings: Settings) -> None:
    follow_parent()
    start_logging(logging.INFO)
    with Installation(settings) as installation:
        work_forever(installation)
