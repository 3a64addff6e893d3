"""Doing the work that the data says is owed, in small steps that are safe to repeat."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from lookalike.errors import LookalikeError
from lookalike.jobs.watching import Watcher
from lookalike.store.locks import lead
from lookalike.workflows import (
    features,
    filling,
    folders,
    ingest,
    reindexing,
    rescanning,
    training,
    uploads,
)
from lookalike.workflows.clustering import newcomers, running
from lookalike.workflows.duplicates import finding
from lookalike.workflows.installation import Installation

log = logging.getLogger(__name__)

type Step = Callable[[Installation], bool | None]
"""Does a bounded piece of work, and says whether more may be waiting."""

_IDLE_SECONDS = 0.2
_AFTER_ERROR_SECONDS = 2


@dataclass(frozen=True)
class Lane:
    """Steps that run in turn on one thread, in whichever process holds the lane's lock."""

    name: str
    steps: Sequence[Step]
    on_lead: Sequence[Step] = ()


def every(seconds: float, step: Step) -> Step:
    due = time.monotonic() + seconds

    def when_due(installation: Installation) -> bool | None:
        nonlocal due
        if time.monotonic() < due:
            return False
        due = time.monotonic() + seconds
        return step(installation)

    return when_due


def indexing_lane(*, long_running: bool) -> Lane:
    steps: list[Step] = [rescanning.scan_due, ingest.read_pending, filling.fill_some]
    on_lead: list[Step] = [_yield_to_searches, features.apply_setting]
    if long_running:
        # Watch first, then scan, so that no change falls between the two.
        steps.insert(0, Watcher().follow_folders)
        steps += [every(300, filling.retry_unavailable), every(3600, uploads.drop_expired)]
        on_lead.append(folders.request_every_scan)
    else:
        steps.append(reindexing.take_step)
    return Lane("indexing", steps, on_lead)


def learning_lane(*, long_running: bool) -> Lane:
    """Apart from indexing, so that training never waits for a long ingest."""
    steps: list[Step] = [training.run_next]
    steps.append(training.queue_if_due if long_running else reindexing.take_step)
    return Lane("learning", steps)


def reindexing_lane() -> Lane:
    """Apart from indexing, so that new pictures never wait for a snapshot to be built."""
    return Lane("reindexing", [reindexing.take_step], [_yield_to_searches, reindexing.check_files])


def duplicates_lane(*, long_running: bool) -> Lane:
    """Apart from the others, since the first search of a large collection takes hours."""
    step = finding.check_when_idle if long_running else finding.check_some
    return Lane("duplicates", [step], [_yield_to_searches])


def clustering_lane() -> Lane:
    """Apart from learning, so that training never waits for a large collection's map."""
    steps = [running.run_next, newcomers.place_some, running.clear_old]
    return Lane("clustering", steps, [_yield_to_searches])


@contextmanager
def working(installation: Installation, lanes: Sequence[Lane]) -> Iterator[threading.Event]:
    """Run the lanes during the block. The event is set whenever one of them runs out of work."""
    stop, idle = threading.Event(), threading.Event()
    threads = [
        threading.Thread(target=_run, args=(installation, lane, stop, idle), daemon=True)
        for lane in lanes
    ]
    for thread in threads:
        thread.start()
    try:
        yield idle
    finally:
        stop.set()
    # Not after an interrupt: a step that is cut short loses nothing.
    for thread in threads:
        thread.join()


def work_forever(installation: Installation) -> None:
    lanes = [indexing_lane(long_running=True), learning_lane(long_running=True)]
    lanes += [duplicates_lane(long_running=True), clustering_lane()]
    lanes.append(reindexing_lane())
    with working(installation, lanes):
        while True:
            time.sleep(3600)


def _run(
    installation: Installation, lane: Lane, stop: threading.Event, idle: threading.Event
) -> None:
    lock = lead(installation.database, installation.files.root, lane.name)
    leading = False
    try:
        while not stop.is_set():
            if not lock.hold():
                leading = False
                stop.wait(_IDLE_SECONDS)
                continue
            outcomes = [
                _attempt(installation, step) for step in (lane.steps if leading else lane.on_lead)
            ]
            if None in outcomes:
                stop.wait(_AFTER_ERROR_SECONDS)
            elif not leading:
                leading = True
            elif not any(outcomes):
                idle.set()
                stop.wait(_IDLE_SECONDS)
    finally:
        lock.release()


def _attempt(installation: Installation, step: Step) -> bool | None:
    """None if the step failed. It is still owed, so it will be tried again."""
    try:
        return bool(step(installation))
    except (LookalikeError, OSError) as error:
        log.warning("Background work will be retried: %s", error)
    except Exception:
        log.exception("Background work failed, and will be retried.")
    return None


def _yield_to_searches(_: Installation) -> None:
    # On Linux this lowers only the calling thread, and what it starts.
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, 0, max(5, os.getpriority(os.PRIO_PROCESS, 0)))
