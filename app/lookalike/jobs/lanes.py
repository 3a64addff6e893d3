"""The kinds of background work, and which of them must not wait for each other."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lookalike.workflows.installation import Installation
lazy from lookalike.jobs.watching import Watcher
lazy from lookalike.workflows import (
    features,
    filling,
    folders,
    ingest,
    reindexing,
    rescanning,
    training,
    uploads,
)
lazy from lookalike.workflows.clustering import newcomers, running
lazy from lookalike.workflows.duplicates import finding

type Step = Callable[[Installation], bool | None]
"""Does a bounded piece of work, and says whether more may be waiting."""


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
    on_lead: list[Step] = [_yield_to_searches]
    if long_running:
        # Watch first, then scan, so that no change falls between the two.
        steps.insert(0, Watcher().follow_folders)
        steps += [every(300, filling.retry_unavailable), every(3600, uploads.drop_expired)]
        on_lead += [features.apply_setting, folders.request_every_scan]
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


def every_lane() -> list[Lane]:
    """Those of a worker that keeps running."""
    return [
        indexing_lane(long_running=True),
        learning_lane(long_running=True),
        reindexing_lane(),
        duplicates_lane(long_running=True),
        clustering_lane(),
    ]


def _yield_to_searches(_: Installation) -> None:
    # On Linux this lowers only the calling thread, and what it starts.
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, 0, max(5, os.getpriority(os.PRIO_PROCESS, 0)))
