"""Running the clustering that is queued, and clearing away old ones."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection

from lookalike import store
from lookalike.errors import LookalikeError
from lookalike.store.clusterings import Status
from lookalike.store.database import Record
from lookalike.workflows.clustering.names import find_heirs, pass_names_on
from lookalike.workflows.installation import Installation
lazy from lookalike.workflows.clustering.computing import Arrangement, arrange

log = logging.getLogger(__name__)

# A run that was cut short starts again, but not for ever: it may be what kills the worker.
_MAX_ATTEMPTS = 3
_KEPT = 5
_ROWS_AT_ONCE = 5000


def run_next(installation: Installation) -> bool:
    """Only the leading worker may call this: it takes a run that reads `running` for abandoned."""
    with installation.database.read() as connection:
        if not (owed := store.clusterings.unfinished(connection)):
            return False
    run = owed[0]
    with installation.database.write() as connection:
        if run.attempts >= _MAX_ATTEMPTS:
            reason = f"The worker stopped {run.attempts} times during this run."
            _finish(connection, run, status=Status.FAILED, reason=reason)
            return True
        started = {"status": Status.RUNNING, "attempts": run.attempts + 1}
        store.clusterings.set_values(connection, run.id, **started)
    try:
        while run.attempts and _clear_some(installation, run.id):
            pass
        _save(installation, run, arrange(installation, run.k))
    except Exception as error:
        if not isinstance(error, LookalikeError):
            log.exception("Clustering %d failed.", run.id)
        reason = str(error) or type(error).__name__
        with installation.database.write() as connection:
            _finish(connection, run, status=Status.FAILED, reason=reason)
    return True


def clear_old(installation: Installation) -> bool:
    with installation.database.read() as connection:
        clustering_id = store.clusterings.with_leftovers(connection)
    if clustering_id is not None:
        _clear_some(installation, clustering_id)
    return clustering_id is not None


def _save(installation: Installation, run: Record, found: Arrangement) -> None:
    """In short transactions. Nothing shows until the last of them."""
    with installation.database.write() as connection:
        cluster_ids = store.clusters.add(connection, run.id, list(map(vars, found.districts)))
    clusters = np.array(cluster_ids)[found.labels]
    for start in range(0, len(found.ids), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        places = dict(zip(found.ids[part].tolist(), clusters[part].tolist(), strict=True))
        with _one_of_many_writes(installation) as connection:
            store.clusters.add_members(connection, run.id, places)
    heirs = find_heirs(installation, run.id, found.ids, clusters)
    with installation.database.write() as connection:
        _finish(
            connection,
            run,
            status=Status.DONE,
            metric=found.metric,
            pictures=len(found.ids),
            map_width=found.map_width,
            placed_through=found.change,
        )
        store.clusterings.extend_map(connection, run.id, found.map)
        pass_names_on(connection, run.id, heirs)
        store.clusterings.expire_older(connection, _KEPT)
        # Searches remember what a filter matched until the next change.
        store.state.next_change(connection)


def _clear_some(installation: Installation, clustering_id: int) -> bool:
    with _one_of_many_writes(installation) as connection:
        return store.clusters.clear_some(connection, clustering_id, _ROWS_AT_ONCE)


@contextmanager
def _one_of_many_writes(installation: Installation) -> Iterator[Connection]:
    """Rests for as long as it wrote: SQLite's other writers poll, and must find the lock free."""
    with installation.database.write() as connection:
        start = time.monotonic()
        yield connection
    time.sleep(time.monotonic() - start)


def _finish(connection: Connection, run: Record, **values: Any) -> None:
    store.clusterings.set_values(connection, run.id, finished_at=datetime.now(UTC), **values)
    log.info("Clustering %d: %s. %s", run.id, values["status"], values.get("reason", ""))
