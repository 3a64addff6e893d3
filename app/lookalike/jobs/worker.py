"""Doing the work that the data says is owed, in small steps that are safe to repeat."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from lookalike.errors import LookalikeError, UnavailableError
from lookalike.jobs.lanes import Lane, Step, every_lane
from lookalike.store.locks import lead
from lookalike.workflows import memory
from lookalike.workflows.installation import Installation

log = logging.getLogger(__name__)

_STANDBY_SECONDS = 0.5
_AFTER_ERROR_SECONDS = 2
_PROBE_SECONDS = 0.2
# File events and timers commit nothing, so a rest must end by itself too.
_PROBES_IN_A_REST = 10
_FAILURES_TO_GIVE_UP = 5


class Work:
    """How a lane is getting on, for a command that waits for it. A service never gives up."""

    def __init__(self) -> None:
        self.idle = threading.Event()
        self.failures_in_a_row = 0

    def wait(self, seconds: float) -> None:
        """Ends early when the lane runs out of work."""
        self.idle.wait(seconds)
        self.idle.clear()
        if self.failures_in_a_row >= _FAILURES_TO_GIVE_UP:
            raise UnavailableError(
                "The work keeps failing, for the reason above. "
                "What is done is kept, and the same command goes on from there."
            )


@contextmanager
def working(installation: Installation, lanes: Sequence[Lane]) -> Iterator[Work]:
    """Run the lanes during the block."""
    stop, work = threading.Event(), Work()
    threads = [
        threading.Thread(target=_run, args=(installation, lane, stop, work), daemon=True)
        for lane in lanes
    ]
    for thread in threads:
        thread.start()
    try:
        yield work
    finally:
        stop.set()
    # Not after an interrupt: a step that is cut short loses nothing.
    for thread in threads:
        thread.join()


def work_forever(installation: Installation) -> None:
    memory.share_one_heap()
    with working(installation, every_lane()):
        while True:
            time.sleep(3600)


def _run(installation: Installation, lane: Lane, stop: threading.Event, work: Work) -> None:
    lock = lead(installation.database, installation.files.root, lane.name)
    leading = False
    try:
        while not stop.is_set():
            if not lock.hold():
                leading = False
                stop.wait(_STANDBY_SECONDS)
                continue
            steps = lane.steps if leading else lane.on_lead
            outcomes = [_attempt(installation, step, stop) for step in steps]
            work.failures_in_a_row = work.failures_in_a_row + 1 if None in outcomes else 0
            if work.failures_in_a_row:
                stop.wait(_AFTER_ERROR_SECONDS)
            elif not leading:
                leading = True
            elif not any(outcomes):
                work.idle.set()
                _rest(installation, stop)
    finally:
        lock.release()


def _rest(installation: Installation, stop: threading.Event) -> None:
    """Until something is committed, which is far cheaper to ask than what work is owed."""
    with suppress(UnavailableError), installation.database.commit_probe() as has_news:
        for _ in range(_PROBES_IN_A_REST):
            if stop.wait(_PROBE_SECONDS) or has_news():
                return
    stop.wait(_PROBE_SECONDS)


def _attempt(installation: Installation, step: Step, stop: threading.Event) -> bool | None:
    """None if the step failed. It is still owed, so it will be tried again."""
    try:
        return bool(step(installation))
    except (LookalikeError, OSError) as error:
        log.warning("Background work will be retried: %s", error)
    except Exception:
        # After Ctrl-C, the interpreter shuts down under the step's feet.
        if not stop.is_set():
            log.exception("Background work failed, and will be retried.")
    return None
